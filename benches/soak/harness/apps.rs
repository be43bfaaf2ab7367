//! The real apps: what they show, read without Sayso, and what a step must change in that.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::support::{PrivateDesktop, checkout, wait_until};

/// Runs the tests' reader once for each name, in one interpreter.
const READ_EACH: &str = "import runpy, sys
script = sys.argv[1]
for name in sys.stdin:
    sys.argv = [script, name.strip()]
    try:
        runpy.run_path(script)
    except Exception:
        print('[]')";
/// Mousepad would otherwise open with a question after each crash.
const SETTINGS: &str = "[org/xfce/mousepad/preferences/file]\nsession-restore='never'\n";
/// The recogniser cannot spell galculator.
const ENTRY: &str = "[Desktop Entry]\nType=Application\nName=Abacus\nExec=galculator\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum App {
    Editor,
    Calculator,
}

impl App {
    fn program(self) -> &'static str {
        if self == Self::Editor { "mousepad" } else { "galculator" }
    }

    fn title(self) -> &'static str {
        if self == Self::Editor { "Mousepad" } else { "galculator" }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Change {
    #[default]
    Nothing,
    Opens(App),
    Ends(App),
    Types(&'static str),
    /// The editor's last character.
    Erases,
    /// What the step before did.
    TakesBack,
    Enters(char),
    Clears,
    Signs,
}

/// An app has one text for each of its windows, and none while it is not running.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    editor: Vec<String>,
    calculator: Vec<String>,
    signatures: usize,
}

/// Spaces, capitals, commas and full stops are the recogniser's and the composer's to choose.
impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        let letters = |it: &Self| {
            Vec::from_iter(
                it.editor
                    .iter()
                    .map(|it| it.to_lowercase().replace([' ', '.', ','], "")),
            )
        };
        (letters(self), &self.calculator, self.signatures) == (letters(other), &other.calculator, other.signatures)
    }
}

impl Shown {
    /// `earlier` is what was shown before the step before.
    pub fn after(&self, change: Change, earlier: &Self) -> Self {
        let mut next = self.clone();
        let (texts, displays) = (next.editor.iter_mut(), next.calculator.iter_mut());
        match change {
            Change::Nothing => {}
            Change::Opens(App::Editor) => next.editor.resize(1, String::new()),
            Change::Opens(App::Calculator) => next.calculator.resize(1, "0".to_owned()),
            Change::Ends(App::Editor) => next.editor.clear(),
            Change::Ends(App::Calculator) => next.calculator.clear(),
            Change::Types(more) => texts.for_each(|text| text.push_str(more)),
            Change::Erases => texts.for_each(|text| _ = text.pop()),
            Change::TakesBack => next = earlier.clone(),
            Change::Enters(digit) => displays.for_each(|it| *it = format!("{}{digit}", it.trim_start_matches('0'))),
            Change::Clears => displays.for_each(|it| *it = "0".to_owned()),
            Change::Signs => next.signatures += 1,
        }
        next
    }
}

pub struct Apps<'a> {
    desktop: &'a PrivateDesktop,
    reader: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl<'a> Apps<'a> {
    pub fn open(desktop: &'a PrivateDesktop) -> Self {
        let settings = desktop.home().join(".config/glib-2.0/settings");
        std::fs::create_dir_all(&settings).unwrap();
        std::fs::write(settings.join("keyfile"), SETTINGS).unwrap();
        std::fs::write(
            desktop.home().join(".local/share/applications/galculator.desktop"),
            ENTRY,
        )
        .unwrap();
        for app in [App::Calculator, App::Editor] {
            desktop.open(app.program(), &[], app.title());
        }
        let script = checkout().join("tests/product/support/read_texts.py");
        let mut reader = desktop.command("/usr/bin/python3", &["-Buc", READ_EACH, script.to_str().unwrap()]);
        let mut reader = reader
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut apps = Self {
            desktop,
            answers: BufReader::new(reader.stdout.take().unwrap()).lines(),
            reader,
        };
        wait_until("both apps' texts", || {
            Some(apps.shown()).filter(|it| it.editor.len() + it.calculator.len() == 2)
        });
        apps
    }

    fn texts(&mut self, app: App) -> Vec<String> {
        writeln!(self.reader.stdin.as_mut().unwrap(), "{}", app.program()).unwrap();
        serde_json::from_str(&self.answers.next().unwrap().unwrap()).unwrap()
    }

    pub fn shown(&mut self) -> Shown {
        let ledger = std::fs::read_to_string(self.desktop.home().join("ledger")).unwrap_or_default();
        let (editor, mut calculator) = (self.texts(App::Editor), self.texts(App::Calculator));
        // Beside its display, it has a field for formulas.
        calculator.retain(|text| !text.is_empty());
        Shown {
            editor,
            calculator,
            signatures: ledger.lines().count(),
        }
    }

    /// The process behind the app's window on this private desktop.
    pub fn process(&self, app: App) -> String {
        let search = ["search", "--onlyvisible", "--class", app.program(), "getwindowpid"];
        self.desktop.output("xdotool", &search).trim().to_owned()
    }

    /// Also shows that whoever started it has collected it.
    pub fn crash(&self, process: &str) {
        if !process.is_empty() {
            self.desktop.output("kill", &["-KILL", process]);
            wait_until("the app to be collected", || {
                std::fs::metadata(format!("/proc/{process}")).err()
            });
        }
    }
}

impl Drop for Apps<'_> {
    fn drop(&mut self) {
        drop(self.reader.stdin.take());
        let _ = self.reader.wait();
    }
}
