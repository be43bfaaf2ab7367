//! For words that fit no phrase: the command that sounds most like them, if it is near and has no close rival.

use std::cell::OnceCell;

use sayso_dialogue::sentence::Sentence;
use sayso_language::names::cost;
use sayso_language::template::{Guess, Pattern, PhoneticSearch, SlotVocabulary, VocabularyEntry};
use sayso_language::{numbers, sounds, words};
use sayso_pipeline::frames::Calibration;
use sayso_tools::resolve::Want;
use sayso_tools::tool::ParameterKind;

use super::grammar::Rule;
use super::reading::CommandMatch;
use super::rescoring::{RescoredWording, Rescorer};
use super::slots::{CONTROL, SlotView, When};

/// By the transcript alone: the distance allowed, in all and for each sound, and the lead needed over a rival.
const NEAR: f32 = 0.75;
const NEAR_PER_PHONE: f32 = 0.1;
const LEAD: f32 = 0.3;
/// The distance for each sound within which a command is worth testing against the audio.
const PLAUSIBLE_PER_PHONE: f32 = 0.36;
/// The same for a verb before words that stay as they are, where one slip is a large share of few sounds.
const PLAUSIBLE_VERB_PER_PHONE: f32 = 0.6;
/// The phonetic distance of an ordinary mishearing. A candidate that is further needs more support from the audio.
const ONE_SLIP: f32 = 1.5;
/// A corrected command may be the start of another, unless it has this many sounds, and they are this near or end as heard.
const SURE_PHONES: usize = 8;
const SURE_PER_PHONE: f32 = 0.08;
/// A shorter word is in too many names to point to one.
const TELLING_LETTERS: usize = 4;
/// The most stray words that may have been an opening, and how near to one they must sound.
const LONGEST_OPENING: usize = 4;
const OPENING_PER_PHONE: f32 = 0.25;
const CANDIDATES: usize = 5;
const GUESSES_READ: usize = 24;

struct CandidateWording {
    /// What it puts in the place of `heard`.
    text: String,
    guess: Guess,
    reading: CommandMatch,
}

impl CandidateWording {
    fn rewording(&self, calibration: &Calibration) -> RescoredWording<'_> {
        let is_by_verb = self.reading.has_free_text() || per_phone(&self.guess) > PLAUSIBLE_PER_PHONE;
        let within = if is_by_verb {
            calibration.verb_within
        } else {
            calibration.command_within
        };
        let strain = calibration.strain * (self.guess.distance - ONE_SLIP).max(0.0);
        RescoredWording {
            text: &self.text,
            distance: self.guess.distance,
            within: within - strain,
        }
    }

    fn into_reading(self, sentence: &Sentence) -> CommandMatch {
        let ends_as_heard = || words::plain(&self.text).last() == sentence.words.last().map(|word| &word.text);
        let is_sure = self.guess.phones >= SURE_PHONES && (per_phone(&self.guess) <= SURE_PER_PHONE || ends_as_heard());
        // A word or two that fit nothing are as likely the misheard start of a command as a whole one.
        let stops_short = self.reading.stops_short || (!is_sure && sentence.words.len() <= 2);
        CommandMatch {
            may_grow: self.reading.may_grow || !is_sure,
            stops_short,
            ..self.reading
        }
    }
}

#[derive(Default)]
struct Vocabularies {
    apps: OnceCell<Vec<VocabularyEntry>>,
    controls: OnceCell<[Vec<VocabularyEntry>; 3]>,
    fields: OnceCell<Vec<VocabularyEntry>>,
    keys: OnceCell<[Vec<VocabularyEntry>; 3]>,
    numbers: OnceCell<Vec<VocabularyEntry>>,
}

pub struct PhoneticCorrector<'a> {
    view: &'a SlotView<'a>,
    recording: Option<Rescorer<'a>>,
    vocabularies: Vocabularies,
}

impl<'a> PhoneticCorrector<'a> {
    pub fn new(view: &'a SlotView<'a>, recording: Option<Rescorer<'a>>) -> Self {
        Self {
            view,
            recording,
            vocabularies: Vocabularies::default(),
        }
    }

