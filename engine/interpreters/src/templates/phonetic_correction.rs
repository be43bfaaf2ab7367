//! For words that fit no phrase: the commands that sound most like them. The recogniser would never write a rare name, so
//! only this finds one, and it is all there is for a transcript that has no sound.

use sayso_dialogue::sentence::Sentence;
use sayso_language::names::cost;
use sayso_language::template::{Guess, Pattern, PhoneticSearch};
use sayso_language::{numbers, sounds, words};
use sayso_tools::tool::ParameterKind;

use super::reading::CommandMatch;
use super::slots::{CONTROL, SlotView, When};
use super::vocabularies::Vocabularies;

/// By the transcript alone: the distance allowed, in all and for each sound, and the lead needed over a rival.
const NEAR: f32 = 0.75;
const NEAR_PER_PHONE: f32 = 0.1;
const LEAD: f32 = 0.3;
/// The distance for each sound within which a command is a candidate.
const PLAUSIBLE_PER_PHONE: f32 = 0.36;
/// A corrected command may be the start of another, unless it has this many sounds, and they are this near or end as heard.
const SURE_PHONES: usize = 8;
const SURE_PER_PHONE: f32 = 0.08;
const CANDIDATES: usize = 5;
const GUESSES_READ: usize = 24;

pub struct SoundAlike {
    /// The whole sentence.
    pub text: String,
    pub guess: Guess,
    pub reading: CommandMatch,
}

/// Whether and how long to wait for more, where `wording` is taken in place of what was `heard`: `may_grow` and `stops_short`.
pub fn may_be_a_start(heard: &Sentence, wording: &str) -> (bool, bool) {
    let (said, phones) = (words::plain(wording), sounds::pronounce_all(&heard.words));
    let ends_as_heard = said.last() == heard.words.last().map(|word| &word.text);
    let limit = SURE_PER_PHONE * phones.len() as f32;
    let is_near = || sounds::distance(&sounds::pronounce_all(&said), &phones, limit).is_some();
    let is_sure = phones.len() >= SURE_PHONES && (ends_as_heard || is_near());
    // A word or two that fit nothing are as likely the misheard start of a command as a whole one.
    (!is_sure, !is_sure && heard.words.len() <= 2)
}

pub struct PhoneticCorrector<'a> {
    view: &'a SlotView<'a>,
    pub vocabularies: Vocabularies<'a>,
}

impl<'a> PhoneticCorrector<'a> {
    pub fn new(view: &'a SlotView<'a>) -> Self {
        Self {
            view,
            vocabularies: Vocabularies::new(view),
        }
    }

    /// The nearest command, if it is very near and has no close rival.
    pub fn correct(&self, sentence: &Sentence, when: When) -> Option<CommandMatch> {
        let mut candidates = self.candidates(sentence, when).into_iter();
        let SoundAlike { text, guess, reading } = candidates.next()?;
        // A verb alone is too little to go by: "right now" is not "write now".
        let is_near = guess.distance <= NEAR.min(NEAR_PER_PHONE * guess.phones as f32) && !reading.has_free_text();
        // Phonetic correction and synonyms do not stack: "start" must not become "star", and then the × button.
        let is_named = reading.cost < cost::SIGN + CONTROL || reading.kinds == [ParameterKind::Keys];
        let leads = candidates
            .next()
            .is_none_or(|rival| rival.guess.distance >= guess.distance + LEAD);
        let (may_grow, stops_short) = may_be_a_start(sentence, &text);
        (is_near && (guess.distance <= LEAD || is_named) && leads).then(|| CommandMatch {
            may_grow: reading.may_grow || may_grow,
            stops_short: reading.stops_short || stops_short,
            ..reading
        })
    }

    /// The nearest few commands, each different, nearest first.
    pub fn candidates(&self, sentence: &Sentence, when: When) -> Vec<SoundAlike> {
        let (view, core) = (self.view, sentence.core());
        let heard = &sentence.texts()[core.clone()];
        let hearing = PhoneticSearch::new(heard, |word| view.resolver.wording.names.articles.has(word));
        let mut guesses: Vec<Guess> = self
            .vocabularies
            .rules()
            .filter(|(_, rule)| !core.is_empty() && rule.pattern.always_has(&|leaf| matches!(leaf, Pattern::Word(_))))
            .flat_map(|(number, rule)| hearing.guesses(&rule.pattern, &|slot| self.vocabularies.of(number, slot, when)))
            .filter(|guess| per_phone(guess) <= PLAUSIBLE_PER_PHONE)
            .collect();
        guesses.sort_by(|a, b| per_phone(a).total_cmp(&per_phone(b)).then_with(|| a.text.cmp(&b.text)));
        guesses.dedup();

        let mut candidates: Vec<SoundAlike> = Vec::new();
        for guess in guesses.into_iter().take(GUESSES_READ) {
            let text = match guess.rest_from {
                Some(from) => format!("{} {}", guess.text, sentence.written(core.start + from..core.end)),
                None => guess.text.clone(),
            };
            if candidates.len() == CANDIDATES || !self.keeps_sense(heard, &words::plain(&text), false) {
                continue;
            }
            let whole = sentence.text.replacen(sentence.written(core.clone()), &text, 1);
            let reading = view.read(&Sentence::new(&whole, &view.grammar.lexicon), when).best;
            if let Some(reading) = reading.filter(|new| candidates.iter().all(|known| known.reading.steps != new.steps))
            {
                candidates.push(SoundAlike {
                    text: whole,
                    guess,
                    reading,
                });
            }
        }
        candidates
    }

    /// However near it sounds, a corrected sentence keeps the numbers, and is neither a question turned into an order nor
    /// an unfinished command with an ending made up. Where the sound bears it out, a question word may be a misheard verb.
    pub fn keeps_sense(&self, heard: &[&str], corrected: &[String], is_borne_out: bool) -> bool {
        let resolver = self.view.resolver;
        let heard: Vec<String> = numbers::in_digits(heard);
        let corrected = numbers::in_digits(corrected);
        let figures = |words: &[String]| {
            words
                .iter()
                .filter(|word| numbers::is_numeral(word))
                .flat_map(|word| word.chars())
                .collect::<Vec<_>>()
        };
        let (said, kept) = (figures(&heard), figures(&corrected));
        let mut rest = kept.iter();
        let keeps_numbers = kept.is_empty() || said.iter().all(|figure| rest.any(|other| other == figure));
        let is_question = |words: &[String]| resolver.wording.speech.questions.at_start(words).is_some();
        keeps_numbers
            && !corrected.starts_with(&heard)
            && (!is_question(&heard) || is_question(&corrected) || (is_borne_out && heard.len() == corrected.len()))
            && !resolver.thesaurus.are_opposite(&heard, &corrected)
    }
}

fn per_phone(guess: &Guess) -> f32 {
    guess.distance / guess.phones.max(1) as f32
}
