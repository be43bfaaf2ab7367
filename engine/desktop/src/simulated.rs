//! A stand-in desktop for scenarios and tests: apps with fixed controls, which take focus, text and values.

use std::ops::Range;

use parking_lot::{Mutex, MutexGuard};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    App, Arrangement, Chord, Control, ControlId, Desktop, DesktopReader, Error, Image, InputGuard, Key, Modifiers,
    Pointer, ReadLimits, Rect, Result, Role, Screen, Text, ValueRange, Window, WindowId,
};

const BOUNDS: Rect = Rect {
    x: 0,
    y: 0,
    width: 1280,
    height: 800,
};
/// The controls of window `n` are numbered from `n` times this.
const IDS_PER_WINDOW: u64 = 100_000;

/// An installed app and its one window.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SimulatedApp {
    pub name: String,
    pub aliases: Vec<String>,
    pub categories: Vec<String>,
    /// Its window is open from the start. The first such app is in front.
    pub open: bool,
    pub title: Option<String>,
    pub dialog: bool,
    /// Plain buttons, by name.
    pub buttons: Vec<String>,
    pub controls: Vec<SimulatedControl>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SimulatedControl {
    pub role: Role,
    pub name: String,
    pub value: Option<String>,
    pub range: Option<ValueRange>,
    pub shortcut: Option<String>,
    pub focused: bool,
    pub multiline: bool,
    pub secure: bool,
    pub disabled: bool,
}

#[derive(Default)]
pub struct SimulatedState {
    /// Front to back.
    pub screens: Vec<Screen>,
    /// Every native event so far, such as `press Save`, `key control+s` or `type h`.
    pub inputs: Vec<String>,
    pub locked: bool,
    /// In the focused field; `None` is the caret at the end.
    selection: Option<Range<usize>>,
    opened: u64,
}

#[derive(Default)]
pub struct Simulated {
    apps: Vec<SimulatedApp>,
    state: Mutex<SimulatedState>,
}

impl SimulatedApp {
    fn app(&self) -> App {
        let (name, aliases, categories) = (self.name.clone(), self.aliases.clone(), self.categories.clone());
        App {
            id: name.to_lowercase(),
            name,
            aliases,
            categories,
        }
    }

    fn screen(&self, number: u64) -> Screen {
        let button = |name: &String| SimulatedControl {
            role: Role::Button,
            name: name.clone(),
            ..Default::default()
        };
        let described = self.buttons.iter().map(button).chain(self.controls.iter().cloned());
        let controls = (0..).zip(described).map(|(index, it): (i32, _)| Control {
            id: ControlId(number * IDS_PER_WINDOW + index as u64),
            bounds: Some(Rect {
                x: index % 32 * 40,
                y: index / 32 * 20,
                width: 40,
                height: 20,
            }),
            showing: true,
            pressable: !matches!(
                it.role,
                Role::TextField | Role::Terminal | Role::Slider | Role::Label | Role::Heading
            ),
            editable: it.role == Role::TextField,
            checked: matches!(it.role, Role::CheckBox | Role::RadioButton).then_some(false),
            role: it.role,
            name: it.name,
            value: it.value,
            range: it.range,
            shortcut: it.shortcut,
            focused: it.focused,
            multiline: it.multiline,
            secure: it.secure,
            disabled: it.disabled,
            ..Control::default()
        });
        let (title, app) = (self.title.clone().unwrap_or_else(|| self.name.clone()), self.app());
        let window = Window {
            id: WindowId(number),
            title,
            app,
            pid: 0,
            bounds: BOUNDS,
            is_dialog: self.dialog,
        };
        Screen {
            window,
            controls: controls.collect(),
            ..Screen::default()
        }
    }
}

impl SimulatedState {
    fn open(&mut self, app: &SimulatedApp) {
        self.opened += 1;
        self.screens.insert(0, app.screen(self.opened));
        self.selection = None;
    }

