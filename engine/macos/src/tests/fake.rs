//! A stand-in for macOS: a tree of attributes, a clock that only pauses and timeouts move, and a log of all input.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use sayso_desktop::{
    Control, DesktopReader, Error, Image, InputGuard, Point, ReadLimits, Rect, Result, Screen, Window,
};
use sayso_pipeline::data::Library;

use crate::{AxError, AxResult, Bundle, KnownApps, Mac, MacInput, MouseAction, Observed, Permission, Process, System};

pub type Value = crate::Value<usize>;
type Reaction = Box<dyn FnMut(&mut State, &str) + Send>;

pub const SYSTEM: usize = 0;
pub const APP: usize = 1;
pub const WINDOW: usize = 2;
/// Above any real process id, so never the test's own.
pub const PID: u32 = 5_000_000;

#[derive(Default)]
pub struct Element {
    pub pid: u32,
    pub attributes: HashMap<String, Value>,
    pub actions: Vec<&'static str>,
    /// Every call on it fails so.
    pub fault: Option<AxError>,
    /// Actions and writes take effect, and then report this.
    pub reports: Option<AxError>,
    pub read_only: Vec<&'static str>,
    /// Writes to these succeed and change nothing.
    pub ignores: Vec<&'static str>,
}

#[derive(Default)]
pub struct State {
    pub elements: Vec<Element>,
    /// What the next hit tests find; the last entry stays.
    pub hits: Vec<usize>,
    pub denied: HashSet<Permission>,
    pub processes: HashMap<u32, Process>,
    pub bundles: HashMap<PathBuf, Value>,
    pub stacking: Vec<(u32, Rect)>,
    pub session: Value,
    pub displays: Vec<Rect>,
    pub usable: Vec<Rect>,
    /// By the flags held: what the keys type, in order of code.
    pub layout: HashMap<u64, &'static str>,
    pub events: Vec<MacInput>,
    /// All input but key events.
    pub log: Vec<String>,
    /// Called with each line of the log, and with `pause` and `key`.
    pub react: Option<Reaction>,
    pub observer: Option<Box<dyn FnMut(Observed) + Send>>,
    pub elapsed: Duration,
    pub reads: usize,
}

pub fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

pub fn map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Map(
        entries
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect(),
    )
}

pub fn area(x: i32, y: i32, width: i32, height: i32) -> Rect {
    Rect { x, y, width, height }
}

impl State {
    pub fn put(&mut self, element: usize, name: &str, value: Value) {
        self.elements[element].attributes.insert(name.to_owned(), value);
    }

    pub fn get(&self, element: usize, name: &str) -> Value {
        self.elements[element].attributes.get(name).cloned().unwrap_or_default()
    }

    pub fn frame(&mut self, element: usize, frame: Rect) {
        self.put(element, "AXPosition", Value::Point(frame.x.into(), frame.y.into()));
        self.put(element, "AXSize", Value::Size(frame.width.into(), frame.height.into()));
    }

    pub fn append(&mut self, element: usize, name: &str, item: usize) {
        let list = self.elements[element]
            .attributes
            .entry(name.to_owned())
            .or_insert(Value::List(Vec::new()));
        if let Value::List(items) = list {
            items.push(Value::Element(item));
        }
    }

    pub fn add(&mut self, parent: usize, role: &str, title: &str) -> usize {
        let id = self.elements.len();
        let actions = if role.contains("Button") || role.contains("Item") {
            vec!["AXPress"]
        } else {
            Vec::new()
        };
        self.elements.push(Element {
            pid: self.elements[parent].pid,
            actions,
            ..Element::default()
        });
        self.put(id, "AXRole", text(role));
        self.put(
            id,
            if role == "AXStaticText" { "AXValue" } else { "AXTitle" },
            text(title),
        );
        self.put(id, "AXParent", Value::Element(parent));
        self.frame(id, area(100, 100, 80, 20));
        self.append(parent, "AXChildren", id);
        id
    }

    /// An app with one window, behind the others. Returns the app; its window is the next element.
    pub fn add_app(&mut self, pid: u32, name: &str, frame: Rect) -> usize {
        let app = self.add(SYSTEM, "AXApplication", name);
        self.elements[app].pid = pid;
        self.put(app, "AXParent", Value::Missing);
        let window = self.add(app, "AXWindow", "Untitled");
        self.frame(window, frame);
        self.put(app, "AXFocusedWindow", Value::Element(window));
        self.append(app, "AXWindows", window);
        self.processes.insert(
            pid,
            Process {
                name: name.into(),
                is_regular: true,
                launched: Some(1),
                bundle: None,
            },
        );
        self.stacking.push((pid, frame));
        app
    }

    pub fn identify_as(&mut self, id: &str) {
        let path = PathBuf::from("/nowhere/Known.app");
        self.bundles
            .insert(path.clone(), map([("CFBundleIdentifier", text(id))]));
        self.processes.get_mut(&PID).unwrap().bundle = Some(path);
    }

