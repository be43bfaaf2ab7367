//! The best way to take some words as one command.

use std::sync::Arc;

use sayso_desktop::Control;
use sayso_dialogue::interpreting::Step;
use sayso_dialogue::sentence::Sentence;
use sayso_language::names::cost;
use sayso_language::template::Fit;
use sayso_language::{numbers, words};
use sayso_tools::action::Refusal;
use sayso_tools::resolve::Want;
use sayso_tools::tool::ParameterKind;
use serde_json::Value;

use super::grammar::Rule;
use super::slots::{Filled, SlotView, When};

/// Each word that is taken for politeness costs this, so that a name which holds it wins.
const SET_ASIDE: f32 = 0.002;
/// A name with no verb yields to a tool's own phrase, except in a dialog, where the buttons are the commands.
const NO_VERB: f32 = 0.3;
const NO_VERB_IN_DIALOG: f32 = -0.05;
/// While numbers are up, "seven" is the mark and not a button of that name, even in a dialog.
const OF_THE_MOMENT: f32 = -0.1;

/// The start of a command, which the next one may leave out: "click seven, then plus".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Verb {
    pub text: String,
    slots: usize,
}

#[derive(Clone, Debug)]
pub struct CommandMatch {
    pub steps: Vec<Step>,
    pub cost: f32,
    /// How many of the phrase's own words were said.
    pub literals: usize,
    /// The same with the words in its slots.
    pub words_used: usize,
    /// No longer phrase is waited for.
    pub is_ripe: bool,
    /// The kinds of its slots, in order.
    pub kinds: Vec<ParameterKind>,
    pub may_grow: bool,
    /// More is likely to come, as after the first word of a name.
    pub stops_short: bool,
    pub verb: Option<Verb>,
    pub miss: Option<Refusal>,
    /// It names a field that is not there, so its words must not be typed elsewhere as text.
    pub forbids_text: bool,
}

impl CommandMatch {
    pub fn has_free_text(&self) -> bool {
        self.kinds.iter().copied().any(ParameterKind::is_free)
    }

    pub fn ends_in_free_text(&self) -> bool {
        self.kinds.last().copied().is_some_and(ParameterKind::is_free)
    }
}

#[derive(Default)]
pub struct Readings {
    pub best: Option<CommandMatch>,
    /// A command whose name for something fits nothing.
    pub miss: Option<CommandMatch>,
    /// The words are the start of a phrase.
    pub is_begun: bool,
}

