//! From a request to a decision. Everything here may read the desktop, so it runs on a worker thread.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::Screen;
use sayso_dialogue::sentence::Sentence;
use sayso_pipeline::data::{Problem, Problems};
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Readiness, Services};
use sayso_tools::action::Refusal;
use sayso_tools::tool::{ParameterKind, Risk, Tool};
use sayso_tools::world::{World, may_be_secret, watch};
use serde_json::json;

use super::decoding::Certainty;
use super::grammar::Grammar;
use super::meaning::{First, MatchFailure, MatchedChain, Matcher, Meaning, Rest};
use super::rescoring::Rescorer;
use super::slots::{SlotView, When};

/// How long the screen has to show what the next step of a chain names.
const APPEARS_WITHIN: Duration = Duration::from_secs(2);
const QUESTION_WAITS: Duration = Duration::from_millis(500);
/// Room for the longest text that a tool takes, and the words around it.
const REQUEST_LIMIT: usize = Tool::TEXT_LIMIT + 200;

pub struct TemplateDecision {
    pub meaning: Meaning,
    pub readiness: Readiness,
    /// The words may hold a password, so they are neither shown nor kept.
    pub is_secret: bool,
}

impl TemplateDecision {
    /// Only a final request is worth reading all of a large window for.
    pub(super) fn may_be_further(&self) -> bool {
        may_be_further(&self.meaning)
    }
}

fn may_be_further(meaning: &Meaning) -> bool {
    meaning
        .as_ref()
        .is_err_and(|doubt| sayso_tools::resolve::may_be_further(&doubt.why))
}

#[derive(Clone)]
pub struct Decider {
    pub(super) grammar: Arc<Grammar>,
    world: Arc<World>,
    pub(super) is_dry_run: bool,
}

impl Decider {
    pub fn new(services: &Services) -> Result<Self, Problems> {
        let world = World::shared(services).map_err(|error| Problem::new(error.to_string()))?;
        Ok(Self {
            grammar: Grammar::shared(services)?,
            world,
            is_dry_run: services.session.dry_run,
        })
    }

    pub fn decide(&self, request: &Request) -> TemplateDecision {
        if request.text.chars().count() > REQUEST_LIMIT {
            let why = Refusal::new("phrases.too_long", json!({ "limit": Tool::TEXT_LIMIT }));
            let meaning = Err(Box::new(MatchFailure {
                why,
                is_begun: false,
                missed: None,
            }));
            return TemplateDecision {
                meaning,
                readiness: Readiness::Unknown,
                is_secret: true,
            };
        }
        let all = Rest {
            text: request.text.clone(),
            verb: None,
        };
        let mut screen = self.screen_for(request, &all);
        let mut meaning = self.meaning_of(request, &all, &screen);
        if request.is_final && may_be_further(&meaning) {
            screen = self.world.whole_screen().or(screen);
            meaning = self.meaning_of(request, &all, &screen);
        }
        if let Some(missed) = meaning.as_ref().err().and_then(|doubt| doubt.missed.as_ref())
            && let Some(plan) = self.view(request, &screen).another_way(missed, &request.text)
        {
            meaning = Ok(plan);
        }
        let sentence = Sentence::new(&request.text, &self.grammar.lexicon);
        if let Ok(MatchedChain {
            first: First::Command(reading),
            ..
        }) = &meaning
            && reading.kinds.contains(&ParameterKind::Text)
            && let Some(recording) = recording(request)
            && let Some(text) = recording.with_words_for_letters(&self.grammar.resolver.wording.speech.letter_words)
        {
            let respelt = Request {
                text: text.clone(),
                ..request.clone()
            };
            meaning = self
                .meaning_of(&respelt, &Rest { text, verb: None }, &screen)
                .or(meaning);
        }
        let negations = &self.grammar.resolver.wording.speech.easily_missed;
        if meaning.is_ok() && recording(request).is_some_and(|it| it.may_be_negated(&sentence, negations)) {
            meaning = Err(Box::new(MatchFailure::new("unsure")));
        }
        let (wording, last) = (
            &self.grammar.resolver.wording,
            &sentence.words[sentence.words.len().saturating_sub(1)..],
        );
        let ends_midway = || {
            wording.keys.modifiers.get(last).or(wording.signs.get(last)).is_some()
                || wording.names.articles.is(last)
                || wording.controls.within.is(last)
        };
        let readiness = match &meaning {
            _ if sentence.trails_off() => Readiness::Unfinished,
            Ok(MatchedChain {
                first: First::Command(reading),
                rest: None,
                ..
            }) if reading.stops_short => Readiness::Unfinished,
            Ok(plan) if plan.may_grow => Readiness::Extensible,
            Ok(_) => Readiness::Complete,
            Err(doubt) if doubt.is_begun || ends_midway() => Readiness::Unfinished,
            Err(_) => Readiness::Unknown,
        };
        let near_password =
            screen.is_ok_and(|screen| may_be_secret(&screen)) || wording.speech.secrets.occurs_in(&sentence.words);
        let is_secret = near_password && meaning.as_ref().map_or(true, |plan| plan.has_free_text);
        TemplateDecision {
            meaning,
            readiness,
            is_secret,
        }
    }