    pub fn correct(&self, sentence: &Sentence, when: When) -> Option<CommandMatch> {
        let core = Some(sentence.core()).filter(|core| !core.is_empty())?;
        let mut candidates = self.candidates(sentence, when);
        let (first, second) = (candidates.first()?, candidates.get(1));
        let Guess { distance, phones, .. } = first.guess;
        // A verb alone is too little to go by: "right now" is not "write now".
        let is_near = distance <= NEAR.min(NEAR_PER_PHONE * phones as f32) && !first.reading.has_free_text();
        // Phonetic correction and synonyms do not stack: "start" must not become "star", and then the × button.
        let is_named = first.reading.cost < cost::SIGN + CONTROL || first.reading.kinds == [ParameterKind::Keys];
        let is_near = is_near && (distance <= LEAD || is_named);
        if is_near && second.is_none_or(|rival| rival.guess.distance >= distance + LEAD) {
            return Some(candidates.swap_remove(0).into_reading(sentence));
        }
        let heard = sentence.written(core);
        let recording = self.recording?;
        let rewordings: Vec<_> = candidates
            .iter()
            .map(|it| it.rewording(recording.calibration()))
            .collect();
        let winner = recording.pick(heard, &rewordings)?;
        Some(candidates.swap_remove(winner).into_reading(sentence))
    }

    /// The nearest few commands, each different, nearest first.
    fn candidates(&self, sentence: &Sentence, when: When) -> Vec<CandidateWording> {
        let (view, core) = (self.view, sentence.core());
        let heard: Vec<&str> = sentence.words[core.clone()]
            .iter()
            .map(|word| word.text.as_str())
            .collect();
        let hearing = PhoneticSearch::new(&heard, |word| view.resolver.wording.names.articles.has(word));
        let has_verb = |rule: &&Rule| rule.pattern.always_has(&|leaf| matches!(leaf, Pattern::Word(_)));
        let mut guesses: Vec<Guess> = view
            .grammar
            .rules
            .iter()
            .filter(has_verb)
            .filter(|rule| view.grammar.applies(rule))
            .flat_map(|rule| self.guesses(rule, &hearing, when))
            .chain(self.by_shared_word(sentence, &heard, when).into_iter().flatten())
            .chain(self.by_opening(sentence, &heard, when).into_iter().flatten())
            .collect();
        let limit = |guess: &Guess| {
            guess
                .rest_from
                .map_or(PLAUSIBLE_PER_PHONE, |_| PLAUSIBLE_VERB_PER_PHONE)
        };
        guesses.retain(|guess| per_phone(guess) <= limit(guess));
        guesses.sort_by(|a, b| per_phone(a).total_cmp(&per_phone(b)).then_with(|| a.text.cmp(&b.text)));
        guesses.dedup();

        let mut candidates: Vec<CandidateWording> = Vec::new();
        for guess in guesses.into_iter().take(GUESSES_READ) {
            let text = match guess.rest_from {
                Some(from) => format!("{} {}", guess.text, sentence.written(core.start + from..core.end)),
                None => guess.text.clone(),
            };
            if candidates.len() == CANDIDATES || !self.keeps_sense(&heard, &words::plain(&text)) {
                continue;
            }
            let whole = sentence.text.replacen(sentence.written(core.clone()), &text, 1);
            let reading = view.read(&Sentence::new(&whole, &view.grammar.lexicon), when).best;
            if let Some(reading) = reading.filter(|new| candidates.iter().all(|known| known.reading.steps != new.steps))
            {
                candidates.push(CandidateWording { text, guess, reading });
            }
        }
        candidates
    }

    /// For a clear verb and a name that fits nothing: that verb with each control that has one of the name's words.
    /// The search by sound goes from left to right, and gives up on a name whose start was garbled.
    fn by_shared_word(&self, sentence: &Sentence, heard: &[&str], when: When) -> Option<Vec<Guess>> {
        let missed = self
            .view
            .read(sentence, when)
            .miss
            .filter(|it| it.kinds == [ParameterKind::Control])?;
        let (verb, phones) = (missed.verb?.text, sounds::pronounce_all(heard));
        let name = heard.get(verb.split(' ').count()..)?;
        // A name that was heard whole explains none of the stray words.
        let shares = |way: &&VocabularyEntry| {
            way.text
                .split(' ')
                .any(|it| it.len() >= TELLING_LETTERS && name.contains(&it))
                && !way.text.split(' ').all(|it| name.contains(&it))
        };
        let guess = |way: &VocabularyEntry| {
            let text = format!("{verb} {}", way.text);
            let limit = PLAUSIBLE_PER_PHONE * phones.len() as f32;
            let distance = sounds::distance(&sounds::pronounce_all(&words::plain(&text)), &phones, limit)?;
            Some(Guess {
                text,
                rest_from: None,
                distance,
                phones: phones.len(),
            })
        };
        Some(self.controls()[1].iter().filter(shares).filter_map(guess).collect())
    }

