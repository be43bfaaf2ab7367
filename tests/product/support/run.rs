//! Runs the binary with a scratch home, cut off from the user's desktop, keys and providers.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use super::{PATIENCE, PrivateDesktop, models_folder};

/// Nothing listens here, so a provider that a test did not stand in for is never reached.
const CLOSED_PORT: &str = "http://127.0.0.1:1";

pub struct Home {
    binary: PathBuf,
    folder: TempDir,
    environment: Vec<(String, String)>,
}

impl Home {
    /// With no display, session bus or sound server.
    pub fn new() -> Self {
        let nowhere = [
            ("SAYSO_DESKTOP", "none"),
            ("PULSE_SERVER", "unix:/nonexistent"),
            ("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent"),
        ];
        let closed = ["OPENAI_BASE_URL", "DEEPGRAM_BASE_URL", "TYPESAFE_BASE_URL"].map(|name| (name, CLOSED_PORT));
        let environment = nowhere
            .iter()
            .chain(&closed)
            .map(|(name, value)| (name.to_string(), value.to_string()));
        // Another build can be put to the same tests.
        let binary = std::env::var_os("SAYSO_BINARY")
            .unwrap_or_else(|| env!("CARGO_BIN_EXE_sayso").into())
            .into();
        Self {
            binary,
            folder: tempfile::tempdir().unwrap(),
            environment: environment.collect(),
        }
    }

    pub fn on(desktop: &PrivateDesktop) -> Self {
        let mut home = Self::new();
        home.environment.extend(desktop.environment.iter().cloned());
        home
    }

    pub fn with_binary(self, binary: &Path) -> Self {
        Self {
            binary: std::path::absolute(binary).unwrap(),
            ..self
        }
    }

    pub fn with_env(mut self, name: &str, value: impl AsRef<str>) -> Self {
        self.environment.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    /// `SAYSO_HOME`, and the working folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        let keys = std::env::vars()
            .map(|(name, _)| name)
            .filter(|name| name.ends_with("_API_KEY"));
        for name in
            keys.chain(["DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "AT_SPI_BUS_ADDRESS"].map(String::from))
        {
            command.env_remove(name);
        }
        command.args(args).current_dir(self.path()).stdin(Stdio::null());
        command
            .env("SAYSO_HOME", self.path())
            .env("SAYSO_MODELS", models_folder())
            .envs(self.environment.clone());
        command
    }

    pub fn run(&self, args: &[&str]) -> Finished {
        Finished::of(&mut self.command(args))
    }

    /// `sayso do`, silent and with JSON events.
    pub fn typed(&self, turns: &[&str]) -> Finished {
        self.run(&[&["do", "--json", "--output", "none"], turns].concat())
    }

    /// Starts a command whose `--json` events are to be followed. Its stderr goes to the test's.
    pub fn start(&self, args: &[&str]) -> Running {
        let mut child = self
            .command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, (sender, incoming)) = (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Running {
            child,
            incoming,
            seen: Vec::new(),
        }
    }
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn expect_code(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    pub fn all_events(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn events(&self, name: &str) -> Vec<Value> {
        self.all_events()
            .into_iter()
            .filter(|event| event["event"] == name)
            .collect()
    }

    /// The `text` of every event of this name.
    pub fn texts(&self, name: &str) -> Vec<String> {
        self.events(name)
            .iter()
            .map(|event| event["text"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// Killed when dropped.
pub struct Running {
    pub child: Child,
    incoming: Receiver<Value>,
    /// Every event read so far.
    pub seen: Vec<Value>,
}

impl Running {
    /// The next event of this name.
    #[track_caller]
    pub fn wait_for(&mut self, name: &str) -> Value {
        self.wait_for_any(&[name])
    }

    #[track_caller]
    pub fn wait_for_any(&mut self, names: &[&str]) -> Value {
        let deadline = Instant::now() + PATIENCE;
        while let Some(event) = self.next_within(deadline.saturating_duration_since(Instant::now())) {
            if names.iter().any(|name| event["event"] == *name) {
                return event;
            }
        }
        panic!(
            "no {names:?} event came after:{}",
            self.seen.iter().map(|it| format!("\n{it}")).collect::<String>()
        );
    }

    pub fn next_within(&mut self, wait: Duration) -> Option<Value> {
        self.incoming
            .recv_timeout(wait)
            .ok()
            .inspect(|event| self.seen.push(event.clone()))
    }

    /// One turn for `sayso do -`.
    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Asks it to quit, and returns all its events.
    pub fn stop(mut self) -> Vec<Value> {
        Command::new("kill").arg(self.child.id().to_string()).status().unwrap();
        self.child.wait().unwrap();
        self.seen.drain(..).chain(self.incoming.iter()).collect()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
