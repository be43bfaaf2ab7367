//! What a key would do where the focus is.

use sayso_desktop::{Chord, Control, Key, Modifiers, Role};

use crate::place::InputContext;
use crate::rules::Environment;
use crate::unread::is_conventional;
use crate::{Harm, Hazard};

impl<'a> InputContext<'a> {
    pub(super) fn keys(self, chord: Chord) -> Option<Hazard> {
        self.keys_after("", chord)
    }

    /// `typed` goes into the field first.
    fn keys_after(self, typed: &str, chord: Chord) -> Option<Hazard> {
        let Modifiers {
            control, alt, command, ..
        } = chord.modifiers;
        let is_plain = !(control || alt || command);
        let key = if chord.key == Key::Character(' ') {
            Key::Space
        } else {
            chord.key
        };
        if self.risks.pastes(chord) {
            return self.pasting().map(Hazard::from);
        }
        // A field keeps its editing keys, whichever menu item shows them.
        let edits = is_plain && key != Key::Return && !matches!(key, Key::Function(_));
        let is_kept = edits && (self.is(Environment::Text) || self.is(Environment::Terminal));
        let has_chord = |it: &&Control| !is_kept && it.shortcut.as_ref().is_some_and(|keys| keys.parse() == Ok(chord));
        let listed = self
            .risks
            .hotkeys
            .iter()
            .find(|it| it.keys.iter().any(|keys| keys.0 == chord) && self.is(it.setting));
        let may_harm =
            |it: &&'a Control| !(is_conventional(chord) || listed.is_some()) || self.known_harm(it).is_some();
        self.first_hazard(self.screen.controls.iter().filter(has_chord).filter(may_harm))
            .or_else(|| listed.map(|hotkey| hotkey.harm.into()))
            .or_else(|| match key {
                Key::Return => self.return_key(is_plain, typed),
                Key::Space => self.press_focused(),
                Key::Character(letter) if alt || !self.is(Environment::Text) => self.mnemonic(letter),
                _ => None,
            })
    }

    pub(super) fn typing(self, text: &str) -> Option<Hazard> {
        let breaks = text.contains(|it: char| it.is_control() && it != '\t');
        if self.is(Environment::Terminal) {
            return breaks.then(|| Harm::Run.into());
        }
        // After a tab or a line break, the rest may land on something that has not been looked at.
        let body = text.strip_suffix(['\n', '\t']).unwrap_or(text);
        let leaves = body.contains(char::is_control) && !self.field().is_some_and(|field| field.multiline);
        let as_key = |letter: char| {
            let modifiers = Modifiers {
                shift: letter.is_uppercase(),
                ..Modifiers::default()
            };
            self.keys(Chord {
                modifiers,
                key: Key::Character(letter.to_ascii_lowercase()),
            })
        };
        let shortcut = || {
            text.chars()
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .find_map(as_key)
        };
        (breaks
            .then(|| {
                self.keys_after(
                    text,
                    Chord {
                        modifiers: Modifiers::default(),
                        key: Key::Return,
                    },
                )
            })
            .flatten())
        .or_else(|| leaves.then(|| Harm::Unknown.into()))
        .or_else(|| self.field().is_none().then(shortcut).flatten())
    }

    /// The clipboard is never read, so it may hold a line break.
    pub(super) fn pasting(self) -> Option<Harm> {
        [(Environment::Terminal, Harm::Run), (Environment::Chat, Harm::Send)]
            .into_iter()
            .find(|it| self.is(it.0))
            .map(|it| it.1)
    }

    fn return_key(self, is_plain: bool, typed: &str) -> Option<Hazard> {
        if let Some(hazard) = self.first_hazard(self.open_menu().filter(|item| item.selected)) {
            return Some(hazard);
        } else if let Some(harm) = self.pasting() {
            return Some(harm.into());
        } else if !is_plain && self.is(Environment::Composer) {
            return Some(Harm::Send.into());
        }
        match self.field() {
            Some(field) if field.multiline && is_plain => None,
            // In a form or a dialog, Return presses a button whatever the field is called.
            Some(field) if self.is_search(field) && !self.has_ancestor(field, &[Role::Form, Role::Dialog]) => {
                let address = format!("{}{typed}", field.value.as_deref().unwrap_or_default());
                let mut texts = [address.as_str(), typed].into_iter();
                texts
                    .any(|it| self.risks.running_addresses.is_match(it))
                    .then(|| Harm::Link.into())
            }
            field => self.press_focused().or_else(|| self.press_default(field)),
        }
    }

    fn press_focused(self) -> Option<Hazard> {
        self.first_hazard(
            self.focus
                .into_iter()
                .filter(|it| !it.editable && it.role != Role::Terminal),
        )
    }

    fn press_default(self, field: Option<&Control>) -> Option<Hazard> {
        // A page has a default button for each of its forms.
        let is_in_reach = |button: &Control| {
            self.form_of(button)
                .zip(field)
                .is_none_or(|(form, field)| self.is_within(field, form))
        };
        let defaults = || {
            self.screen
                .controls
                .iter()
                .filter(|it| it.is_default && it.showing && is_in_reach(it))
        };
        let is_on_button = self
            .focus
            .is_some_and(|it| matches!(it.role, Role::Button | Role::Link | Role::MenuItem));
        if defaults().next().is_some() {
            self.first_hazard(defaults())
        } else if is_on_button {
            None
        } else if let Some(dialog) = self.dialog(self.focus) {
            // Any of its buttons may be the default.
            let warns = || dialog.says(&self.risks.dialogs.warnings).then(|| Harm::Agree.into());
            self.first_hazard(dialog.buttons().filter(|it| self.is_suspect(it)))
                .or_else(warns)
        } else if let Some(field) = field {
            // Return in a form presses its button.
            let is_in_form = self.form_of(field).is_some();
            let may_harm = |it: &&Control| self.labelled(it).is_some() || (is_in_form && self.is_unread(it));
            self.first_hazard(self.buttons_beside(field).into_iter().filter(may_harm))
        } else {
            let is_blind = self.screen.controls.is_empty() || self.screen.truncated || self.is(Environment::Composer);
            (self.focus.is_none() && is_blind && !self.is(Environment::Calculator)).then(|| Harm::Unknown.into())
        }
    }

    /// In a dialog or an open menu, a letter may choose any item that has it.
    fn mnemonic(self, letter: char) -> Option<Hazard> {
        let buttons = self.dialog(self.focus).into_iter().flat_map(|dialog| dialog.buttons());
        let may_be_chosen = |it: &&'a Control| it.name.to_lowercase().contains(letter) && self.is_suspect(it);
        self.first_hazard(buttons.chain(self.open_menu()).filter(may_be_chosen))
    }

    /// For a control that a key only may press. Being out of place, or having no name, is then not enough.
    fn is_suspect(self, control: &'a Control) -> bool {
        self.known_harm(control).is_some_and(|harm| harm != Harm::Unknown)
            || (!control.name.is_empty() && self.is_unread(control))
    }

    fn open_menu(self) -> impl Iterator<Item = &'a Control> {
        self.screen
            .controls
            .iter()
            .filter(|it| it.role == Role::MenuItem && it.showing)
    }

    fn first_hazard(self, mut controls: impl Iterator<Item = &'a Control>) -> Option<Hazard> {
        controls.find_map(|control| self.press(Some(control)))
    }
}
