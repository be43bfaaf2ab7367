//! Typing, hotkeys, media keys and the push-to-talk chord.

use sayso_desktop::common::typing::{Keystroke, pieces};
use sayso_desktop::{Chord, Error, InputGuard, Key, Modifiers, Result, Role, Window};

use crate::keys::{self, COMMAND, MODIFIER_KEYS, OPTION, SHIFT};
use crate::node::AxNode;
use crate::{Mac, MacInput, Observed, Permission, System};

/// A key event keeps only this many UTF-16 units.
const UNITS_PER_EVENT: usize = 20;
/// Apps drop or reorder key events that come with no gap.
const KEY_GAP: u64 = 12;

impl<S: System> Mac<S> {
    pub(super) fn send_text(&self, window: &Window, text: &str, clearance: &dyn InputGuard) -> Result<()> {
        let element = self.window_element(window)?;
        self.require_front(&element, window.pid).map_err(left_the_front)?;
        let mut field = self.focused_element(window.pid);
        for piece in pieces(text, UNITS_PER_EVENT) {
            clearance.proceed()?;
            self.require_front(&element, window.pid).map_err(left_the_front)?;
            let focused = self.focused_element(window.pid);
            if field.is_some() && focused != field && focused.as_ref().is_some_and(|it| self.takes_keys(it)) {
                return Err(Error::Changed);
            }
            field = field.or(focused);
            match piece {
                Keystroke::Text(text) => self.stroke(0, 0, Some(text))?,
                // An event whose text starts with a line break is dropped.
                Keystroke::Key(key) => {
                    let (code, flags) = keys::fixed(key).ok_or(Error::Unsupported)?;
                    self.stroke(code, flags, None)?;
                    // These two move the focus on purpose.
                    self.pause(4 * KEY_GAP);
                    field = None;
                }
            }
        }
        Ok(())
    }

    /// A list of suggestions takes the accessibility focus while keys still go to its field. These keep the keys.
    fn takes_keys(&self, element: &S::Element) -> bool {
        use Role::{Cell, Label, List, Menu, MenuItem, Row, Table};
        let role = AxNode::identify(&self.system, element).map(|node| node.role());
        !matches!(role, Ok(Cell | Label | List | Menu | MenuItem | Row | Table))
    }

    pub(super) fn send_chord(&self, window: &Window, chord: &Chord, clearance: &dyn InputGuard) -> Result<()> {
        if let Some(code) = keys::media(chord.key) {
            self.require(Permission::Accessibility)?;
            clearance.proceed()?;
            let pressed = self.system.post(&MacInput::Media { code, down: true });
            return pressed.and(self.system.post(&MacInput::Media { code, down: false }));
        }
        let (element, held) = (self.window_element(window)?, keys::flags(chord.modifiers));
        self.require_front(&element, window.pid).map_err(left_the_front)?;
        let (code, needed, text) = match chord.key {
            Key::Character(character) => {
                let found = self.find_on_layout(character, held)?;
                // With its text, a plain key is the same letter under a layout that is not Latin.
                let text = (held == 0).then(|| character.to_string());
                let absent = || Error::failed(format!("this keyboard layout has no {character} key"));
                let (code, needed) = found.or(text.as_ref().map(|_| (0, 0))).ok_or_else(absent)?;
                (code, needed, text)
            }
            key => keys::fixed(key)
                .map(|(code, flags)| (code, flags, None))
                .ok_or(Error::Unsupported)?,
        };
        clearance.proceed()?;
        self.require_front(&element, window.pid).map_err(left_the_front)?;
        self.stroke(code, held | needed, text.as_deref())
    }

    /// The key that types `character`, and the further modifiers that it takes. Layouts such as "Dvorak - QWERTY ⌘"
    /// differ while Command is held.
    fn find_on_layout(&self, character: char, held: u64) -> Result<Option<(u16, u64)>> {
        let (codes, wanted, command) = (keys::character_codes(), character.to_string(), held & COMMAND);
        for state in [command, command | SHIFT, 0, SHIFT, OPTION, OPTION | SHIFT] {
            let typed = self.system.translate(&codes, state)?;
            if let Some((code, _)) = codes.iter().zip(typed).find(|(_, typed)| *typed == wanted) {
                return Ok(Some((*code, state & !COMMAND)));
            }
        }
        Ok(None)
    }

    /// Modifiers go down and up as keys of their own, which the app switcher waits for. All that goes down comes up.
    fn stroke(&self, code: u16, flags: u64, text: Option<&str>) -> Result<()> {
        let (mut held, mut presses, mut releases) = (0, Vec::new(), Vec::new());
        for (flag, code) in MODIFIER_KEYS.into_iter().filter(|(flag, _)| flags & flag != 0) {
            releases.push(MacInput::Key {
                code,
                flags: held,
                text: None,
                down: false,
            });
            held |= flag;
            presses.push(MacInput::Key {
                code,
                flags: held,
                text: None,
                down: true,
            });
        }
        presses.push(MacInput::Key {
            code,
            flags,
            text: text.map(str::to_owned),
            down: true,
        });
        releases.push(MacInput::Key {
            code,
            flags,
            text: text.map(str::to_owned),
            down: false,
        });
        let pressed = presses.iter().try_for_each(|event| self.system.post(event));
        let result = releases
            .iter()
            .rev()
            .map(|event| self.system.post(event))
            .fold(pressed, Result::and);
        self.pause(KEY_GAP);
        result
    }

    pub(super) fn watch_modifiers(&self, modifiers: Modifiers, on_tap: Box<dyn Fn() + Send + Sync>) -> Result<()> {
        // Without it a tap still opens, but misses the other keys of every shortcut.
        self.require(Permission::InputMonitoring)?;
        let mut chord = ChordTap {
            wanted: keys::flags(modifiers),
            reached: false,
            spoilt: false,
        };
        self.system.observe(Box::new(move |observed| {
            if chord.is_completed_by(observed) {
                on_tap();
            }
        }))
    }
}

fn left_the_front(error: Error) -> Error {
    if error == Error::Covered { Error::Changed } else { error }
}

/// Follows one spell of held modifiers, from the first going down to the last coming up.
struct ChordTap {
    wanted: u64,
    reached: bool,
    spoilt: bool,
}

impl ChordTap {
    fn is_completed_by(&mut self, observed: Observed) -> bool {
        let Observed::Flags(flags) = observed else {
            self.spoilt |= self.reached;
            return false;
        };
        let held = flags & MODIFIER_KEYS.iter().map(|(flag, _)| flag).sum::<u64>();
        if held == 0 {
            let was_spoilt = std::mem::take(&mut self.spoilt);
            return std::mem::take(&mut self.reached) && !was_spoilt;
        }
        self.reached |= held == self.wanted;
        self.spoilt |= held & !self.wanted != 0;
        false
    }
}
