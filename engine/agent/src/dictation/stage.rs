//! The `dictation` stage: while dictation is on it takes the turns, on this machine, whichever stage decides otherwise.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use sayso_language::words;
use sayso_pipeline::data::{Problems, StateError};
use sayso_pipeline::frames::{Request, Say, Tone};
use sayso_pipeline::{
    Blueprint, Context, Event, Expectation, Frame, Input, Output, Port, Record, Services, Signal, Source, Stage, Turn,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::commands::{Commands, Intent};
use super::keep::Kept;
use super::notebook::Notebook;
use super::scribe::{FILE, Scribe};
use super::writing::SetDictation;
use crate::action::{Choice, Primitive};
use crate::call::{Call, CallId, Narration, Outcome, Status, VoidTurns};
use crate::dispatcher::MASK;
use crate::mask::mask;
use crate::phrases::{Decider, heard_event};
use crate::tool::{Catalog, Risk};

const REQUEST: Input<Request> = Input::new("request");
const OUTCOME: Input<Outcome> = Input::new("outcome");
const CALL: Output<Call> = Output::new("call");
const SAY: Output<Say> = Output::new("say");

const MODE: &str = "dictation";
/// Speech this long that starts like no command is text, so the typing of earlier phrases need not wait for its end.
const SURELY_TEXT: usize = 5;
/// Well within what the dispatcher queues.
const MOST_SENT: usize = 16;
/// How many of the kept words are said back.
const QUOTED: usize = 4;

/// Types what is said between "start dictation" and "stop dictation", by the rules in `tools/rules/dictation.yaml`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DictationSettings {}

impl Blueprint for DictationSettings {
    const KIND: &'static str = "dictation";
    type Stage = Dictation;

    fn ports(&self) -> Vec<Port> {
        vec![REQUEST.port(), OUTCOME.port(), CALL.port().must_be_read(), SAY.port().must_be_read()]
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let (scribe, root, mut problems) =
            (Scribe::shared(services)?, services.library.yaml(FILE)?, Problems::default());
        // The dispatcher reports a faulty catalog.
        let Ok(catalog) = Catalog::shared(services) else { return Ok(()) };
        let listed = root.get("commands").into_iter().flat_map(|list| list.items()).map(|item| &item.place);
        let named = scribe
            .rules
            .commands
            .iter()
            .zip(listed)
            .chain([(&scribe.rules.types_with, root.place_of(&["types_with"]))]);
        for (name, place) in named.filter(|(name, _)| catalog.get(name).is_none()) {
            problems.push(
                place.problem(format!("unknown tool `{name}`")).suggest(name, catalog.tools().map(|it| &it.name)),
            );
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Dictation> {
        Scribe::shared(services)?.keep().check(services);
        Ok(Dictation {
            commands: Arc::new(Commands::new(services)?),
            decider: Arc::new(Decider::new(services)?),
            services: Arc::clone(services),
            usual_mode: json!(services.session.mode).as_str().unwrap_or_default().to_owned(),
            modes: HashMap::new(),
            waiting: VecDeque::new(),
            is_reading: false,
            sent: HashMap::new(),
            question: None,
            gate_is_asking: false,
            secret_turns: HashSet::new(),
            stopped: VoidTurns::default(),
        })
    }
}

/// A call of this stage's that fitted several things.
#[derive(Clone)]
struct Question {
    call: Call,
    given: Value,
    choices: Vec<Choice>,
}

impl Question {
    fn of(tie: &Outcome) -> Option<Self> {
        let choices = serde_json::from_value(tie.facts.get("choices")?.clone()).ok()?;
        Some(Self { call: tie.call.clone(), given: tie.facts.get("given")?.clone(), choices })
    }

    fn answered(&self, choice: usize) -> Call {
        let mut args = self.call.args.clone();
        if let Some(value) = args.values_mut().rfind(|value| **value == self.given) {
            *value = self.choices[choice].value.as_str().into();
        }
        Call::new(&self.call.tool, args)
    }
}

pub struct Dictation {
    commands: Arc<Commands>,
    decider: Arc<Decider>,
    services: Arc<Services>,
    usual_mode: String,
    /// The mode that each source goes back to, if it has left the usual one.
    modes: HashMap<Source, String>,
    waiting: VecDeque<(Turn, Arc<Request>)>,
    is_reading: bool,
    /// The calls with no outcome yet; a phrase's has its words.
    sent: HashMap<CallId, Option<Kept>>,
    question: Option<Question>,
    gate_is_asking: bool,
    secret_turns: HashSet<Turn>,
    stopped: VoidTurns,
}

pub enum News {
    Read { turn: Turn, request: Arc<Request>, heard: Option<Event>, intent: Intent },
    Saved(Turn, Result<(), StateError>),
    WindowNoted,
}

impl Dictation {
    fn notebook(&self) -> std::sync::MutexGuard<'_, Notebook> {
        self.commands.scribe.notebook()
    }

    fn is_on(&self, source: Source) -> bool {
        self.commands.scribe.is_dictating(source)
    }

    fn begin(&mut self, turn: Turn, cx: &mut Context<Self>) {
        if self.notebook().dictating.insert(turn.source) {
            self.notebook().says_marks = false;
            cx.signal(Signal::Expecting { turn, what: Expectation::Dictation });
            cx.emit(turn, Event::Mode { mode: MODE.to_owned() });
        }
    }

    /// Whether it was on.
    fn leave(&mut self, turn: Turn, cx: &mut Context<Self>) -> bool {
        let was_on = self.notebook().dictating.remove(&turn.source);
        if was_on {
            self.question = None;
            self.notebook().begun_in.clear();
            cx.signal(Signal::Settled { turn, what: Expectation::Dictation });
        }
        was_on
    }

    fn end(&mut self, turn: Turn, cx: &mut Context<Self>) {
        if self.leave(turn, cx) {
            cx.emit(turn, Event::Mode { mode: self.modes.get(&turn.source).unwrap_or(&self.usual_mode).clone() });
        }
    }

    fn advance(&mut self, cx: &mut Context<Self>) {
        let Some((_, next)) = self.waiting.front().filter(|_| !self.is_reading) else { return };
        // What follows a command depends on its outcome, and a command on the text that is still being typed.
        let depends = self.sent.values().any(Option::is_none) || self.commands.may_be_command(&next.text);
        if (depends && self.sent.len() > usize::from(self.gate_is_asking)) || self.sent.len() >= MOST_SENT {
            return;
        }
        let Some((turn, request)) = self.waiting.pop_front() else { return };
        let (commands, decider, question) =
            (Arc::clone(&self.commands), Arc::clone(&self.decider), self.question.take());
        self.is_reading = true;
        let follows_text = self.sent.len() > usize::from(self.gate_is_asking);
        cx.spawn_blocking(move || {
            let answer = question.and_then(|it| Some(it.answered(decider.answer(&request.text, &it.choices)?)));
            let intent = answer.map_or_else(|| commands.read(&request, follows_text), |call| Intent::Order(vec![call]));
            let heard = match commands.world.sight().is_locked() {
                Ok(true) => Some(Event::Heard { text: MASK.to_owned() }),
                _ => heard_event(&request, &commands.world),
            };
            let text = match intent {
                Intent::Order(_) => String::new(),
                Intent::Text | Intent::Unclear => {
                    commands.scribe.rules.with_marks_mended(&request, &commands.scribe.english)
                }
            };
            News::Read { turn, heard, request: Arc::new(Request { text, ..Request::clone(&request) }), intent }
        });
    }

    fn follow(&mut self, turn: Turn, request: Arc<Request>, intent: Intent, cx: &mut Context<Self>) {
        let phrase = Kept::Phrase { said: request.text.clone(), is_heard: !request.typed };
        match intent {
            Intent::Text => {
                let text = Map::from_iter([("text".to_owned(), request.text.as_str().into())]);
                self.notebook().requests.insert(turn, request);
                self.send(turn, Call::new(&self.commands.scribe.rules.types_with, text), Some(phrase), true, cx);
            }
            Intent::Order(calls) => {
                let count = calls.len();
                for (number, call) in (1..).zip(calls) {
                    // Sayso's voice would talk over the next phrase, so work on the text is not reported.
                    let rules = &self.commands.scribe.rules;
                    let is_routine = rules.commands.contains(&call.tool) && !rules.answered_aloud.contains(&call.tool);
                    self.send(turn, call, None, is_routine || number < count, cx);
                }
            }
            Intent::Unclear => {
                let is_kept = !self.secret_turns.remove(&turn) && self.commands.scribe.keep().add_alone(phrase);
                let text = self.services.prompts.render("dictation.unknown_order", json!({ "is_kept": is_kept }));
                cx.emit(turn, Event::Unclear { why: text.clone() });
                let reply = cx.new_reply();
                cx.send(&SAY, turn, Say { reply, text, tone: Some(Tone::Refused) });
                self.save_kept(turn, cx);
            }
        }
    }

    fn send(&mut self, turn: Turn, mut call: Call, phrase: Option<Kept>, is_quiet: bool, cx: &mut Context<Self>) {
        let is_answer = self.commands.grammar.catalog.get(&call.tool).is_some_and(|tool| tool.risk == Risk::Read);
        call.narration = if is_quiet && !is_answer { Narration::OnlyFailures } else { Narration::Everything };
        self.sent.insert(call.id, phrase);
        cx.send(&CALL, turn, call);
    }

    fn save_kept(&self, turn: Turn, cx: &mut Context<Self>) {
        let scribe = Arc::clone(&self.commands.scribe);
        if scribe.keep().is_unsaved() {
            cx.spawn_blocking(move || News::Saved(turn, scribe.keep().save()));
        }
    }

    /// `why` is what the verifier has left unsaid.
    fn say_kept(&self, turn: Turn, why: Option<&str>, is_cut_short: bool, cx: &mut Context<Self>) {
        let latest = self.commands.scribe.keep().latest().and_then(|mut run| run.pop());
        let mut ending: Vec<&str> = latest.iter().flat_map(|it| it.text().split_whitespace()).collect();
        ending.drain(..ending.len().saturating_sub(QUOTED));
        let values = json!({ "why": why, "is_cut_short": is_cut_short, "ending": ending.join(" ") });
        cx.say(&SAY, turn, self.services.prompts.render("dictation.kept", values));
    }

    fn note(&mut self, turn: Turn, outcome: &Outcome, cx: &mut Context<Self>) {
        let sent = self.sent.remove(&outcome.call.id);
        self.notebook().requests.remove(&turn);
        if let Some(is_kept) = outcome.facts.get("kept_rest") {
            let is_unsaid = outcome.status == Status::Unknown && outcome.call.narration == Narration::OnlyFailures;
            match (is_kept == true, is_unsaid.then_some(outcome.text.as_str())) {
                (true, why) => self.say_kept(turn, why, true, cx),
                (false, Some(why)) => _ = cx.say(&SAY, turn, why),
                (false, None) => {}
            }
        }
        match sent {
            Some(Some(phrase)) => return self.note_phrase(turn, phrase, outcome, cx),
            Some(None) if outcome.status == Status::Tie => self.question = Question::of(outcome),
            _ => {}
        }
        // A command may have brought up another window on purpose.
        self.notebook().begun_in.clear();
        let tool = self.commands.grammar.catalog.get(&outcome.call.tool).filter(|_| outcome.status.lets_work_go_on());
        match tool.and_then(|tool| tool.arguments_for(SetDictation::NAME, &outcome.call.args)?["dictating"].as_bool()) {
            Some(true) => self.begin(turn, cx),
            Some(false) => self.end(turn, cx),
            None => {}
        }
    }

    fn note_phrase(&mut self, turn: Turn, phrase: Kept, outcome: &Outcome, cx: &mut Context<Self>) {
        self.notebook().begun_in.retain(|begun, _| begun.number > turn.number);
        let is_cut_short = outcome.facts.contains_key("kept_rest");
        // What is said at a lock screen or near a password field may be the password, so it is never kept.
        let is_secret = self.secret_turns.remove(&turn) || outcome.call.args.values().any(|value| value == MASK);
        if outcome.facts.contains_key("locked") {
            return self.end_aloud(turn, cx);
        } else if is_cut_short || is_secret || outcome.status.lets_work_go_on() {
            return;
        }
        let runs = self.commands.scribe.keep().count();
        let is_kept = self.commands.scribe.keep().add(phrase);
        if is_kept && self.commands.scribe.keep().count() != runs {
            self.say_kept(turn, None, false, cx);
        }
    }

    /// For an end that the person did not ask for by name.
    fn end_aloud(&mut self, turn: Turn, cx: &mut Context<Self>) {
        if self.is_on(turn.source) {
            self.end(turn, cx);
            cx.say(&SAY, turn, self.services.prompts.render("dictation.ended", json!({})));
        }
    }
}

impl Stage for Dictation {
    type Message = News;

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(request) = REQUEST.share(frame) {
            let is_text =
                || words::split(&request.text).len() >= SURELY_TEXT && !self.commands.may_be_command(&request.text);
            if request.is_final || is_text() {
                cx.signal(Signal::Resume(frame.turn));
            }
            self.waiting.extend(request.is_final.then_some((frame.turn, request)));
        } else if let Some(outcome) = OUTCOME.read(frame) {
            self.note(frame.turn, outcome, cx);
            self.save_kept(frame.turn, cx);
            if let Some(warning) = self.commands.scribe.vocabulary_file.take_warning() {
                cx.say(&SAY, frame.turn, warning.sentence(&self.services.prompts));
            }
        }
        self.advance(cx);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match *signal {
            Signal::SpeechStarted(turn) if self.is_on(turn.source) => {
                let commands = Arc::clone(&self.commands);
                cx.spawn_blocking(move || {
                    let front = commands.world.sight().front_window().ok().flatten();
                    commands.scribe.notebook().begun_in.extend(front.map(|window| (turn, window.id)));
                    News::WindowNoted
                });
            }
            // The scheduler's own stop follows a restart, which may have lost outcomes.
            Signal::Stop(turn) if turn.number == 0 => self.sent.clear(),
            Signal::Stop(turn) => {
                self.stopped.note(signal);
                self.end_aloud(turn, cx);
            }
            Signal::NewScene => {
                self.leave(Turn::outside(Source::Desk), cx);
                self.modes.clear();
            }
            Signal::Expecting { what: Expectation::Consent, .. } => self.gate_is_asking = true,
            Signal::Settled { what: Expectation::Consent, .. } => self.gate_is_asking = false,
            _ => return Ok(()),
        }
        self.advance(cx);
        Ok(())
    }

    /// Any other way of addressing Sayso, such as sleep, takes the place of dictation.
    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        if let Event::Mode { mode } = &record.event
            && (mode == "asleep" || serde_json::from_value::<sayso_pipeline::Mode>(mode.as_str().into()).is_ok())
        {
            self.modes.insert(record.turn.source, mode.clone());
            self.end_aloud(record.turn, cx);
        }
        Ok(())
    }

    fn message(&mut self, news: News, cx: &mut Context<Self>) -> Result<()> {
        if let News::Saved(turn, Err(error)) = &news {
            let values = json!({ "why": error.to_string() });
            cx.say(&SAY, *turn, self.services.prompts.render("dictation.kept_unsaved", values));
        }
        let News::Read { turn, request, heard, intent } = news else { return Ok(()) };
        self.is_reading = false;
        // A phrase from before a stop is sent on, to be refused and then kept.
        if !self.is_on(turn.source) && !self.stopped.contains(turn) {
            cx.emit(turn, Event::Ignored { why: "dictation has ended".to_owned() });
        } else {
            if let Some(Event::Heard { text }) = heard {
                self.secret_turns.extend((text == MASK && !matches!(intent, Intent::Order(_))).then_some(turn));
                cx.emit(turn, Event::Heard { text: mask(&text) });
            }
            self.follow(turn, request, intent, cx);
        }
        self.advance(cx);
        Ok(())
    }
}
