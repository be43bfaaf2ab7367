//! Finds the sentences of a pattern that sound most like what was heard, wherever the recogniser put the spaces.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};

use super::Pattern;
use crate::sounds::{self, Phone, gap, swap};
use crate::{numbers, words};

/// Commands are short; of a longer utterance only the start is compared.
const PHONES_COMPARED: usize = 56;
/// How many half-built sentences are kept.
const BEAM: usize = 5;
/// A sentence is given up once it has cost more than the allowance, plus so much for each of its sounds.
const ALLOWANCE: f32 = 1.3;
const ALLOWANCE_BETWEEN_WORDS: f32 = 0.8;
const PER_PHONE: f32 = 0.3;
const LIMIT: f32 = 4.0;
/// How many sounds the heard words may run ahead of a sentence.
const DRIFT: usize = 6;
/// What each heard sound that a sentence explains is worth, when ranking half-built ones.
const PROGRESS: f32 = 0.45;

#[derive(Clone, Debug)]
pub struct VocabularyEntry {
    pub text: String,
    phones: OnceCell<Vec<Phone>>,
}

impl VocabularyEntry {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            phones: OnceCell::new(),
        }
    }

    /// Each text once, in plain words, and again with its figures spelt out.
    pub fn all(texts: impl IntoIterator<Item = String>) -> Vec<Self> {
        let spelt = |text: String| {
            [
                text.contains(char::is_numeric).then(|| numbers::in_words(&text)),
                Some(text),
            ]
        };
        let ways = texts.into_iter().flat_map(spelt).flatten();
        let texts: BTreeSet<String> = ways.map(|text| words::plain(&text).join(" ")).collect();
        texts.into_iter().map(Self::new).collect()
    }

    fn phones(&self) -> &[Phone] {
        self.phones.get_or_init(|| sounds::pronounce(&self.text))
    }
}

/// What a slot may hold.
pub enum SlotVocabulary<'a> {
    /// The rest of the words, as they were heard.
    Anything,
    /// Any number of `before`, one of `names`, and perhaps one of `after`.
    Names {
        before: &'a [VocabularyEntry],
        names: &'a [VocabularyEntry],
        after: &'a [VocabularyEntry],
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub text: String,
    /// The heard word from which the rest follows `text` unchanged, if it does.
    pub rest_from: Option<usize>,
    pub distance: f32,
    /// How many heard sounds `text` stands for.
    pub phones: usize,
}

/// The start of a sentence, with the cost of hearing it as each start of the utterance.
#[derive(Clone)]
struct PartialWording {
    text: String,
    length: usize,
    costs: Vec<f32>,
    /// Lower is better.
    promise: f32,
}

impl PartialWording {
    fn new(text: String, length: usize, costs: Vec<f32>) -> Self {
        let promise = costs
            .iter()
            .enumerate()
            .map(|(index, cost)| cost - PROGRESS * index as f32)
            .fold(f32::MAX, f32::min);
        Self {
            text,
            length,
            costs,
            promise,
        }
    }

    fn cost_at(&self, phones: usize) -> f32 {
        self.costs.get(phones).copied().unwrap_or(f32::INFINITY)
    }
}

pub struct PhoneticSearch {
    phones: Vec<Phone>,
    gaps: Vec<f32>,
    /// The sound at which each word starts.
    starts: Vec<usize>,
    is_whole: bool,
    /// Heard words that any pattern lets in, such as articles.
    extras: Vec<VocabularyEntry>,
    /// Many patterns start with the same words.
    known: RefCell<HashMap<(String, String), Vec<PartialWording>>>,
}

impl PhoneticSearch {
    pub fn new(words: &[&str], is_extra: impl Fn(&str) -> bool) -> Self {
        let (mut phones, mut starts, mut extras) = (Vec::new(), Vec::new(), Vec::<VocabularyEntry>::new());
        for word in words {
            if phones.len() > PHONES_COMPARED {
                break;
            }
            starts.push(phones.len());
            phones.extend(sounds::pronounce(word));
            if is_extra(word) && extras.iter().all(|extra| extra.text != *word) {
                extras.push(VocabularyEntry::new(*word));
            }
        }
        let gaps = phones.iter().copied().map(gap).collect();
        Self {
            is_whole: starts.len() == words.len(),
            phones,
            gaps,
            starts,
            extras,
            known: RefCell::default(),
        }
    }

