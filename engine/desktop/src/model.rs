//! What is on a desktop, in terms that hold on every platform.

use std::ops::Range;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct App {
    /// The desktop file's id, or the bundle identifier.
    pub id: String,
    pub name: String,
    /// What else it goes by: its generic name ("Text Editor") and its program's name.
    pub aliases: Vec<String>,
    /// Its declared categories, such as `TerminalEmulator` or `WebBrowser`.
    pub categories: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct WindowId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    /// The installed app that owns it; for a program that is not installed, one made from its name.
    pub app: App,
    pub pid: u32,
    pub bounds: Rect,
    pub is_dialog: bool,
}

/// Stays the same for one native element from read to read, and is never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct ControlId(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Window,
    Dialog,
    Document,
    Form,
    Toolbar,
    MenuBar,
    Menu,
    MenuItem,
    Button,
    Link,
    CheckBox,
    RadioButton,
    ComboBox,
    Tab,
    TextField,
    Terminal,
    Slider,
    List,
    Table,
    Row,
    Cell,
    Heading,
    Label,
    Image,
    ScrollBar,
    StatusBar,
    Group,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Control {
    pub id: ControlId,
    /// Its nearest ancestor in the same [`Screen`].
    pub parent: Option<ControlId>,
    pub role: Role,
    /// What a person would call it: its title, else its label, description or placeholder. Empty if it has none.
    pub name: String,
    /// The words that it shows, where a label has given it another `name`.
    pub caption: String,
    /// Its tooltip or help, where that says more than `name`.
    pub description: String,
    /// The start of its text (a terminal's end), or its choice. Never that of a password field.
    pub value: Option<String>,
    pub range: Option<ValueRange>,
    /// In screen coordinates, if it is showing and they are known.
    pub bounds: Option<Rect>,
    /// The hotkey that it shows, as a [`crate::Chord`] is written.
    pub shortcut: Option<String>,
    /// False for an item of a closed menu, and for a control that a page has scrolled out of view.
    pub showing: bool,
    pub disabled: bool,
    pub pressable: bool,
    pub focused: bool,
    pub selected: bool,
    pub checked: Option<bool>,
    pub editable: bool,
    pub multiline: bool,
    /// A password field.
    pub secure: bool,
    /// The button that Return presses.
    pub is_default: bool,
}

impl Control {
    /// Whether two readings give it the same words. Not every reading finds a caption.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.name == other.name
            && (self.caption == other.caption || self.caption.is_empty() || other.caption.is_empty())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ValueRange {
    pub current: f64,
    pub min: f64,
    pub max: f64,
}

/// One reading of one window.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Screen {
    pub window: Window,
    /// In reading order, each after its parent.
    pub controls: Vec<Control>,
    /// The address of the page or file that it shows.
    pub address: Option<String>,
    /// The read ran into its limits, so controls are missing.
    pub truncated: bool,
    /// The focus is in a terminal that asks for a password. No back end can tell; whoever knows the prompts sets it.
    pub at_password_prompt: bool,
}

impl Screen {
    pub fn get(&self, id: ControlId) -> Option<&Control> {
        self.controls.iter().find(|control| control.id == id)
    }

    /// The innermost control with the keyboard focus.
    pub fn focused(&self) -> Option<&Control> {
        self.controls.iter().rfind(|control| control.focused)
    }

    /// From the parent outwards.
    pub fn ancestors(&self, control: &Control) -> impl Iterator<Item = &Control> {
        let parent = |control: &Control| self.get(control.parent?);
        std::iter::successors(parent(control), move |control| parent(control))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadLimits {
    pub nodes: usize,
    pub time: Duration,
    /// Of the controls that a page has scrolled away. A back end that reads none of those ignores it.
    pub out_of_sight: usize,
}

impl ReadLimits {
    /// All that is in sight, and as much else as can be had quickly.
    pub fn glance() -> Self {
        Self {
            out_of_sight: 1000,
            ..Self::default()
        }
    }
}

impl Default for ReadLimits {
    fn default() -> Self {
        Self {
            nodes: 12_000,
            time: Duration::from_secs(3),
            out_of_sight: usize::MAX,
        }
    }
}

/// Positions count Unicode scalar values, as `str::chars` does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    pub content: String,
    /// Empty at the caret when nothing is selected.
    pub selection: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn centre(self) -> Point {
        Point {
            x: self.x + self.width / 2,
            y: self.y + self.height / 2,
        }
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// What the two have in common, if anything.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = self
            .x
            .saturating_add(self.width)
            .min(other.x.saturating_add(other.width));
        let bottom = self
            .y
            .saturating_add(self.height)
            .min(other.y.saturating_add(other.height));
        Some(Self {
            x,
            y,
            width: right.saturating_sub(x),
            height: bottom.saturating_sub(y),
        })
        .filter(|it| !it.is_empty())
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.x + self.width).contains(&point.x) && (self.y..self.y + self.height).contains(&point.y)
    }
}

/// Rows of red, green and blue bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<u8>,
}