    fn control(&mut self, id: ControlId) -> Result<&mut Control> {
        self.screens
            .iter_mut()
            .flat_map(|screen| &mut screen.controls)
            .find(|it| it.id == id)
            .ok_or(Error::Gone)
    }

    fn focus(&mut self, id: ControlId) {
        let controls = self.screens.iter_mut().take(1).flat_map(|screen| &mut screen.controls);
        controls.for_each(|control| control.focused = control.id == id);
        self.selection = None;
    }

    /// Replaces the selection, or else `erase` characters before the caret.
    fn edit(&mut self, text: &str, erase: usize) {
        let mut controls = self.screens.iter_mut().take(1).flat_map(|screen| &mut screen.controls);
        let Some(field) = controls.find(|it| it.focused && !it.secure && !it.pressable) else {
            return;
        };
        let mut content: Vec<char> = field.value.iter().flat_map(|value| value.chars()).collect();
        let Range { start, end } = self.selection.take().unwrap_or(content.len()..content.len());
        let start = if start == end {
            start.saturating_sub(erase)
        } else {
            start
        };
        content.splice(start..end, text.chars());
        let caret = start + text.chars().count();
        (field.value, self.selection) = (Some(content.into_iter().collect()), Some(caret..caret));
    }
}

impl Simulated {
    pub fn new(apps: Vec<SimulatedApp>) -> Self {
        let mut state = SimulatedState::default();
        apps.iter().rev().filter(|app| app.open).for_each(|app| state.open(app));
        Self {
            apps,
            state: Mutex::new(state),
        }
    }

    /// For a test to inspect or disturb.
    pub fn state(&self) -> MutexGuard<'_, SimulatedState> {
        self.state.lock()
    }

    fn send(&self, input: String, clearance: &dyn InputGuard) -> Result<MutexGuard<'_, SimulatedState>> {
        clearance.proceed()?;
        let mut state = self.state();
        state.inputs.push(input);
        Ok(state)
    }

    fn send_to(
        &self,
        window: &Window,
        input: String,
        clearance: &dyn InputGuard,
    ) -> Result<MutexGuard<'_, SimulatedState>> {
        match self.front_window()? {
            Some(front) if front.id == window.id => self.send(input, clearance),
            _ => Err(Error::Changed),
        }
    }
}

impl DesktopReader for Simulated {
    fn installed_apps(&self) -> Result<Vec<App>> {
        Ok(self.apps.iter().map(SimulatedApp::app).collect())
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self
            .state()
            .screens
            .iter()
            .map(|screen| screen.window.clone())
            .collect())
    }

    fn front_window(&self) -> Result<Option<Window>> {
        Ok(self.windows()?.into_iter().next())
    }

    fn read(&self, window: &Window, _: ReadLimits) -> Result<Screen> {
        self.state()
            .screens
            .iter()
            .find(|screen| screen.window.id == window.id)
            .cloned()
            .ok_or(Error::Gone)
    }

    fn control(&self, id: ControlId) -> Result<Control> {
        self.state().control(id).cloned()
    }

    fn text(&self, id: ControlId) -> Result<Text> {
        let control = self.control(id)?;
        let content = control.value.unwrap_or_default();
        let end = content.chars().count();
        Ok(Text {
            content,
            selection: self
                .state()
                .selection
                .clone()
                .filter(|_| control.focused)
                .unwrap_or(end..end),
        })
    }

    fn is_locked(&self) -> Result<bool> {
        Ok(self.state().locked)
    }

    fn screen_bounds(&self) -> Result<Rect> {
        Ok(BOUNDS)
    }

    fn screenshot(&self) -> Result<Image> {
        let (width, height) = (BOUNDS.width as u32, BOUNDS.height as u32);
        Ok(Image {
            width,
            height,
            rgb: vec![u8::MAX; (width * height * 3) as usize],
        })
    }

    fn watch_chord(&self, _: Modifiers, _: Box<dyn Fn() + Send + Sync>) -> Result<()> {
        Ok(())
    }
}

