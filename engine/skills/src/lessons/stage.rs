//! The `lessons` stage: asks for each phrase in turn, and keeps it as soon as three takes agree.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_audio::hearing::RATE;
use sayso_audio::hearing::taught::{Rejection, TaughtSounds};
use sayso_pipeline::frames::{Request, Say, SpeechFeatures, Tone};
use sayso_pipeline::{
    Blueprint, Context, ContextGrammar, Event, Expectation, Frame, Input, Output, Port, Record, Services, Signal,
    SignalKind, Source, Stage, Turn,
};
use sayso_tools::action::Primitive;
use sayso_tools::call::{Outcome, Status};
use sayso_tools::tool::Catalog;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{LearnVoice, PhraseArgs};

const TAKE: Input<Request> = Input::new("take");
const OUTCOME: Input<Outcome> = Input::new("outcome");
const SAY: Output<Say> = Output::new("say");

const LONGEST_TAKE: usize = 6 * RATE as usize;
/// After this many sounds with no three alike, the phrase is passed over.
const MOST_TRIES: usize = 8;
const LAPSES_AFTER: Duration = Duration::from_secs(45);

/// Leads the person through the takes of "learn my voice" and "learn how I say ...".
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LessonsSettings {
    /// What "learn my voice" asks for, after the wake phrase.
    words: Vec<String>,
}

/// Among the services, it says that the pipeline has this stage.
#[derive(Clone)]
pub struct Present;

impl Blueprint for LessonsSettings {
    const KIND: &'static str = "lessons";
    type Stage = Lessons;

    fn ports(&self) -> Vec<Port> {
        vec![TAKE.port(), OUTCOME.port(), SAY.port().must_be_read()]
    }

    fn build(&self, services: &Arc<Services>) -> Result<Lessons> {
        services.provide(Present);
        let course = [&services.session.wake_phrase].into_iter().chain(&self.words);
        Ok(Lessons {
            course: course.map(|words| TaughtSounds::key(words)).collect(),
            sounds: TaughtSounds::shared(services),
            catalog: Catalog::shared(services)?,
            services: Arc::clone(services),
            lesson: None,
        })
    }
}

#[derive(Debug)]
struct PhraseBeingTaught(String);

impl ContextGrammar for PhraseBeingTaught {
    fn accepts(&self, request: &Request) -> bool {
        TaughtSounds::key(&request.text) == self.0
    }
}

struct OpenLesson {
    /// The turn that the last prompt answered.
    turn: Turn,
    /// The first is being taught.
    phrases: VecDeque<String>,
    takes: Vec<SpeechFeatures>,
    tries: usize,
    learnt: Vec<String>,
    is_saving: bool,
}

pub struct Lessons {
    course: Vec<String>,
    sounds: Arc<TaughtSounds>,
    catalog: Arc<Catalog>,
    services: Arc<Services>,
    lesson: Option<OpenLesson>,
}

impl Lessons {
    fn begin(&mut self, asked_in: Turn, words: Option<String>, cx: &mut Context<Self>) {
        self.close(cx);
        let known = self.sounds.phrases();
        let left: VecDeque<String> = self.course.iter().filter(|it| !known.contains(it)).cloned().collect();
        let phrases = match words {
            Some(words) => [TaughtSounds::key(&words)].into(),
            None if left.is_empty() => self.course.clone().into(),
            None => left,
        };
        // Someone else may type the request, for a person whom Sayso cannot yet understand.
        let turn = match asked_in.source {
            Source::Desk | Source::Phone(_) => asked_in,
            Source::Keyboard | Source::Console => Turn::outside(Source::Desk),
        };
        let opening = self.sentence("opening", json!({ "count": phrases.len() }));
        let lesson = OpenLesson {
            turn,
            phrases,
            takes: Vec::new(),
            tries: 0,
            learnt: Vec::new(),
            is_saving: false,
        };
        self.ask(lesson, &opening, cx);
    }

    /// Asks for the next phrase, or ends the lesson.
    fn ask(&mut self, lesson: OpenLesson, lead_in: &str, cx: &mut Context<Self>) {
        let (turn, values) = (
            lesson.turn,
            json!({ "words": lesson.phrases.front(), "learnt": lesson.learnt }),
        );
        let next = self.sentence(if lesson.phrases.is_empty() { "finished" } else { "say" }, values);
        cx.say(&SAY, turn, format!("{lead_in} {next}").trim());
        if let Some(words) = lesson.phrases.front() {
            cx.signal(Signal::Expecting {
                turn,
                what: Expectation::Take,
                grammar: Some(Arc::new(PhraseBeingTaught(words.clone()))),
            });
            cx.wake_at(cx.now() + LAPSES_AFTER);
            self.lesson = Some(lesson);
        }
    }