    pub fn guesses<'a>(&self, pattern: &Pattern, vocabulary: &impl Fn(&str) -> SlotVocabulary<'a>) -> Vec<Guess> {
        let costs = (0..=self.gaps.len().min(DRIFT))
            .map(|count| self.gaps[..count].iter().sum())
            .collect();
        let mut guesses = Vec::new();
        let drafts = self.walk(
            pattern,
            vec![PartialWording::new(String::new(), 0, costs)],
            vocabulary,
            &mut guesses,
        );
        let phones = self.phones.len();
        let whole = |draft: PartialWording| Guess {
            distance: draft.cost_at(phones),
            text: draft.text,
            rest_from: None,
            phones,
        };
        guesses.extend(drafts.into_iter().filter(|_| self.is_whole).map(whole));
        guesses.retain(|guess| guess.distance <= LIMIT);
        guesses
    }

    fn walk<'a>(
        &self,
        pattern: &Pattern,
        drafts: Vec<PartialWording>,
        vocabulary: &impl Fn(&str) -> SlotVocabulary<'a>,
        guesses: &mut Vec<Guess>,
    ) -> Vec<PartialWording> {
        if drafts.is_empty() {
            return drafts;
        }
        match pattern {
            Pattern::List(_) => Vec::new(),
            Pattern::Sequence(parts) => parts
                .iter()
                .fold(drafts, |drafts, part| self.walk(part, drafts, vocabulary, guesses)),
            Pattern::Either(parts) => best(
                parts
                    .iter()
                    .flat_map(|part| self.walk(part, drafts.clone(), vocabulary, guesses))
                    .collect(),
            ),
            Pattern::Word(word) => {
                let (mut known, mut longer) = (self.known.borrow_mut(), Vec::new());
                for draft in drafts {
                    let key = (draft.text.clone(), word.clone());
                    let extend =
                        || self.one_of(&self.perhaps(vec![draft], &self.extras), &[VocabularyEntry::new(word)]);
                    longer.extend_from_slice(known.entry(key).or_insert_with(extend));
                }
                best(longer)
            }
            Pattern::Slot(name) => match vocabulary(name) {
                SlotVocabulary::Names { before, names, after } => {
                    // Ranked together, the drafts that are further on would crowd out a name by itself.
                    let alone = self.perhaps(drafts, &self.extras);
                    let led = self.some_of(&alone, before);
                    best(
                        [alone, led]
                            .iter()
                            .flat_map(|it| self.perhaps(self.one_of(it, names), after))
                            .collect(),
                    )
                }
                SlotVocabulary::Anything => {
                    for draft in drafts.iter().filter(|draft| draft.length > 0) {
                        let at = |(word, &phones): (usize, &usize)| Guess {
                            text: draft.text.clone(),
                            rest_from: Some(word),
                            distance: draft.cost_at(phones),
                            phones,
                        };
                        let all = self.starts.iter().enumerate().skip(1).map(at);
                        guesses.extend(all.min_by(|a, b| a.distance.total_cmp(&b.distance)));
                    }
                    Vec::new()
                }
            },
        }
    }

    fn one_of(&self, drafts: &[PartialWording], options: &[VocabularyEntry]) -> Vec<PartialWording> {
        best(
            drafts
                .iter()
                .flat_map(|draft| options.iter().filter_map(|option| self.extend(draft, option)))
                .collect(),
        )
    }

    /// Adds the drafts that one of `options` improves.
    fn perhaps(&self, mut drafts: Vec<PartialWording>, options: &[VocabularyEntry]) -> Vec<PartialWording> {
        for index in 0..drafts.len() {
            let longer = options.iter().filter_map(|option| self.extend(&drafts[index], option));
            let better: Vec<PartialWording> = longer.filter(|longer| longer.promise < drafts[index].promise).collect();
            drafts.extend(better);
        }
        best(drafts)
    }

    /// Each draft with one or more of `options`, for as long as they improve it.
    fn some_of(&self, drafts: &[PartialWording], options: &[VocabularyEntry]) -> Vec<PartialWording> {
        let longer = |draft: &PartialWording| {
            let best = self.one_of(std::slice::from_ref(draft), options).into_iter().next();
            best.filter(|longer| longer.promise < draft.promise)
        };
        drafts
            .iter()
            .flat_map(|draft| std::iter::successors(longer(draft), longer))
            .collect()
    }

    fn extend(&self, draft: &PartialWording, word: &VocabularyEntry) -> Option<PartialWording> {
        let (mut costs, mut length, mut least) = (draft.costs.clone(), draft.length, 0.0);
        for &said in word.phones().first().map(|_| word.phones())? {
            let (missed, mut diagonal) = (gap(said), costs[0]);
            costs.resize((costs.len() + 1).min(self.phones.len() + 1), f32::INFINITY);
            costs[0] += missed;
            least = costs[0];
            for (index, &heard) in self.phones[..costs.len() - 1].iter().enumerate() {
                let cost = (diagonal + swap(said, heard))
                    .min(costs[index] + self.gaps[index])
                    .min(costs[index + 1] + missed);
                diagonal = std::mem::replace(&mut costs[index + 1], cost);
                least = least.min(cost);
            }
            length += 1;
            if least > LIMIT.min(ALLOWANCE + PER_PHONE * length as f32) {
                return None;
            }
        }
        let space = if draft.text.is_empty() { "" } else { " " };
        let is_near = least <= ALLOWANCE_BETWEEN_WORDS + PER_PHONE * length as f32;
        is_near.then(|| PartialWording::new(format!("{}{space}{}", draft.text, word.text), length, costs))
    }
}

fn best(mut drafts: Vec<PartialWording>) -> Vec<PartialWording> {
    drafts.sort_by(|a, b| a.promise.total_cmp(&b.promise).then_with(|| a.text.cmp(&b.text)));
    drafts.dedup_by(|a, b| a.text == b.text);
    drafts.truncate(BEAM);
    drafts
}
