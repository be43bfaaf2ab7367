//! A home with the tools and apps of one size, and the figures taken in it.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Finished, Home, PrivateDesktop, Running};
use crate::{Size, inputs};

pub struct Trial<'a> {
    pub size: Size,
    pub desktop: &'a PrivateDesktop,
    pub home: Home,
    pub rows: Vec<(String, String)>,
}

impl<'a> Trial<'a> {
    pub fn new(size: Size, desktop: &'a PrivateDesktop, binary: &Path) -> Self {
        let home = Home::on(desktop).with_binary(binary);
        home.write("tools/own.yaml", inputs::tool_file(size.tools));
        for (number, name) in inputs::app_names(size.apps).enumerate() {
            let file = desktop
                .home()
                .join(format!(".local/share/applications/app{number}.desktop"));
            std::fs::write(
                file,
                format!("[Desktop Entry]\nType=Application\nName={name}\nExec=true {number}\n"),
            )
            .unwrap();
        }
        Self {
            size,
            desktop,
            home,
            rows: Vec::new(),
        }
    }

    pub fn note(&mut self, name: &str, time: Duration, remark: &str) {
        self.rows.push((
            name.to_owned(),
            format!("{} {remark}", time.as_millis()).trim_end().to_owned(),
        ));
    }

    /// The whole run of a command, which must end with one of these codes.
    pub fn command(&mut self, name: &str, args: &[&str], codes: &[i32]) -> Finished {
        let (time, run) = timed(|| self.home.run(args));
        assert!(
            codes.contains(&run.code),
            "{name} ended with {}: {}",
            run.code,
            run.stderr
        );
        self.note(name, time, "");
        run
    }

    /// `sayso do -`, once it is ready.
    pub fn typist(&self) -> Running {
        let mut sayso = self.home.start(&["do", "--json", "--output", "none", "-"]);
        sayso.wait_for("ready");
        sayso
    }

    /// From the line to the first input, if there is one, and to the reply. A turn that fell short says why.
    pub fn turn(&mut self, sayso: &mut Running, line: &str) {
        let (acted, (time, reply)) = say(sayso, line);
        let remark = match reply["outcome"].as_str() {
            Some("done") => String::new(),
            outcome => format!("({})", outcome.or(reply["event"].as_str()).unwrap()),
        };
        let first = acted.map(|it| format!("{} / ", it.as_millis())).unwrap_or_default();
        self.rows.push((
            format!("\"{line}\""),
            format!("{first}{} {remark}", time.as_millis()).trim_end().to_owned(),
        ));
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let (started, result) = (Instant::now(), work());
    (started.elapsed(), result)
}

/// When it acted, and when and how the turn ended.
pub fn say(sayso: &mut Running, line: &str) -> (Option<Duration>, (Duration, Value)) {
    let last_turn = sayso.seen.iter().filter_map(|event| event["turn"].as_u64()).max();
    let (started, mut acted) = (Instant::now(), None);
    sayso.type_line(line);
    loop {
        let event = sayso.wait_for_any(&["acted", "verified", "unclear", "asked", "denied", "error"]);
        match event["event"] == "acted" {
            _ if event["turn"].as_u64() <= last_turn => {}
            true => acted = Some(started.elapsed()),
            false => return (acted, (started.elapsed(), event)),
        }
    }
}
