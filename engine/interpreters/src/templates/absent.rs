//! Other ways to a control that is not on the screen: the hotkey of that name, or the menu that may hold it.

use sayso_dialogue::sentence::Sentence;
use sayso_tools::action::PrimitiveKind;
use sayso_tools::tool::ParameterKind;

use super::meaning::{MatchedChain, Rest};
use super::reading::CommandMatch;
use super::slots::{SlotView, When};

impl SlotView<'_> {
    /// `missed` is the reading of `text` whose name fitted nothing.
    pub fn another_way(&self, missed: &CommandMatch, text: &str) -> Option<MatchedChain> {
        let sentence = Sentence::new(text, &self.grammar.lexicon);
        let after_verb = sentence.core().start + missed.verb.as_ref()?.text.split(' ').count();
        let name = sentence.written(Some(after_verb..sentence.core().end).filter(|span| !span.is_empty())?);
        let read = |text: &str| self.read(&Sentence::new(text, &self.grammar.lexicon), When::Now).best;
        // One word is too little: with no Save button, "click save" is not a wish to save the page.
        let is_hotkey = |it: &CommandMatch| {
            it.kinds.is_empty()
                && it.literals > 1
                && it.steps.iter().all(|it| it.tool.kind == PrimitiveKind::PressesKeys)
        };
        read(name)
            .filter(|it| missed.kinds == [ParameterKind::Control] && is_hotkey(it))
            .map(MatchedChain::from)
            .or_else(|| {
                let opening = read(&self.controls()?.unbuilt_menu_in(name)?)?;
                let rest = Some(Rest {
                    text: text.to_owned(),
                    verb: None,
                });
                Some(MatchedChain {
                    rest,
                    may_grow: true,
                    ..opening.into()
                })
            })
    }
}
