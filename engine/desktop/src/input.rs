//! Keys, pointer actions and window moves, in terms that hold on every platform.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Control, Point, Rect, WindowId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub control: bool,
    /// Option on a Mac.
    pub alt: bool,
    pub shift: bool,
    /// The Super key on Linux.
    pub command: bool,
}

/// A key by its meaning, not its position: the back end finds it on the current layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// In lower case.
    Character(char),
    Function(u8),
    Return,
    Tab,
    Space,
    Escape,
    Backspace,
    Delete,
    Insert,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    VolumeUp,
    VolumeDown,
    Mute,
    PlayPause,
    NextTrack,
    PreviousTrack,
}

/// The first name of each key is the one that is printed.
const KEY_NAMES: &[(&str, Key)] = &[
    ("return", Key::Return),
    ("enter", Key::Return),
    ("tab", Key::Tab),
    ("space", Key::Space),
    ("escape", Key::Escape),
    ("esc", Key::Escape),
    ("backspace", Key::Backspace),
    ("delete", Key::Delete),
    ("del", Key::Delete),
    ("insert", Key::Insert),
    ("up", Key::Up),
    ("down", Key::Down),
    ("left", Key::Left),
    ("right", Key::Right),
    ("home", Key::Home),
    ("end", Key::End),
    ("pageup", Key::PageUp),
    ("pagedown", Key::PageDown),
    ("volumeup", Key::VolumeUp),
    ("volumedown", Key::VolumeDown),
    ("mute", Key::Mute),
    ("playpause", Key::PlayPause),
    ("nexttrack", Key::NextTrack),
    ("previoustrack", Key::PreviousTrack),
    ("plus", Key::Character('+')),
];

/// Written as `control+shift+s`. `primary` stands for Command on a Mac and Control elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

impl FromStr for Modifiers {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut modifiers = Self::default();
        for name in text
            .to_lowercase()
            .split('+')
            .map(str::trim)
            .filter(|name| !name.is_empty())
        {
            *match name {
                "primary" if cfg!(target_os = "macos") => &mut modifiers.command,
                "control" | "ctrl" | "primary" => &mut modifiers.control,
                "alt" | "option" | "opt" => &mut modifiers.alt,
                "shift" => &mut modifiers.shift,
                "command" | "cmd" | "super" | "meta" => &mut modifiers.command,
                _ => return Err(format!("`{name}` is not control, alt, shift, command or primary")),
            } = true;
        }
        Ok(modifiers)
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        if let [only] = name.chars().collect::<Vec<_>>()[..] {
            return if only.is_control() {
                Err(format!("{only:?} is not a key"))
            } else {
                Ok(Self::Character(only))
            };
        }
        let name = name.replace([' ', '_', '-'], "");
        let function = name
            .strip_prefix('f')
            .and_then(|number| number.parse().ok())
            .filter(|n| (1..=20).contains(n));
        let named = || KEY_NAMES.iter().find(|(known, _)| *known == name).map(|(_, key)| *key);
        function
            .map(Self::Function)
            .or_else(named)
            .ok_or_else(|| format!("`{text}` is not a key"))
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (modifiers, key) = match text.trim().strip_suffix('+') {
            Some(modifiers) if modifiers.is_empty() || modifiers.ends_with('+') => (modifiers, "+"),
            _ => text.rsplit_once('+').unwrap_or(("", text)),
        };
        Ok(Self {
            modifiers: modifiers.parse()?,
            key: key.parse()?,
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers {
            control,
            alt,
            shift,
            command,
        } = self.modifiers;
        let held = [
            (control, "control"),
            (alt, "alt"),
            (shift, "shift"),
            (command, "command"),
        ];
        held.iter()
            .filter(|(is_held, _)| *is_held)
            .try_for_each(|(_, name)| write!(out, "{name}+"))?;
        match (KEY_NAMES.iter().find(|(_, key)| *key == self.key), self.key) {
            (Some((name, _)), _) => out.write_str(name),
            (None, Key::Character(character)) => write!(out, "{character}"),
            (None, Key::Function(number)) => write!(out, "f{number}"),
            (None, key) => write!(out, "{key:?}"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

/// Where a button goes down or comes up. The back end sends nothing unless its hit test finds what is expected.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub point: Point,
    pub expected: Expected,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Control(Box<Control>),
    /// This window, or none; and in it nothing to press but `controls`, which were read there, from the outside in.
    Place {
        window: Option<WindowId>,
        controls: Vec<Control>,
    },
}

impl Spot {
    pub fn on(control: &Control, point: Point) -> Self {
        Self {
            point,
            expected: Expected::Control(Box::new(control.clone())),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pointer {
    Move {
        to: Point,
    },
    Click {
        at: Spot,
        button: Button,
        count: u8,
    },
    Drag {
        from: Spot,
        to: Spot,
    },
    /// In wheel notches; positive is down and to the right.
    Scroll {
        at: Point,
        down: i32,
        right: i32,
    },
}

impl Pointer {
    pub fn start(&self) -> Point {
        match self {
            Self::Move { to: point } | Self::Scroll { at: point, .. } => *point,
            Self::Click { at: spot, .. } | Self::Drag { from: spot, .. } => spot.point,
        }
    }

    pub fn spots(&self) -> Vec<&Spot> {
        match self {
            Self::Move { .. } | Self::Scroll { .. } => Vec::new(),
            Self::Click { at, .. } => vec![at],
            Self::Drag { from, to } => vec![from, to],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Bring it to the front and give it the keyboard.
    Activate,
    /// Ask it to close, as its close button does.
    Close,
    Minimize,
    Maximize,
    Restore,
    Place(Rect),
}
