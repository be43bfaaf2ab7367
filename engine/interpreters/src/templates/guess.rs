//! Whether a reading that would change a field's text is only a guess at what was meant, so that the gate asks first.

use sayso_desktop::Control;
use sayso_dialogue::sentence::Sentence;
use sayso_language::template::Fit;
use sayso_language::{numbers, words};
use sayso_tools::action::PrimitiveKind;
use sayso_tools::actions::field_for_typing;
use sayso_tools::tool::ParameterKind;
use serde_json::{Map, Value};

use super::grammar::Rule;
use super::slots::SlotView;

impl SlotView<'_> {
    /// `named` is the field that the words picked out, if they name one.
    pub fn is_guess(
        &self,
        rule: &Rule,
        fit: &Fit,
        sentence: &Sentence,
        named: Option<&Control>,
        args: &Map<String, Value>,
    ) -> bool {
        let replaces = rule.tool.kind == PrimitiveKind::ReplacesValue;
        if !replaces && rule.tool.kind != PrimitiveKind::AddsText {
            return false;
        }
        let Some(field) = named
            .cloned()
            .or_else(|| field_for_typing(self.screen.as_ref().ok()?).ok())
        else {
            return false;
        };
        let Some(held) = field
            .value
            .as_deref()
            .filter(|held| field.editable && !held.trim().is_empty())
        else {
            return false;
        };
        let text = args.iter().find(|(name, _)| rule.kind(name) == ParameterKind::Text);
        let text = text.and_then(|(_, text)| text.as_str()).unwrap_or_default();
        if self.has_vague_verb(fit, sentence) && numbers::leading(&words::plain(text)).is_none() {
            return true;
        }
        if self.opens_with_an_article(fit, sentence) {
            return true;
        }
        let name = fit
            .slots
            .iter()
            .find(|(slot, _)| rule.kind(slot) == ParameterKind::Field);
        let Some((_, name)) = name.filter(|_| replaces) else {
            return false;
        };
        let is_named = self
            .controls()
            .is_some_and(|it| it.is_plainly_named(sentence.written(name.clone()), &field));
        // "Wipe my phone" is not about the field called Phone.
        let is_a_belonging = text.is_empty() && sentence.words[..name.end].iter().any(|word| word.text == "my");
        !is_named || is_a_belonging || (!text.is_empty() && is_of_another_kind(text, held))
    }

    /// What was taken for the verb is then more likely a noun, as in "my input mode" or "the type size".
    fn opens_with_an_article(&self, fit: &Fit, sentence: &Sentence) -> bool {
        let first_slot = fit.slots.first().map_or(0, |(_, span)| span.start);
        let before = &sentence.words[..first_slot];
        let articles = &self.resolver.wording.names.articles;
        let start = sentence.core().start.min(before.len());
        articles.occurs_in(&before[start.saturating_sub(1)..before.len().min(start + 1)]) && start < first_slot
    }

    /// Whether nothing but such a verb comes before the first slot.
    fn has_vague_verb(&self, fit: &Fit, sentence: &Sentence) -> bool {
        let wording = &self.resolver.wording;
        let first_slot = fit.slots.first().map_or(0, |(_, span)| span.start);
        let Some([verb, rest @ ..]) = sentence.words.get(sentence.core().start..first_slot) else {
            return false;
        };
        wording.speech.vague_verbs.has(&verb.text) && wording.names.articles.trim_start(rest).is_empty()
    }
}

/// Whether `text` is plainly no figure or address though the field holds one, as in "set my phone to silent".
fn is_of_another_kind(text: &str, held: &str) -> bool {
    let said = words::plain(text);
    let has_figure =
        text.contains(char::is_numeric) || (0..said.len()).any(|at| numbers::leading(&said[at..]).is_some());
    let has_address = text.contains('@') || said.iter().any(|word| word == "at");
    let holds_figure = held.contains(char::is_numeric) && !held.contains(char::is_alphabetic);
    let holds_address = held.contains('@') && !held.contains(' ');
    (holds_figure && !has_figure) || (holds_address && !has_address)
}