    fn note(&mut self, line: String) {
        self.notify(&line);
        self.log.push(line);
    }

    fn notify(&mut self, line: &str) {
        if let Some(mut react) = self.react.take() {
            react(self, line);
            self.react = Some(react);
        }
    }

    fn reach(&mut self, element: usize) -> AxResult<()> {
        assert_ne!(
            self.elements[element].pid,
            std::process::id(),
            "AppKit would run off the main thread"
        );
        let fault = self.elements[element].fault;
        self.elapsed += Duration::from_micros(if fault == Some(AxError::NoReply) { 200_000 } else { 100 });
        fault.map_or(Ok(()), Err)
    }
}

pub struct Fake {
    state: Mutex<State>,
    start: Instant,
}

impl Fake {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

/// One app in front, with an empty window.
pub fn mac_with_apps_in(folders: Vec<PathBuf>) -> Mac<Fake> {
    let mut state = State {
        elements: vec![Element::default()],
        ..State::default()
    };
    state.add_app(PID, "Editor", area(0, 0, 800, 600));
    state.put(SYSTEM, "AXFocusedApplication", Value::Element(APP));
    state.session = map([]);
    state.displays = vec![area(0, 0, 1440, 900)];
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let mut known: KnownApps = library.yaml(KnownApps::FILE).unwrap().read().unwrap();
    known.folders = folders;
    Mac::new(
        Fake {
            state: Mutex::new(state),
            start: Instant::now(),
        },
        known,
    )
}

pub fn mac() -> Mac<Fake> {
    mac_with_apps_in(Vec::new())
}

impl Mac<Fake> {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.system.state()
    }

    pub fn add(&self, parent: usize, role: &str, title: &str) -> usize {
        self.state().add(parent, role, title)
    }

    pub fn put(&self, element: usize, name: &str, value: Value) {
        self.state().put(element, name, value);
    }

    pub fn react(&self, reaction: impl FnMut(&mut State, &str) + Send + 'static) {
        self.state().react = Some(Box::new(reaction));
    }

    pub fn front(&self) -> Window {
        self.front_window().unwrap().unwrap()
    }

    pub fn screen(&self) -> Screen {
        self.read(&self.front(), ReadLimits::default()).unwrap()
    }

    pub fn named(&self, name: &str) -> Control {
        let controls = self.screen().controls;
        controls
            .iter()
            .find(|it| it.name == name)
            .unwrap_or_else(|| panic!("no {name} in {controls:#?}"))
            .clone()
    }

    pub fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.state().log)
    }
}

/// Allows this many events.
pub struct Permit(pub AtomicUsize);

pub static GO: Permit = Permit(AtomicUsize::new(usize::MAX));

impl InputGuard for Permit {
    fn proceed(&self) -> Result<()> {
        let spent = self
            .0
            .fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1));
        spent.map(drop).map_err(|_| Error::Halted)
    }
}

impl System for Fake {
    type Element = usize;

    fn is_granted(&self, permission: Permission) -> bool {
        !self.state().denied.contains(&permission)
    }

    fn request(&self, permission: Permission) {
        self.state().note(format!("request {}", permission.name()));
    }

    fn system_wide(&self) -> usize {
        SYSTEM
    }

    fn application(&self, pid: u32) -> usize {
        self.state()
            .elements
            .iter()
            .position(|element| element.pid == pid)
            .unwrap()
    }

    fn pid(&self, element: &usize) -> AxResult<u32> {
        Ok(self.state().elements[*element].pid)
    }

    fn attributes(&self, element: &usize, names: &[&str]) -> AxResult<Vec<Value>> {
        let mut state = self.state();
        state.reads += 1;
        state.reach(*element)?;
        Ok(names.iter().map(|name| state.get(*element, name)).collect())
    }

    fn list(&self, element: &usize, name: &str, most: usize) -> AxResult<Value> {
        let mut state = self.state();
        state.reach(*element)?;
        match state.get(*element, name) {
            Value::List(items) => Ok(Value::List(items.into_iter().take(most).collect())),
            _ => Err(AxError::Unsupported),
        }
    }

    /// A marker is one byte, the UTF-16 units before it in `PageText`. `Drift` positions come before the text.
    fn ask(&self, element: &usize, name: &str, about: Value) -> AxResult<Value> {
        let mut state = self.state();
        state.reach(*element)?;
        let text = state.get(*element, "PageText");
        let units: Vec<u16> = text.text().ok_or(AxError::Unsupported)?.encode_utf16().collect();
        match (name, about) {
            ("AXStringForTextMarkerRange", Value::Span(from, to)) if from != to => Ok(Value::Text(
                String::from_utf16_lossy(&units[from[0].into()..to[0].into()]),
            )),
            ("AXTextMarkerRangeForUIElement", Value::Element(_)) => Ok(Value::Span(vec![0], vec![units.len() as u8])),
            ("AXTextMarkerForIndex", Value::Number(index)) => Ok(Value::Marker(vec![
                (index - state.get(*element, "Drift").number().unwrap_or(0.0)) as u8,
            ])),
            _ => Err(AxError::Unsupported),
        }
    }

