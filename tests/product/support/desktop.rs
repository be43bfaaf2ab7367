//! A private X11 desktop with real apps, a virtual microphone and a virtual speaker.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use parking_lot::{Mutex, MutexGuard};

use super::{Finished, checkout, wait_until};

/// Keeps Chromium off the network. It refuses to start as root unless its sandbox is off.
const CHROMIUM_FLAGS: &str = "--disable-gpu --no-first-run --no-default-browser-check --disable-background-networking \
    --disable-component-update --disable-sync --disable-quic --password-store=basic --force-renderer-accessibility \
    \"--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1\"";

/// Real-time audio and two cores allow one desktop at a time.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// Everything started in it ends when it is dropped.
pub struct PrivateDesktop {
    keeper: Child,
    pub environment: Vec<(String, String)>,
    _turn: MutexGuard<'static, ()>,
}

impl PrivateDesktop {
    /// The warning lets `scripts/check-macos` find a test that could not pass on a Mac.
    #[cfg_attr(
        not(target_os = "linux"),
        deprecated = "a private desktop needs Linux, so gate this test on it"
    )]
    pub fn start() -> Self {
        Self::of_size("1280x800")
    }

    pub fn of_size(size: &str) -> Self {
        let turn = ONE_AT_A_TIME.lock();
        let mut keeper = Command::new(checkout().join("scripts/headless-desktop"));
        keeper
            .args(["sh", "-c", "env -0; printf '\\0'; cat >/dev/null"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut keeper = keeper.env("HEADLESS_DESKTOP_SIZE", size).spawn().unwrap();
        let entries = BufReader::new(keeper.stdout.take().unwrap())
            .split(0)
            .map(|entry| entry.unwrap());
        let environment: Vec<_> = entries
            .take_while(|entry| !entry.is_empty())
            .filter_map(|entry| {
                String::from_utf8(entry)
                    .ok()?
                    .split_once('=')
                    .map(|(a, b)| (a.to_owned(), b.to_owned()))
            })
            .filter(|(name, value)| std::env::var(name).ok().as_ref() != Some(value) || name == "DISPLAY")
            .collect();
        assert!(
            !environment.is_empty(),
            "the desktop did not start; run scripts/headless-desktop --install"
        );
        let desktop = Self {
            keeper,
            environment,
            _turn: turn,
        };
        desktop.install_browser();
        desktop
    }

    /// Makes Chromium the default browser, with the flags that tests need wherever it is started from.
    fn install_browser(&self) {
        let sandbox = if self.output("id", &["-u"]).trim() == "0" {
            "--no-sandbox"
        } else {
            ""
        };
        let entry = format!(
            "[Desktop Entry]\nType=Application\nName=Chromium Web Browser\nGenericName=Web Browser\n\
             Exec=chromium {CHROMIUM_FLAGS} {sandbox} %U\nCategories=Network;WebBrowser;\nStartupWMClass=chromium\n\
             MimeType=text/html;x-scheme-handler/http;x-scheme-handler/https;\n"
        );
        let defaults =
            "[Default Applications]\nx-scheme-handler/http=chromium.desktop\nx-scheme-handler/https=chromium.desktop\n";
        std::fs::create_dir_all(self.home().join(".local/share/applications")).unwrap();
        std::fs::write(self.home().join(".local/share/applications/chromium.desktop"), entry).unwrap();
        std::fs::write(self.home().join(".config/mimeapps.list"), defaults).unwrap();
    }

    /// The scratch `HOME` of its apps.
    pub fn home(&self) -> PathBuf {
        self.environment
            .iter()
            .find(|(name, _)| name == "HOME")
            .unwrap()
            .1
            .as_str()
            .into()
    }

    /// Takes installed apps out of the menu, as if they were not there.
    pub fn hide(&self, entries: &[&str]) {
        for entry in entries {
            let path = self.home().join(format!(".local/share/applications/{entry}.desktop"));
            std::fs::write(path, "[Desktop Entry]\nHidden=true\n").unwrap();
        }
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .envs(self.environment.clone())
            .current_dir(self.home())
            .stdin(Stdio::null());
        command
    }

    pub fn output(&self, program: &str, args: &[&str]) -> String {
        Finished::of(&mut self.command(program, args)).stdout
    }

    /// Starts an app, waits until a window whose title holds `title` is in front, and returns its process id.
    pub fn open(&self, program: &str, args: &[&str], title: &str) -> u32 {
        let mut app = self
            .command(program, args)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let id = app.id();
        std::thread::spawn(move || app.wait());
        self.wait_for_front(title);
        id
    }

    /// Shows the page in Chromium, and waits for its title.
    pub fn browse(&self, url: &str, title: &str) -> u32 {
        self.browse_with(&[], &[url], title)
    }

    /// Each of `variables` is `NAME=value`.
    pub fn browse_with(&self, variables: &[&str], args: &[&str], title: &str) -> u32 {
        let line = format!("[ $(id -u) = 0 ] && set -- --no-sandbox \"$@\"; exec chromium {CHROMIUM_FLAGS} \"$@\"");
        self.open("env", &[variables, &["sh", "-c", &line, "sh"], args].concat(), title)
    }

    pub fn front_title(&self) -> String {
        self.output("xdotool", &["getactivewindow", "getwindowname"])
            .trim()
            .to_owned()
    }

    #[track_caller]
    pub fn wait_for_front(&self, title: &str) {
        wait_until(&format!("a window titled {title}"), || {
            self.front_title().contains(title).then_some(())
        });
    }

    /// The text of every field and document that the app shows, read with pyatspi and so without Sayso.
    pub fn texts(&self, app: &str) -> Vec<String> {
        let script = checkout().join("tests/product/support/read_texts.py");
        serde_json::from_str(&self.output("/usr/bin/python3", &[script.to_str().unwrap(), app])).unwrap_or_default()
    }

    /// Plays a file into the microphone, in real time.
    pub fn speak(&self, clip: &Path) {
        Finished::of(&mut self.command("paplay", &["-d", "mic_in", clip.to_str().unwrap()])).expect_code(0);
    }
}

impl Drop for PrivateDesktop {
    fn drop(&mut self) {
        drop(self.keeper.stdin.take());
        let _ = self.keeper.wait();
    }
}

/// One web page on loopback, which notes the path of every request that it gets.
pub struct Page {
    pub url: String,
    requests: std::sync::Arc<Mutex<Vec<String>>>,
}

impl Page {
    pub fn serve(html: impl Into<String>) -> Self {
        let (listener, html) = (TcpListener::bind("127.0.0.1:0").unwrap(), html.into());
        let page = Self {
            url: format!("http://{}/", listener.local_addr().unwrap()),
            requests: Default::default(),
        };
        let requests = page.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, html) = (requests.clone(), html.clone());
                // A browser opens spare connections and leaves them silent.
                std::thread::spawn(move || {
                    let head = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head: Vec<_> = head.take_while(|line| !line.is_empty()).collect();
                    requests
                        .lock()
                        .extend(head.first().and_then(|it| it.split(' ').nth(1)).map(String::from));
                    let kind = "Content-Type: text/html; charset=utf-8\r\nConnection: close";
                    write!(
                        stream,
                        "HTTP/1.1 200 OK\r\n{kind}\r\nContent-Length: {}\r\n\r\n{html}",
                        html.len()
                    )
                });
            }
        });
        page
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().clone()
    }
}