impl SlotView<'_> {
    /// Reads `sentence` by itself, and also as going on from `verb`.
    pub fn read_after(&self, sentence: &Sentence, verb: Option<&Verb>, when: When) -> Readings {
        let mut readings = self.read(sentence, when);
        let is_negated = self.resolver.wording.speech.negations.occurs_in(&sentence.words);
        // With no screen to go by, only a few words or a run of figures can pass for a name.
        let core = &sentence.words[sentence.core()];
        let may_be_name =
            |verb: &Verb| !is_negated && (core.len() <= 3 * verb.slots || numbers::leading(core).is_some());
        let Some(verb) = verb.filter(|verb| when == When::Now || may_be_name(verb)) else {
            return readings;
        };
        let text = format!("{} {}", verb.text, sentence.text);
        let carried = self.read(&Sentence::new(&text, &self.grammar.lexicon), when);
        let is_alike = |reading: &CommandMatch| reading.kinds.len() == verb.slots;
        // With a menu just opened, "then copy" means its item and not the hotkey.
        let is_better =
            |it: &CommandMatch| it.cost < cost::FORM || readings.best.as_ref().is_none_or(|own| it.cost < own.cost);
        readings.best = carried.best.filter(is_alike).filter(is_better).or(readings.best.take());
        readings.miss = readings.miss.or(carried.miss.filter(is_alike));
        readings
    }

    pub fn read(&self, sentence: &Sentence, when: When) -> Readings {
        let texts = sentence.texts();
        let words = sentence.to_match(&texts);
        let firsts = sentence
            .starts
            .iter()
            .flat_map(|start| words.reach(*start))
            .filter_map(|at| texts.get(at).copied());
        let (mut found, mut missed, mut begun) = (Vec::new(), Vec::new(), Vec::new());
        for rule in self.grammar.rules_from(firsts) {
            for fit in words
                .fits(&rule.pattern)
                .into_iter()
                .filter(|fit| fit.is_whole || fit.literals > 0)
            {
                match self.reading(rule, &fit, sentence, when) {
                    Some(reading) if !fit.is_whole => begun.extend(reading.miss.is_none().then_some((rule, reading))),
                    Some(reading) if reading.miss.is_some() => missed.push(reading),
                    reading => found.extend(reading),
                }
            }
        }
        // Of two equal readings the later wins, and a user's own tools come last.
        let best = found
            .into_iter()
            .rev()
            .min_by(|a, b| a.cost.total_cmp(&b.cost).then(b.literals.cmp(&a.literals)));
        let is_forbidden = |best: &CommandMatch| {
            best.ends_in_free_text() && missed.iter().any(|it| it.forbids_text && it.literals > best.literals)
        };
        let best = best.filter(|best| !is_forbidden(best)).map(|mut best| {
            let leads_elsewhere = |(rule, start): &(&Rule, CommandMatch)| {
                start.kinds.len() < rule.slots.len() || start.steps != best.steps
            };
            let is_rival = |(_, start): &&(&Rule, CommandMatch)| {
                start.cost <= best.cost + 5.0 * SET_ASIDE && start.words_used >= best.words_used
            };
            best.may_grow |= !best.is_ripe && begun.iter().filter(is_rival).any(leads_elsewhere);
            best
        });
        let is_begun = !begun.is_empty()
            || missed
                .iter()
                .any(|reading| reading.may_grow && !reading.has_free_text());
        Readings {
            best,
            miss: missed.into_iter().rev().max_by_key(|reading| reading.literals),
            is_begun,
        }
    }

    pub fn reading(&self, rule: &Rule, fit: &Fit, sentence: &Sentence, when: When) -> Option<CommandMatch> {
        let in_slots: usize = fit.slots.iter().map(|(_, span)| span.len()).sum();
        // While marks are up, "click next" is still the Next button, and not a bare "click" with a closing word.
        let leaves_words = fit.literals + in_slots < sentence.words.len();
        if rule.tool.only_while.is_some() && fit.slots.is_empty() && leaves_words && self.closing_is_a_name(sentence) {
            return None;
        }
        // A "please" ends a name or a phrase, though not free text.
        let is_closed = self
            .resolver
            .wording
            .speech
            .closings_after_text
            .at_end(&sentence.words)
            .is_some();
        let mut reading = CommandMatch {
            steps: vec![Step {
                tool: Arc::clone(&rule.tool),
                args: rule.preset.clone(),
                is_guess: false,
            }],
            cost: SET_ASIDE * (sentence.words.len() - fit.literals - in_slots) as f32
                + rule.tool.only_while.map_or(0.0, |_| OF_THE_MOMENT),
            literals: fit.literals,
            words_used: fit.literals + in_slots,
            is_ripe: is_closed
                || (rule.tool.eager && fit.slots.iter().any(|(_, span)| span.end == sentence.words.len())),
            kinds: Vec::new(),
            may_grow: false,
            stops_short: false,
            verb: None,
            miss: None,
            forbids_text: false,
        };
        let mut field = None;
        for (slot, span) in &fit.slots {
            let (kind, filled) = (rule.kind(slot), self.fill(rule, slot, sentence, span.clone(), when)?);
            if fit.literals == 0 {
                reading.cost += self.cost_with_no_verb(kind, &filled, sentence)?;
            }
            if kind == ParameterKind::Field && reading.has_free_text() && when == When::Now {
                reading.forbids_text = self.is_meant_as_field(sentence.written(span.clone()), &filled)?;
            }
            field = field.or(filled.control.filter(|_| kind == ParameterKind::Field));
            let with = |step: &Step, value: &Value| {
                let mut step = step.clone();
                step.args.insert((*slot).to_owned(), value.clone());
                step
            };
            reading.steps = reading
                .steps
                .iter()
                .flat_map(|step| filled.values.iter().map(move |value| with(step, value)))
                .collect();
            reading.cost += filled.cost;
            reading.kinds.push(kind);
            reading.may_grow = filled.may_grow && (kind.is_free() || !is_closed) && sentence.ends.contains(&span.end);
            reading.stops_short = filled.stops_short && span.end == sentence.words.len();
            reading.miss = reading.miss.or(filled.miss);
        }
        if let (Some(field), [step]) = (&field, &mut reading.steps[..]) {
            for (name, value) in step
                .args
                .iter_mut()
                .filter(|(name, _)| rule.kind(name) == ParameterKind::Text)
            {
                *value = self
                    .value_for(field, value.as_str()?, rule.preset.contains_key(name))?
                    .into();
            }
        }
        for step in &mut reading.steps {
            step.is_guess = when == When::Now && self.is_guess(rule, fit, sentence, field.as_ref(), &step.args);
            let position = |name: &String| rule.tool.parameters.get_index_of(name);
            let mut args: Vec<_> = std::mem::take(&mut step.args).into_iter().collect();
            args.sort_by_key(|(name, _)| position(name));
            step.args = args.into_iter().collect();
        }
        let has_verb =
            |first: &usize| *first > sentence.core().start && !matches!(reading.kinds[..], [only] if only.is_free());
        let first_slot = fit.slots.first().map(|(_, span)| span.start).filter(has_verb);
        reading.verb = first_slot.map(|first| Verb {
            text: words::join(&sentence.words[sentence.core().start..first]),
            slots: fit.slots.len(),
        });
        Some(reading)
    }

    fn closing_is_a_name(&self, sentence: &Sentence) -> bool {
        let closing = sentence.from(sentence.core().end);
        let cost = self
            .controls()
            .filter(|_| !closing.is_empty())
            .and_then(|it| it.search(closing, Want::Press).cost);
        cost.is_some_and(|cost| cost < cost::SOUND)
    }

    fn cost_with_no_verb(&self, kind: ParameterKind, filled: &Filled, sentence: &Sentence) -> Option<f32> {
        // "Oh" is a way to say 0, but not by itself.
        let is_named = |control: &Control| words::plain(&control.name) == words::plain(sentence.text);
        let is_mere_opening = sentence.core().is_empty() && !filled.control.as_ref().is_some_and(is_named);
        match kind {
            _ if filled.miss.is_some() || is_mere_opening => None,
            ParameterKind::Control | ParameterKind::Field | ParameterKind::Keys if !filled.stands_alone => None,
            ParameterKind::Control if self.screen.as_ref().is_ok_and(|it| it.window.is_dialog) => {
                Some(NO_VERB_IN_DIALOG)
            }
            ParameterKind::Control | ParameterKind::App => Some(NO_VERB),
            _ => Some(0.0),
        }
    }

    /// Whether the words after some text surely name a field, as "in the search box" does and "in the city" need not.
    /// `None` where they are more likely part of the text.
    fn is_meant_as_field(&self, said: &str, filled: &Filled) -> Option<bool> {
        let in_document = self
            .screen
            .as_ref()
            .is_ok_and(|it| it.focused().is_some_and(|it| it.editable && it.multiline));
        let has_role = self.resolver.names_a_role(said);
        let takes_text = filled
            .control
            .as_ref()
            .is_none_or(|control| control.showing && control.checked.is_none());
        let is_close = has_role || !in_document || filled.cost < cost::SYNONYM;
        (takes_text && is_close).then_some(has_role && !in_document)
    }

    /// `text` as `field` takes it, or `None` if the phrase was not meant for such a field, as in "check my email".
    fn value_for(&self, field: &Control, text: &str, is_preset: bool) -> Option<String> {
        let (speech, mut words) = (&self.resolver.wording.speech, words::plain(text));
        while let Some(length) = speech.closings.at_end(&words).filter(|length| *length < words.len()) {
            words.truncate(words.len() - length);
        }
        if field.checked.is_some() {
            return speech.booleans.get(&words).map(|_| words.join(" "));
        } else if is_preset {
            return (field.editable && speech.booleans.get(&words).is_none()).then(|| text.to_owned());
        } else if field.range.is_none() || text.parse::<f64>().is_ok() {
            return Some(text.to_owned());
        }
        let mut spans = (0..words.len()).flat_map(|start| {
            (start + 1..=words.len().min(start + 8))
                .rev()
                .map(move |end| start..end)
        });
        let figure = spans.find_map(|span| Some((numbers::parse(&words[span.clone()])?, &words[span.end..])));
        Some(figure.map_or_else(
            || text.to_owned(),
            |(figure, unit)| format!("{figure} {}", unit.join(" ")).trim_end().to_owned(),
        ))
    }
}
