//! Real Chromium, driven over the DevTools protocol. Its microphone is a WAV file, and its camera a test pattern.

use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use base64::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::support::{PATIENCE, wait_until};

const FLAGS: &str = "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --no-proxy-server --password-store=basic --remote-debugging-port=0 \
    --ignore-certificate-errors --use-fake-ui-for-media-stream --use-fake-device-for-media-stream --hide-scrollbars";
/// Lets a test see the page's faults and messages, and pull its plugs.
const SPY: &str = "
    Object.assign(window, { faults: [], told: [], sent: [], $: (id) => document.getElementById(id) });
    for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation'])
      addEventListener(type, (it) => faults.push(String(it.message ?? it.reason ?? it.violatedDirective)));
    window.WebSocket = class extends WebSocket {
      constructor(...args) {
        window.socket = super(...args);
        this.addEventListener('message', ({ data }) => typeof data == 'string' && told.push(JSON.parse(data)));
      }
      send(data) { typeof data == 'string' && sent.push(JSON.parse(data)); super.send(data); }
    };
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = (wanted) => open(wanted).then((it) => (wanted.audio && (window.microphone = it.getTracks()[0]), it));";

pub struct Browser {
    process: Child,
    socket: WebSocket<TcpStream>,
    session: Value,
    calls: u64,
    profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromium");
        command
            .args(FLAGS.split_whitespace())
            .arg("--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1");
        command
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .env("HOME", profile.path());
        command.arg(format!(
            "--use-file-for-fake-audio-capture={}/microphone.wav",
            profile.path().display()
        ));
        command
            .env("PULSE_SERVER", "unix:/nonexistent")
            .env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent");
        let process = command
            .arg("about:blank")
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let announcement = || std::fs::read_to_string(profile.path().join("DevToolsActivePort")).ok();
        let announced = wait_until("Chromium", || announcement().filter(|text| text.contains('/')));
        let (port, path) = announced.trim().split_once('\n').unwrap();
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let socket = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream)
            .unwrap()
            .0;
        let mut browser = Self {
            process,
            socket,
            session: Value::Null,
            calls: 0,
            profile,
        };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        browser.session =
            browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))["sessionId"].take();
        browser.call("Page.enable", json!({}));
        browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": SPY }));
        browser
    }

    /// What the microphone gives, over and over, from when it is next opened.
    pub fn microphone_file(&self) -> PathBuf {
        self.profile.path().join("microphone.wav")
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        self.socket.send(Message::text(call.to_string())).unwrap();
        loop {
            let mut answer: Value = serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
            if answer["id"] == self.calls {
                return answer["result"].take();
            }
        }
    }

    pub fn open(&mut self, url: &str) {
        self.run("window.isOld = true");
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_for("!window.isOld && document.readyState == 'complete'");
    }

    /// As if from a tap. Null if it throws.
    pub fn run(&mut self, script: &str) -> Value {
        let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true, "userGesture": true });
        let mut answer = self.call("Runtime.evaluate", params);
        if answer["exceptionDetails"].is_null() {
            answer["result"]["value"].take()
        } else {
            Value::Null
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        wait_until(condition, || {
            let faults = self.run("window.faults?.join()");
            assert!(faults.as_str().is_none_or(str::is_empty), "the page failed: {faults}");
            (self.run(&format!("Boolean({condition})")) == true).then_some(())
        });
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600 });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Checks that the page fits a phone and a desktop. With `SAYSO_SCREENSHOTS`, also saves how it looks there.
    pub fn inspect(&mut self, name: &str) {
        for (size, width, height, scheme) in [
            ("phone", 390, 780, "dark"),
            ("phone", 390, 780, "light"),
            ("desktop", 1280, 800, "dark"),
            ("desktop", 1280, 800, "light"),
        ] {
            self.resize(width, height);
            self.call(
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
            );
            self.run(
                "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(drawn))))",
            );
            assert!(
                self.run("document.documentElement.scrollWidth").as_u64().unwrap() <= width.into(),
                "{name} is wider than a {size}"
            );
            if let Some(folder) = std::env::var_os("SAYSO_SCREENSHOTS") {
                let picture = self.call("Page.captureScreenshot", json!({}));
                let picture = base64::engine::general_purpose::STANDARD
                    .decode(picture["data"].as_str().unwrap())
                    .unwrap();
                std::fs::write(Path::new(&folder).join(format!("{name}-{size}-{scheme}.png")), picture).unwrap();
            }
        }
        let tree = self.call("Accessibility.getFullAXTree", json!({}));
        let controls = ["button", "link", "textbox", "searchbox", "switch", "slider", "image"];
        for node in tree["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| controls.iter().any(|role| it["role"]["value"] == *role))
        {
            assert_ne!(node["name"]["value"], "", "{name} has a control with no name: {node}");
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = Command::new("kill")
            .args(["-KILL", "--", &format!("-{}", self.process.id())])
            .status();
        let _ = self.process.wait();
    }
}