    fn actions(&self, element: &usize) -> AxResult<Value> {
        let mut state = self.state();
        state.reach(*element)?;
        Ok(Value::List(
            state.elements[*element]
                .actions
                .iter()
                .map(|action| text(action))
                .collect(),
        ))
    }

    fn is_settable(&self, element: &usize, name: &str) -> AxResult<bool> {
        let state = self.state();
        Ok(state.elements[*element].attributes.contains_key(name)
            && !state.elements[*element].read_only.contains(&name))
    }

    fn set(&self, element: &usize, name: &str, value: Value) -> AxResult<()> {
        let mut state = self.state();
        state.reach(*element)?;
        if state.elements[*element].read_only.contains(&name) {
            return Err(AxError::Unsupported);
        }
        if !state.elements[*element].ignores.contains(&name) {
            state.put(*element, name, value.clone());
        }
        state.note(format!("{name} = {value:?}"));
        state.elements[*element].reports.map_or(Ok(()), Err)
    }

    fn perform(&self, element: &usize, action: &str) -> AxResult<()> {
        let mut state = self.state();
        state.reach(*element)?;
        let title = state.get(*element, "AXTitle");
        state.note(format!("{action} {}", title.text().unwrap_or_default()));
        state.elements[*element].reports.map_or(Ok(()), Err)
    }

    fn element_at(&self, _: Point) -> AxResult<usize> {
        let hits = &mut self.state().hits;
        if hits.len() > 1 {
            Ok(hits.remove(0))
        } else {
            hits.first().copied().ok_or(AxError::Unsupported)
        }
    }

    fn window_list(&self, _: bool) -> Value {
        let number = |number: i32| Value::Number(number.into());
        let entry = |layer, (pid, at): (u32, Rect)| {
            let sides = [("X", at.x), ("Y", at.y), ("Width", at.width), ("Height", at.height)];
            let (bounds, owner) = (
                map(sides.map(|(name, side)| (name, number(side)))),
                Value::Number(pid.into()),
            );
            map([
                ("kCGWindowLayer", number(layer)),
                ("kCGWindowOwnerPID", owner),
                ("kCGWindowBounds", bounds),
            ])
        };
        let menu_bar = entry(24, (88, area(0, 0, 1440, 24)));
        Value::List(
            [menu_bar]
                .into_iter()
                .chain(self.state().stacking.iter().map(|it| entry(0, *it)))
                .collect(),
        )
    }

    fn session(&self) -> Value {
        self.state().session.clone()
    }

    fn process(&self, pid: u32) -> Option<Process> {
        self.state().processes.get(&pid).cloned()
    }

    fn bundle(&self, path: &Path) -> Option<Bundle<usize>> {
        let info = self.state().bundles.get(path).cloned().unwrap_or_default();
        Some(Bundle {
            shown_as: path.file_name()?.to_str()?.to_owned(),
            info,
        })
    }

    fn displays(&self) -> Vec<Rect> {
        self.state().displays.clone()
    }

    fn usable_areas(&self) -> Result<Vec<Rect>> {
        Ok(self.state().usable.clone())
    }

    fn translate(&self, codes: &[u16], flags: u64) -> Result<Vec<String>> {
        let keys = self.state().layout.get(&flags).copied().unwrap_or_default();
        Ok(codes
            .iter()
            .map(|code| keys.chars().nth((*code).into()).map(String::from).unwrap_or_default())
            .collect())
    }

    fn post(&self, event: &MacInput) -> Result<()> {
        let mut state = self.state();
        state.events.push(event.clone());
        match event {
            MacInput::Mouse {
                action: MouseAction::Up(_),
                at,
                ..
            } => state.note(format!("click {},{}", at.x, at.y)),
            MacInput::Key { down: false, .. } => state.notify("key"),
            _ => {}
        }
        Ok(())
    }

    fn observe(&self, observer: Box<dyn FnMut(Observed) + Send>) -> Result<()> {
        self.state().observer = Some(observer);
        Ok(())
    }

    fn open(&self, arguments: &[&str]) -> Result<()> {
        self.state().note(format!("open {}", arguments.join(" ")));
        Ok(())
    }

    /// As a Retina display would.
    fn capture(&self, area: Rect) -> Result<Vec<u8>> {
        let (width, height) = (area.width as u32 * 2, area.height as u32 * 2);
        Image {
            width,
            height,
            rgb: vec![7; (width * height * 3) as usize],
        }
        .to_png()
    }

    fn now(&self) -> Instant {
        self.start + self.state().elapsed
    }

    fn pause(&self, time: Duration) {
        let mut state = self.state();
        state.elapsed += time;
        state.notify("pause");
    }
}