    fn close(&mut self, cx: &mut Context<Self>) -> Option<OpenLesson> {
        let lesson = self.lesson.take()?;
        cx.signal(Signal::Settled {
            turn: lesson.turn,
            what: Expectation::Take,
        });
        cx.wake_at(None);
        Some(lesson)
    }

    fn take(&mut self, turn: Turn, take: &Request, cx: &mut Context<Self>) {
        cx.signal(Signal::Resume(turn));
        // What the recogniser made of it is beside the point, and may be talk in the room.
        cx.emit(turn, Event::Heard { text: String::new() });
        let Some(lesson) = self.lesson.as_mut().filter(|lesson| !lesson.is_saving) else {
            return;
        };
        let sound = take.acoustics.as_ref().filter(|it| it.samples().len() <= LONGEST_TAKE);
        lesson.takes.extend(sound.and_then(|it| it.features()));
        (lesson.turn, lesson.tries) = (turn, lesson.tries + 1);
        if lesson.tries < TaughtSounds::TAKES {
            return ask_for_another(turn, cx);
        }
        lesson.is_saving = true;
        let (sounds, words, takes) = (
            Arc::clone(&self.sounds),
            lesson.phrases[0].clone(),
            lesson.takes.clone(),
        );
        cx.spawn_blocking(move || (turn, sounds.teach(&words, &takes)));
    }

    fn sentence(&self, name: &str, values: serde_json::Value) -> String {
        self.services.prompts.render(&format!("lessons.{name}"), values)
    }
}

/// A tone is over before the next take begins, where a word would be talked over.
fn ask_for_another(turn: Turn, cx: &mut Context<Lessons>) {
    let tone = Say {
        reply: cx.new_reply(),
        text: String::new(),
        tone: Some(Tone::Wake),
    };
    cx.send(&SAY, turn, tone);
    cx.wake_at(cx.now() + LAPSES_AFTER);
}

impl Stage for Lessons {
    type Message = (Turn, Result<(), Rejection>);
    const SENDS: &[SignalKind] = &[SignalKind::Expecting, SignalKind::Resume, SignalKind::Settled];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(take) = TAKE.read(frame).filter(|take| take.is_final) {
            self.take(frame.turn, take, cx);
        } else if let Some(Outcome { call, .. }) = OUTCOME.read(frame).filter(|it| it.status == Status::Done) {
            let tool = self.catalog.get(&call.tool);
            if let Some(args) = tool.and_then(|tool| tool.arguments_for(LearnVoice::NAME, &call.args)) {
                self.begin(frame.turn, serde_json::from_value::<PhraseArgs>(args)?.words, cx);
            }
        }
        Ok(())
    }

    fn message(&mut self, (turn, taught): Self::Message, cx: &mut Context<Self>) -> Result<()> {
        let Some(lesson) = self.lesson.as_mut().filter(|lesson| lesson.turn == turn) else {
            return Ok(());
        };
        lesson.is_saving = false;
        if taught == Err(Rejection::Inconsistent) && lesson.tries < MOST_TRIES {
            ask_for_another(turn, cx);
            return Ok(());
        }
        let mut lesson = self.close(cx).expect("it was just seen");
        let words = lesson.phrases.pop_front();
        (lesson.takes, lesson.tries) = Default::default();
        let remark = match taught {
            Ok(()) => {
                lesson.learnt.extend(words);
                String::new()
            }
            Err(rejection) => {
                if matches!(rejection, Rejection::Full | Rejection::Unsaved(_)) {
                    lesson.phrases.clear();
                }
                rejection.sentence(&words.unwrap_or_default(), &self.services.prompts)
            }
        };
        self.ask(lesson, &remark, cx);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        if matches!(signal, Signal::Stop(_) | Signal::NewScene) {
            self.close(cx);
        }
        Ok(())
    }

    /// Any other request ends the lesson. What has been learnt stays.
    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        let is_later = self
            .lesson
            .as_ref()
            .is_some_and(|it| record.turn.number > it.turn.number);
        if is_later && matches!(record.event, Event::Proposed { .. } | Event::Mode { .. }) {
            self.close(cx);
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        if let Some(lesson) = self.close(cx) {
            cx.say(&SAY, lesson.turn, self.sentence("lapsed", json!({})));
        }
        Ok(())
    }
}
