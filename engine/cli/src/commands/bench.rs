//! `sayso bench`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sayso_bench::{Report, Results, SOURCE_KIND, regressions};
use sayso_desktop::WindowId;
use sayso_pipeline::data::{DataFile, Place, Problem};
use sayso_pipeline::{Ending, OutputChoice, Scheduler, Session};
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Refusal};
use sayso_tools::world::World;
use serde_json::{Value, json};

use crate::program::Program;

const PRIVATE_DESKTOP: &str = include_str!("../../../../scripts/headless-desktop");

#[derive(clap::Args)]
pub struct Args {
    /// A name in pipelines/bench/, or a path
    #[arg(default_value = "local")]
    pipeline: String,
    /// Change a stage's setting, such as capture.rounds=3; may be given several times
    #[arg(long, value_name = "STAGE.KEY=VALUE")]
    set: Vec<String>,
    /// Skip the waiting, to check accuracy quickly. Times then leave out all computation
    #[arg(long, conflicts_with_all = ["save", "baseline"])]
    unpaced: bool,
    /// Print the report as JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write a page with each clip's waterfall
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
    /// Keep the report, for a later --baseline
    #[arg(long, value_name = "FILE.json")]
    save: Option<PathBuf>,
    /// Exit with 1 if slower or less accurate than this saved report
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let baseline = args.baseline.as_deref().map(read_baseline).transpose()?;
    let (scratch, results) = (tempfile::tempdir()?, Results::default());
    let services = program.services(Session {
        output: OutputChoice::File(scratch.path().join("replies.wav")),
        simulated_time: args.unpaced,
        wake_phrase: program.session().wake_phrase,
        models_folder: program.folders.models.clone(),
        ..Session::scratch(scratch.path())
    })?;
    let shipped = format!("bench/{}", args.pipeline);
    let name = if program.library.contains(&format!("pipelines/{shipped}.yaml")) {
        &shipped
    } else {
        &args.pipeline
    };
    let graph = program.compile(Some(name), &args.set, &services)?;
    if graph.stages_of_kind(SOURCE_KIND).next().is_none() {
        let problem = Problem::new(format!("`{name}` is not a benchmark: it has no `{SOURCE_KIND}` stage"));
        return Err(problem.help("include `bench/parts/clips.yaml` after it").into());
    }
    if cfg!(target_os = "linux") && std::env::var_os("HEADLESS_DESKTOP_DIR").is_none() {
        return again_in_private_desktop(program);
    }

    let windows = World::shared(&services)?.sight().windows();
    let windows = windows.map_err(|error| anyhow::anyhow!(Refusal::from(error).sentence(&services.prompts)))?;
    let theirs: Arc<[WindowId]> = windows.iter().map(|window| window.id).collect();
    services.provide(Arc::new(
        program
            .primitives
            .wrapped(move |action| Box::new(Confined(action, Arc::clone(&theirs)))),
    ));
    services.provide(results.clone());
    program.block_on(async {
        let scheduler = Scheduler::start(graph, services, |record| crate::report::print_error(&record.event)).await?;
        anyhow::Ok(scheduler.run(std::future::pending()).await)
    })?;

    let report = Report::new(args.pipeline, results.take());
    let (as_json, write) = (
        serde_json::to_string_pretty(&report)? + "\n",
        |path: &PathBuf, text: &str| {
            std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
        },
    );
    write!(
        std::io::stdout(),
        "{}",
        if args.json { as_json.clone() } else { report.to_string() }
    )?;
    args.save.iter().try_for_each(|path| write(path, &as_json))?;
    args.html.iter().try_for_each(|path| write(path, &report.to_html()?))?;
    ensure!(
        !report.end_to_end.is_empty(),
        "no clip led to its action; are the benchmark's apps installed?"
    );
    let worse = baseline
        .map(|baseline| regressions(&baseline, &report))
        .unwrap_or_default();
    worse
        .iter()
        .for_each(|how| crate::output::remark(format!("worse than the baseline: {how}")));
    Ok(if worse.is_empty() {
        Ending::AllWentWell
    } else {
        Ending::FellShort
    })
}

fn read_baseline(path: &Path) -> Result<Report, Problem> {
    serde_json::from_str(&DataFile::read(path)?.text).map_err(|error| {
        let problem = Place::whole(path.display().to_string()).problem(format!("this is not a saved report: {error}"));
        problem.help("make one with --save")
    })
}

/// A benchmark presses keys in real apps, so it gets a desktop that holds none of the user's work.
fn again_in_private_desktop(program: &Program) -> Result<Ending> {
    let mut command = std::process::Command::new("bash");
    command
        .args(["-c", PRIVATE_DESKTOP, "headless-desktop"])
        .arg(std::env::current_exe()?)
        .args(std::env::args_os().skip(1));
    let status = command
        .env("SAYSO_HOME", &program.folders.config)
        .env("SAYSO_MODELS", &program.folders.models)
        .status()?;
    ensure!(
        status.code() != Some(125),
        "the benchmark's desktop did not start; run `scripts/headless-desktop --install`"
    );
    Ok(if status.success() {
        Ending::AllWentWell
    } else {
        Ending::FellShort
    })
}

/// An action that may not touch these windows, which were open before the benchmark, nor run a command.
struct Confined(Box<dyn Action>, Arc<[WindowId]>);

impl Action for Confined {
    fn effects(&self) -> Vec<Effect> {
        self.0.effects()
    }

    fn facts(&self) -> Value {
        self.0.facts()
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        let strays = |effect: &Effect| match effect {
            Effect::CloseWindow { window } => self.1.contains(&window.id),
            Effect::Shell { .. } => true,
            other => other.screen().is_some_and(|screen| self.1.contains(&screen.window.id)),
        };
        if self.effects().iter().any(strays) {
            Err(Refusal::new("actions.not_ours", json!({})))
        } else {
            self.0.recheck(world)
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.0.perform(hands)
    }

    fn verify(&self, world: &World) -> Finding {
        self.0.verify(world)
    }
}