    /// The next command of a chain, against the screen as the last one left it.
    pub(super) fn go_on(&self, request: &Request, rest: &Rest, may_wait: bool) -> Meaning {
        let mut last = None;
        watch(if may_wait { APPEARS_WITHIN } else { Duration::ZERO }, || {
            let meaning = last.insert(self.meaning_of(request, rest, &self.world.fresh_screen()));
            meaning.is_ok().then_some(())
        });
        last.expect("`watch` looks at least once")
    }

    fn view<'a>(&'a self, request: &Request, screen: &'a sayso_desktop::Result<Arc<Screen>>) -> SlotView<'a> {
        SlotView::new(
            &self.grammar,
            &self.world,
            screen.as_deref().map_err(Clone::clone),
            request.typed,
        )
    }

    /// A plain question, such as the time, does not wait for an app that is slow to answer.
    fn screen_for(&self, request: &Request, all: &Rest) -> sayso_desktop::Result<Arc<Screen>> {
        self.world.screen_within(QUESTION_WAITS).unwrap_or_else(|| {
            let unseen = Err(sayso_desktop::Error::NoWindow);
            match self.meaning_of(request, all, &unseen) {
                Ok(MatchedChain {
                    first: First::Command(reading),
                    rest: None,
                    ..
                }) if reading.kinds.is_empty() && reading.steps.iter().all(|it| it.tool.risk == Risk::Read) => unseen,
                _ => self.world.screen(),
            }
        })
    }

    fn meaning_of(&self, request: &Request, part: &Rest, screen: &sayso_desktop::Result<Arc<Screen>>) -> Meaning {
        let view = self.view(request, screen);
        let matcher = Matcher::new(&view);
        // What is said near a password field is taken as it was heard, and stays out of the log.
        let recording = recording(request).filter(|_| !screen.as_deref().is_ok_and(may_be_secret));
        let decoded = recording.and_then(|_| matcher.decode(request, part));
        let meaning = decoded.unwrap_or_else(|| matcher.interpret(&part.text, part.verb.as_ref(), When::Now));
        let prose = recording.and_then(|it| it.with_prose(&part.text, &meaning));
        let better = prose.and_then(|text| Some((matcher.interpret(&text, part.verb.as_ref(), When::Now).ok()?, text)));
        let Some((better, wording)) = better else {
            return meaning;
        };
        Ok(MatchedChain {
            certainty: meaning?.certainty.map(|it| Certainty { wording, ..it }),
            ..better
        })
    }
}

fn recording(request: &Request) -> Option<Rescorer<'_>> {
    request.acoustics.as_deref().map(|acoustics| Rescorer {
        acoustics,
        transcript: &request.text,
    })
}
