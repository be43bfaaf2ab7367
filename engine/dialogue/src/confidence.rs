//! One calibrated confidence for whatever may have been said: a command, a mark or an answer.
//!
//! Each wording's clues give it odds, the odds of wordings that mean the same are summed, and the transcript is always a
//! rival: as what it means or, if it means nothing, as "none of these".

use std::cell::LazyCell;

use sayso_language::sounds;
use sayso_language::template::WordGraph;
use sayso_language::words;
use sayso_pipeline::frames::{Acoustics, Clue, Request};
use sayso_tools::tool::Risk;
use serde_json::json;

use crate::sentence::QUOTES;

/// Less than this is let pass.
pub const WORTH_ASKING: f32 = 0.3;
/// A rival with this much is offered too.
pub const WORTH_OFFERING: f32 = 0.15;
/// A wording that lacks more of the transcript's sounds than this, and than a quarter of them, leaves words unexplained.
const MOST_LEFT_OUT: usize = 3;
const FURTHEST: f32 = 8.0;

/// The confidence that it takes to act without asking.
pub fn enough_for(risk: Risk) -> f32 {
    match risk {
        Risk::Read => 0.5,
        // The gate names an irreversible action before it is done.
        Risk::Reversible | Risk::Irreversible => 0.8,
    }
}

pub type Clues = Vec<(Clue, f32)>;

pub struct Weighed<T> {
    pub meaning: T,
    /// The likeliest words for it.
    pub wording: String,
    pub confidence: f32,
}

struct Contender<T> {
    /// Equal for those that mean the same.
    key: String,
    meaning: T,
    wording: String,
    clues: Clues,
}

/// Collects what one utterance may have meant.
pub struct Contest<'a, T> {
    acoustics: &'a dyn Acoustics,
    /// The part of the transcript that is in question.
    heard: &'a str,
    /// The sound fits nothing well, the transcript included.
    is_garbled: bool,
    /// The transcript is itself a contender.
    has_meaning: bool,
    is_mic_open: bool,
    for_nothing: Clues,
    contenders: Vec<Contender<T>>,
}

impl<'a, T> Contest<'a, T> {
    /// `None` if the request has no sound. With `is_mic_open`, a question or the marks let in any talk.
    pub fn new(request: &'a Request, heard: &'a str, is_mic_open: bool) -> Option<Self> {
        Some(Self {
            acoustics: request.acoustics.as_deref()?,
            heard,
            is_garbled: false,
            has_meaning: false,
            is_mic_open,
            for_nothing: vec![
                (Clue::Nothing, 1.0),
                (Clue::Overheard, f32::from(is_mic_open && !request.woke)),
            ],
            contenders: Vec::new(),
        })
    }

    pub fn add(&mut self, key: String, meaning: T, wording: &str, clues: Clues) {
        if self.is_garbled {
            return;
        }
        self.has_meaning |= clues.iter().any(|(clue, _)| *clue == Clue::AsHeard);
        self.contenders.push(Contender {
            key,
            meaning,
            wording: wording.to_owned(),
            clues,
        });
    }

    /// The transcript is the start of a command.
    pub fn note_begun(&mut self) {
        self.for_nothing.push((Clue::Begun, 1.0));
    }

