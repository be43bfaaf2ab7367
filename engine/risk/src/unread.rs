//! A control that announces no harm still asks, unless its words show it to be harmless.

use sayso_desktop::{Chord, Control, Key, Role};

use crate::harmless::ControlKind;
use crate::place::InputContext;
use crate::rules::Environment;

/// With Control or Command, these mean the same in every language: copy, save, find, bold and so on.
const CONVENTIONAL_KEYS: &str = "abcfgilnopqstuvwxyz0123456789+-=,";

pub(super) fn is_conventional(chord: Chord) -> bool {
    let is_primary = (chord.modifiers.control || chord.modifiers.command) && !chord.modifiers.alt;
    match chord.key {
        Key::Character(letter) => is_primary && CONVENTIONAL_KEYS.contains(letter),
        Key::Return | Key::Delete | Key::Backspace | Key::Function(_) => false,
        _ => true,
    }
}

impl<'a> InputContext<'a> {
    /// Whether pressing it may do something that its words do not show to be harmless.
    pub(super) fn is_unread(self, control: &Control) -> bool {
        let (Some(harmless), Some(kind)) = (&self.risks.harmless, self.kind_of(control)) else {
            return false;
        };
        let passes = |text: &&str| self.excepts(control, text) || harmless.passes(text, kind);
        let own = [control.name.as_str(), &control.caption];
        let worded: Vec<&str> = own
            .into_iter()
            .filter(|text| text.contains(char::is_alphabetic))
            .collect();
        if !worded.is_empty() {
            return !worded.iter().all(passes);
        }
        // An icon is known by its tooltip or its picture's name, and failing those by its sign.
        let names = self.names(control);
        match names
            .iter()
            .find(|text| text.contains(char::is_alphabetic))
            .or(names.first())
        {
            Some(text) => !passes(text),
            None => kind == ControlKind::Command,
        }
    }

    /// Whether the dialog around the control asks something that cannot be read, or that binds.
    pub(super) fn answers_unread_question(self, control: &'a Control) -> bool {
        let (Some(harmless), Some(dialog)) = (&self.risks.harmless, self.dialog(Some(control))) else {
            return false;
        };
        let mut questions = dialog
            .sentences()
            .into_iter()
            .filter(|text| text.contains(['?', '？', '؟']));
        questions.any(|question| !harmless.is_harmless_question(question))
    }

    /// `None` for a control that only chooses, switches or shows.
    fn kind_of(self, control: &Control) -> Option<ControlKind> {
        let harmless = self.risks.harmless.as_ref()?;
        let is_harmless_menu = |it: &Control| it.role == Role::Menu && harmless.is_harmless_menu(&it.name);
        let is_choice = control.checked.is_some() || self.has_ancestor(control, &[Role::ComboBox, Role::ScrollBar]);
        let opens_a_dialog = control.name.ends_with('…') || control.name.ends_with("...");
        match control.role {
            _ if is_choice || self.is(Environment::Calculator) => None,
            Role::MenuItem if self.screen.ancestors(control).any(is_harmless_menu) => None,
            Role::MenuItem if opens_a_dialog => Some(ControlKind::Lead),
            Role::Button | Role::MenuItem => Some(ControlKind::Command),
            Role::Link => Some(ControlKind::Lead),
            // A page can make a button of anything.
            Role::Group | Role::Image | Role::Label | Role::Other
                if control.pressable && self.has_ancestor(control, &[Role::Document]) =>
            {
                Some(ControlKind::Lead)
            }
            _ => None,
        }
    }
}
