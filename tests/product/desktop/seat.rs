//! Runs a test inside a private desktop, where it calls the back end directly.

use std::process::{Command, Stdio};
use std::sync::Arc;

use sayso_desktop::{Control, Desktop, InputGuard, ReadLimits, Screen, Window};

use crate::support::{Finished, PrivateDesktop, checkout, wait_until};

const INSIDE: &str = "SAYSO_TEST_IS_SEATED";

pub struct Go;

impl InputGuard for Go {
    fn proceed(&self) -> sayso_desktop::Result<()> {
        Ok(())
    }
}

pub struct Seat {
    pub desktop: Arc<dyn Desktop>,
}

/// The back end finds its desktop in the environment, so the calling test is run again in a process that has it.
pub fn seated(test: impl FnOnce(&Seat)) {
    if std::env::var_os(INSIDE).is_some() {
        return test(&Seat {
            desktop: sayso_linux::desktop(Default::default()),
        });
    }
    let (desktop, thread, tests) = (
        PrivateDesktop::start(),
        std::thread::current(),
        std::env::current_exe().unwrap(),
    );
    let mut again = desktop.command(
        tests.to_str().unwrap(),
        &["--exact", thread.name().unwrap(), "--nocapture"],
    );
    again
        .env(INSIDE, "1")
        .env("EXAMPLE_API_KEY", "for Sayso alone")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("AT_SPI_BUS_ADDRESS");
    let finished = Finished::of(&mut again).expect_code(0);
    assert!(finished.stdout.contains("1 passed"), "{finished:?}");
    print!("{}", finished.stderr);
}

pub fn shell(line: &str) -> String {
    Finished::of(Command::new("sh").args(["-c", line]))
        .expect_code(0)
        .stdout
}

/// Returns its process id.
pub fn start(program: &str, args: &[&str]) -> u32 {
    let mut child = Command::new(program)
        .args(args)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let id = child.id();
    std::thread::spawn(move || child.wait());
    id
}

/// Waits until pyatspi, and so not Sayso, finds exactly this text in the app.
#[track_caller]
pub fn expect_text(app: &str, text: &str) {
    wait_until(&format!("{text:?} in {app}"), || {
        let texts = texts(app);
        texts.iter().any(|it| it == text).then_some(()).or_else(|| {
            eprintln!("so far: {texts:?}");
            None
        })
    });
}

pub fn texts(app: &str) -> Vec<String> {
    let script = checkout().join("tests/product/support/read_texts.py");
    serde_json::from_str(&Finished::of(Command::new("/usr/bin/python3").arg(script).arg(app)).stdout)
        .unwrap_or_default()
}

impl Seat {
    #[track_caller]
    pub fn launch(&self, name: &str) -> Window {
        let app = self
            .desktop
            .installed_apps()
            .unwrap()
            .into_iter()
            .find(|app| app.name == name)
            .unwrap();
        self.desktop.launch(&app, &Go).unwrap();
        wait_until(name, || {
            self.desktop.front_window().unwrap().filter(|window| window.app == app)
        })
    }

    /// Launches an editor, and waits until it has the keyboard.
    #[track_caller]
    pub fn editor(&self, name: &str) -> (Window, Control) {
        let window = self.launch(name);
        let field = self.find(&window, "its text", |it| it.editable && it.focused);
        (window, field)
    }

    #[track_caller]
    pub fn front(&self, title: &str) -> Window {
        wait_until(title, || {
            self.desktop
                .front_window()
                .unwrap()
                .filter(|window| window.title.contains(title))
        })
    }

    pub fn read(&self, window: &Window) -> sayso_desktop::Result<Screen> {
        self.desktop.read(window, ReadLimits::default())
    }

    #[track_caller]
    pub fn find(&self, window: &Window, what: &str, fits: impl Fn(&Control) -> bool) -> Control {
        wait_until(what, || self.read(window).ok()?.controls.into_iter().find(&fits))
    }

    #[track_caller]
    pub fn named(&self, window: &Window, name: &str) -> Control {
        self.find(window, name, |it| {
            it.name == name && (it.pressable || it.editable || it.range.is_some())
        })
    }

    #[track_caller]
    pub fn press(&self, window: &Window, name: &str) {
        self.desktop.press(&self.named(window, name), &Go).unwrap();
    }

    #[track_caller]
    pub fn keys(&self, window: &Window, chord: &str) {
        self.desktop.press_chord(window, &chord.parse().unwrap(), &Go).unwrap();
    }
}