    /// The sentences of `graph` that fit the sound, without `before`, each with its clues. Add the transcript's own meaning first.
    pub fn decode(&mut self, graph: &WordGraph, before: &str) -> Vec<(String, Clues)> {
        let (calibration, has_meaning) = (self.acoustics.calibration(), self.has_meaning);
        let heard = words::plain(self.heard);
        // One word has no others to vouch for it, and what a context expects may win from far behind.
        let beam = if has_meaning && heard.len() > 1 && !self.is_mic_open {
            calibration.rival_beam
        } else {
            calibration.command_beam
        };
        let decoding = self.acoustics.decode(graph, beam);
        self.for_nothing.push((Clue::Doubt, -decoding.transcript));
        // Clear speech needs no dictionary.
        let phones = LazyCell::new(|| sounds::pronounce_all(&heard));
        if !has_meaning {
            let is_made_up = |word: &&String| word.contains(char::is_alphabetic) && !sounds::is_known(word);
            self.for_nothing
                .push((Clue::MadeUpWords, heard.iter().filter(is_made_up).count() as f32));
            self.is_garbled =
                decoding.transcript < calibration.least - calibration.least_per_phone * phones.len() as f32;
        }
        let with_clues = |(text, score): &(String, f32)| {
            let text = text.strip_prefix(before)?.trim_start();
            let said = Some(words::plain(text)).filter(|said| !(has_meaning && *said == heard))?;
            let its_phones = sounds::pronounce_all(&said);
            let stops_early = said.len() < heard.len() && heard.starts_with(&said);
            if stops_early || its_phones.len() + MOST_LEFT_OUT.max(phones.len() / 4) < phones.len() {
                return None;
            }
            let clues = vec![
                (Clue::Behind, decoding.transcript - score),
                (Clue::AddedWords, said.len().saturating_sub(heard.len().max(1)) as f32),
                (Clue::DecodedDistance, sounds::distance(&its_phones, &phones, FURTHEST)?),
            ];
            Some((text.to_owned(), clues))
        };
        decoding.wordings.iter().filter_map(with_clues).collect()
    }

    /// The clues of one wording that [`Self::decode`] may have missed, after the words `before`.
    pub fn rescore(&self, before: &str, wording: &str) -> Clues {
        // A quotation mark that has lost its partner would count against the words.
        let texts = [&wording.replace(QUOTES, ""), self.heard].map(|text| format!("{before}{text}"));
        let scores = self.acoustics.score(&texts);
        vec![(Clue::Behind, scores[1] - scores[0])]
    }

    /// Each meaning once, the likeliest first.
    pub fn rank(self) -> Vec<Weighed<T>> {
        let weights = &self.acoustics.calibration().weights;
        let odds = |clues: &Clues| {
            let terms = clues.iter().map(|(clue, amount)| f64::from(weights[clue] * amount));
            terms.sum::<f64>().exp()
        };
        // It holds the words unmasked, so no ordinary level of logging shows it.
        log::trace!(target: "calibration", "{}", self.for_calibration());
        let mut contenders: Vec<_> = self.contenders.into_iter().map(|it| (odds(&it.clues), it)).collect();
        let nothing = if self.has_meaning { 0.0 } else { odds(&self.for_nothing) };
        let total = nothing + contenders.iter().map(|(odds, _)| odds).sum::<f64>();
        // Free text keeps as many of the transcript's own words as it can.
        let kept = |it: &Contender<T>| {
            let pairs = it.wording.rsplit(' ').zip(self.heard.rsplit(' '));
            pairs.take_while(|(said, heard)| said == heard).count()
        };
        contenders.sort_by(|a, b| kept(&b.1).cmp(&kept(&a.1)).then(b.0.total_cmp(&a.0)));
        let mut ranked = indexmap::IndexMap::new();
        for (odds, it) in contenders {
            let first = Weighed {
                meaning: it.meaning,
                wording: it.wording,
                confidence: 0.0,
            };
            ranked.entry(it.key).or_insert(first).confidence += (odds / total) as f32;
        }
        ranked.sort_by(|_, a, _, b| b.confidence.total_cmp(&a.confidence));
        ranked.into_values().collect()
    }

    /// What `benches/hearing/calibrate.py` reads from the log.
    fn for_calibration(&self) -> serde_json::Value {
        let described = |it: &Contender<T>| json!({ "key": it.key, "wording": it.wording, "clues": it.clues });
        let contenders: Vec<_> = self.contenders.iter().map(described).collect();
        let nothing = (!self.has_meaning).then_some(&self.for_nothing);
        json!({ "transcript": self.heard, "nothing": nothing, "contenders": contenders })
    }
}