impl Desktop for Simulated {
    fn launch(&self, app: &App, clearance: &dyn InputGuard) -> Result<()> {
        let described = self
            .apps
            .iter()
            .find(|described| described.name == app.name)
            .ok_or(Error::Gone)?;
        self.send(format!("launch {}", app.name), clearance)?.open(described);
        Ok(())
    }

    fn open_url(&self, url: &str, clearance: &dyn InputGuard) -> Result<()> {
        let mut state = self.send(format!("open {url}"), clearance)?;
        if let Some(browser) = self
            .apps
            .iter()
            .find(|app| app.categories.iter().any(|it| it == "WebBrowser"))
        {
            state.open(browser);
            state.screens[0].address = Some(url.to_owned());
        }
        Ok(())
    }

    fn arrange(&self, window: &Window, how: Arrangement, clearance: &dyn InputGuard) -> Result<()> {
        let screens = &mut self
            .send(format!("{how:?} {}", window.title).to_lowercase(), clearance)?
            .screens;
        let index = screens
            .iter()
            .position(|screen| screen.window.id == window.id)
            .ok_or(Error::Gone)?;
        match how {
            Arrangement::Activate => screens[..=index].rotate_right(1),
            Arrangement::Minimize => screens[index..].rotate_left(1),
            Arrangement::Close => drop(screens.remove(index)),
            Arrangement::Maximize | Arrangement::Restore => screens[index].window.bounds = BOUNDS,
            Arrangement::Place(bounds) => screens[index].window.bounds = bounds,
        }
        Ok(())
    }

    fn press(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        let mut state = self.send(format!("press {}", control.name), clearance)?;
        let pressed = state.control(control.id)?;
        pressed.checked = pressed.checked.map(|checked| !checked);
        // A real button shows some effect; this one shows it in its own selection.
        pressed.selected = !pressed.selected;
        if pressed.editable {
            state.focus(control.id);
        }
        Ok(())
    }

    fn focus(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        self.send(format!("focus {}", control.name), clearance)?
            .focus(control.id);
        Ok(())
    }

    fn type_text(&self, window: &Window, text: &str, clearance: &dyn InputGuard) -> Result<()> {
        for character in text.chars() {
            self.send_to(window, format!("type {character}"), clearance)?
                .edit(&character.to_string(), 0);
        }
        Ok(())
    }

    fn press_chord(&self, window: &Window, chord: &Chord, clearance: &dyn InputGuard) -> Result<()> {
        let mut state = self.send_to(window, format!("key {chord}"), clearance)?;
        match chord.key {
            Key::Backspace => state.edit("", 1),
            Key::Return => state.edit("\n", 0),
            _ => {}
        }
        Ok(())
    }

    fn set_number(&self, control: &Control, value: f64, clearance: &dyn InputGuard) -> Result<()> {
        let mut state = self.send(format!("set {} {value}", control.name), clearance)?;
        state
            .control(control.id)?
            .range
            .as_mut()
            .ok_or(Error::Unsupported)?
            .current = value;
        Ok(())
    }

    fn select(&self, _: &Control, range: Range<usize>, clearance: &dyn InputGuard) -> Result<()> {
        let mut state = self.send(format!("select {range:?}"), clearance)?;
        state.selection = Some(range);
        Ok(())
    }

    fn point(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()> {
        let input = match action {
            Pointer::Click { at, button, count } => {
                format!("click {{ at: {:?}, button: {button:?}, count: {count} }}", at.point)
            }
            Pointer::Drag { from, to } => format!("drag {{ from: {:?}, to: {:?} }}", from.point, to.point),
            action => format!("{action:?}"),
        };
        self.send(input.to_lowercase(), clearance).map(drop)
    }
}
