//! Other ways to a control that is not on the screen: the hotkey of that name, or the menu that may hold it.

use super::meaning::{Plan, Rest};
use super::reading::Reading;
use super::sentence::Sentence;
use super::slots::{View, When};
use crate::action::Primitive;
use crate::primitives::PressKeys;
use crate::tool::ParameterKind;

impl View<'_> {
    /// `missed` is the reading of `text` whose name fitted nothing.
    pub fn another_way(&self, missed: &Reading, text: &str) -> Option<Plan> {
        let sentence = Sentence::new(text, self.grammar);
        let after_verb = sentence.core().start + missed.verb.as_ref()?.text.split(' ').count();
        let name = sentence.written(Some(after_verb..sentence.core().end).filter(|span| !span.is_empty())?);
        let read = |text: &str| self.read(&Sentence::new(text, self.grammar), When::Now).best;
        // One word is too little: with no Save button, "click save" is not a wish to save the page.
        let is_hotkey = |it: &Reading| {
            it.kinds.is_empty()
                && it.literals > 1
                && it.steps.iter().all(|it| it.tool.does.contains_key(PressKeys::NAME))
        };
        read(name).filter(|it| missed.kinds == [ParameterKind::Control] && is_hotkey(it)).map(Plan::from).or_else(
            || {
                let opening = read(&self.controls()?.unbuilt_menu_in(name)?)?;
                let rest = Some(Rest { text: text.to_owned(), verb: None });
                Some(Plan { rest, may_grow: true, ..opening.into() })
            },
        )
    }
}