    /// For a clear command after a few stray words: each opening that those may have been, as "I want to".
    fn by_opening(&self, sentence: &Sentence, heard: &[&str], when: When) -> Option<Vec<Guess>> {
        let view = self.view;
        let starts_command = |at: &usize| {
            view.grammar.lexicon.starts_a_phrase(heard[*at]) && {
                let rest = Sentence::new(sentence.from(sentence.core().start + at), &view.grammar.lexicon);
                view.read(&rest, when)
                    .best
                    .is_some_and(|it| it.literals > 0 && !it.has_free_text())
            }
        };
        let at = (1..heard.len().min(LONGEST_OPENING + 1)).find(starts_command)?;
        let phones = sounds::pronounce_all(&heard[..at]);
        let guess = |text: String| {
            let limit = OPENING_PER_PHONE * phones.len() as f32;
            let distance = sounds::distance(&sounds::pronounce_all(&words::plain(&text)), &phones, limit)?;
            Some(Guess {
                text,
                rest_from: Some(at),
                distance,
                phones: phones.len(),
            })
        };
        Some(
            view.resolver
                .wording
                .speech
                .openings
                .phrases()
                .filter_map(guess)
                .collect(),
        )
    }

    /// What may come before the name of a control, the names, and what may follow one.
    fn controls(&self) -> &[Vec<VocabularyEntry>; 3] {
        self.vocabularies.controls.get_or_init(|| {
            let (controls, known) = (self.view.controls(), &self.view.resolver.wording.controls);
            [
                sayable(
                    controls
                        .into_iter()
                        .flat_map(|controls| controls.ways_to_run())
                        .chain(known.called.phrases()),
                ),
                self.on_screen(Want::Press),
                sayable(known.roles.iter().flat_map(|role| role.say.phrases())),
            ]
        })
    }

    fn on_screen(&self, want: Want) -> Vec<VocabularyEntry> {
        sayable(
            self.view
                .controls()
                .into_iter()
                .flat_map(|controls| controls.ways_to_call(want)),
        )
    }

    /// However near it sounds, a corrected sentence keeps the numbers, and is neither a question turned into an order nor
    /// an unfinished command with an ending made up.
    fn keeps_sense(&self, heard: &[&str], corrected: &[String]) -> bool {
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
            && (!is_question(&heard) || is_question(&corrected))
            && !resolver.thesaurus.are_opposite(&heard, &corrected)
    }

    fn guesses(&self, rule: &Rule, hearing: &PhoneticSearch, when: When) -> Vec<Guess> {
        let (view, known) = (self.view, &self.vocabularies);
        let wording = &view.resolver.wording;
        let choices = OnceCell::new();
        let names = |names| SlotVocabulary::Names {
            before: &[],
            names,
            after: &[],
        };
        hearing.guesses(&rule.pattern, &|slot| match rule.kind(slot) {
            ParameterKind::Text | ParameterKind::Command | ParameterKind::Url => SlotVocabulary::Anything,
            ParameterKind::Control | ParameterKind::Field if when == When::Later => SlotVocabulary::Anything,
            ParameterKind::App => names(
                known
                    .apps
                    .get_or_init(|| sayable(view.apps().iter().flat_map(|apps| view.resolver.ways_to_call(apps)))),
            ),
            ParameterKind::Control => SlotVocabulary::Names {
                before: &self.controls()[0],
                names: &self.controls()[1],
                after: &self.controls()[2],
            },
            ParameterKind::Field => SlotVocabulary::Names {
                before: &[],
                names: known.fields.get_or_init(|| self.on_screen(Want::Field)),
                after: &self.controls()[2],
            },
            ParameterKind::Keys => {
                let [before, names, after] = known.keys.get_or_init(|| {
                    let letters = ('a'..='z').map(String::from);
                    let before = wording.keys.modifiers.phrases().chain(wording.speech.and.phrases());
                    let names = wording.keys.names.phrases().chain(letters);
                    [sayable(before), sayable(names), sayable(wording.keys.called.phrases())]
                });
                SlotVocabulary::Names { before, names, after }
            }
            ParameterKind::Number => names(
                known
                    .numbers
                    .get_or_init(|| sayable((0..=100).map(|it| it.to_string()))),
            ),
            ParameterKind::Boolean | ParameterKind::Choice => names(choices.get_or_init(|| {
                let choices = rule.slots.iter().flat_map(|slot| &rule.tool.parameters[slot].choices);
                let ways = choices.flat_map(|(value, others)| others.iter().chain([value]).cloned());
                sayable(ways.chain(wording.speech.booleans.phrases()))
            })),
        })
    }
}

fn per_phone(guess: &Guess) -> f32 {
    guess.distance / guess.phones.max(1) as f32
}

fn sayable(texts: impl Iterator<Item = String>) -> Vec<VocabularyEntry> {
    let mut texts: Vec<String> = texts.map(|text| words::plain(&text).join(" ")).collect();
    texts.sort_unstable();
    texts.dedup();
    texts.into_iter().map(VocabularyEntry::new).collect()
}
