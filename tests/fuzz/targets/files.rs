//! Files that people write. Every fault has a place inside its file.

use std::sync::Arc;

use sayso_desktop::simulated::{Simulated, SimulatedApp};
use sayso_pipeline::compile::{Drawing, compile_fragment};
use sayso_pipeline::data::{Library, Problems};
use sayso_pipeline::{Assembly, Registry, Services, Session};
use sayso_tools::action::Primitives;
use sayso_tools::tool::Catalog;
use sayso_workflows::Workflow;
use serde_json::json;

use super::{SHIPPED, Target, examples, texts};

pub struct Parts {
    stages: Registry,
    primitives: Arc<Primitives>,
    pub services: Arc<Services>,
}

thread_local! {
    pub static PARTS: Parts = {
        let mut assembly = Assembly::default();
        crate::parts::register(&mut assembly);
        let primitives = Arc::new(assembly.part::<Primitives>().clone());
        // Checking writes nothing.
        let services = Services::new(Session::scratch("/nonexistent"), SHIPPED.clone()).unwrap();
        assembly.equip(&services);
        let buttons = ["Save", "Save As", "7", "+", "="].map(String::from).into();
        let app = SimulatedApp { name: "Notes".into(), open: true, buttons, ..SimulatedApp::default() };
        sayso_executor::connect(&services, Arc::new(Simulated::new(vec![app])));
        Parts { stages: assembly.stages, primitives, services: Arc::new(services) }
    };
}

fn shipped_in(folder: &str) -> Vec<Vec<u8>> {
    let files = SHIPPED
        .list_yaml(folder)
        .into_iter()
        .map(|name| SHIPPED.read(&name).unwrap().text.into_bytes());
    files.filter(|file| file.len() < 3000).collect()
}

fn placed<T>(result: Result<T, Problems>, file: &str, text: &str) -> Option<T> {
    let lines = text.split(['\n', '\r']).count() as u64;
    let inspect = |problems: &Problems| {
        assert!(!problems.0.is_empty());
        for problem in &problems.0 {
            let place = problem.place.as_ref().unwrap_or_else(|| panic!("no place: {problem}"));
            assert!(
                !problem.message.is_empty() && (&*place.file != file || place.line <= lines + 1),
                "{problem}"
            );
        }
    };
    result.inspect_err(inspect).ok()
}

fn compile(yaml: &str) -> Option<Drawing> {
    let compiled = PARTS.with(|parts| compile_fragment(yaml, &parts.stages, &parts.services));
    placed(compiled, "fragment", yaml).map(|graph| graph.drawing())
}

fn compile_flow(lines: &[String]) -> Option<Drawing> {
    let stages = "{ capture: capture, resample: resample, echo: echo, listen: listen, tts: piper, playback: playback, \
        dispatcher: dispatcher, actuator: actuator, verifier: verifier }";
    compile(&format!("stages: {stages}\nflow: {}", json!(lines)))
}

/// A flow that compiles gives the same links when it is written out with every port named.
pub const FLOW: Target = Target {
    name: "flow",
    seeds: || {
        examples(&[
            "capture.audio -> resample -> echo -> listen.audio\ncapture.typed -> listen.typed",
            "capture.say → tts → playback\nverifier . say->tts",
            "actuator -> verifier\nverifier.outcome -> dispatcher.outcome\ndispatcher.refused -> verifier.refused",
        ])
    },
    check: |input| {
        let written = |drawing: &Drawing| -> Vec<_> {
            drawing
                .links
                .iter()
                .map(|it| format!("{}.{} -> {}.{}", it.from, it.output, it.to, it.input))
                .collect()
        };
        let [text] = texts(input);
        let Some(drawing) = compile_flow(&Vec::from_iter(text.lines().map(String::from))) else {
            return false;
        };
        assert_eq!(
            compile_flow(&written(&drawing)).as_ref().map(written),
            Some(written(&drawing))
        );
        assert!(
            drawing.links.iter().all(|link| link.to != "actuator"),
            "only the gate may feed the actuator"
        );
        true
    },
};

pub const PIPELINE: Target = Target {
    name: "pipeline",
    seeds: || shipped_in("pipelines/parts"),
    check: |input| compile(&texts::<1>(input)[0]).is_some_and(|drawing| !drawing.to_dot().is_empty()),
};

fn library_of(file: &str, text: &str) -> Library {
    Library::new([(file.to_owned(), text.as_bytes().to_vec().into())])
}

pub const TOOL: Target = Target {
    name: "tool",
    seeds: || shipped_in("tools"),
    check: |input| {
        let (file, [text]) = ("tools/own.yaml", texts(input));
        placed(
            PARTS.with(|parts| Catalog::load(&library_of(file, &text), &parts.primitives)),
            file,
            &text,
        )
        .is_some()
    },
};

pub const WORKFLOW: Target = Target {
    name: "workflow",
    seeds: || shipped_in("tools/workflows"),
    check: |input| {
        let (file, [text]) = ("tools/workflows/own.yaml", texts(input));
        let catalog = PARTS.with(|parts| Catalog::shared(&parts.services)).unwrap();
        let Some(program) = placed(Workflow::load("own", &library_of(file, &text), &catalog), file, &text) else {
            return false;
        };
        let is_inside = |position: usize| position <= program.instructions.len();
        assert!(
            program
                .instructions
                .iter()
                .all(|it| is_inside(it.start) && it.part_end.is_none_or(is_inside))
        );
        true
    },
};

/// An address stays one whole argument, whatever the entry's command line holds.
#[cfg(target_os = "linux")]
pub const DESKTOP_ENTRY: Target = Target {
    name: "desktop_entry",
    seeds: || {
        examples(&[
            "[Desktop Entry]\nType=Application\nName=Pad\nName[de]=Block\nExec=cat \"two words\" 50%% %i %c %U\n",
            "[Desktop Entry]\r\nName=A\\sB\r\nExec=sh -c \"browse %u\"\r\nOnlyShowIn=XFCE;\r\nCategories=A;B;\r\n[Other]",
        ])
    },
    check: |input| {
        const ADDRESS: &str = "https://a.test/?q=a b;c\u{1f517}";
        let [text] = texts(input);
        let Some(entry) = sayso_linux::DesktopEntry::parse("pad", &text, "XFCE") else {
            return false;
        };
        let words = entry.words(Some(ADDRESS));
        assert_eq!(words.iter().filter(|word| *word == ADDRESS).count(), 1, "{words:?}");
        assert!(!entry.app.name.is_empty() && words[0] != ADDRESS, "{words:?}");
        true
    },
};
