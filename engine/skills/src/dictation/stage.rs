//! The `dictation` stage: while dictation is on it takes the turns, on this machine, whichever stage decides otherwise.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use sayso_dialogue::host::{self, Host, Hosted, Planner};
use sayso_dialogue::privacy::shown;
use sayso_dialogue::turns::TurnNotice;
use sayso_language::mask::MASK;
use sayso_language::words;
use sayso_pipeline::data::{Problems, StateError};
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Blueprint, Event, Port, Services, Source, Turn};
use sayso_tools::action::Primitive;
use sayso_tools::call::{Ambiguity, Call, CallId, Detail, Narration, Outcome, Status};
use sayso_tools::tool::{Catalog, Risk};
use sayso_tools::writing::Orthography;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, json};

use super::commands::{Commands, DictationIntent};
use super::history::EditHistory;
use super::keep::Kept;
use super::state::{DictationState, FILE};
use super::writing::SetDictation;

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
    type Stage = Hosted<Dictation>;

    fn ports(&self) -> Vec<Port> {
        host::ports()
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let (scribe, root, mut problems) = (
            DictationState::shared(services)?,
            services.library.yaml(FILE)?,
            Problems::default(),
        );
        // The dispatcher reports a faulty catalog.
        let Ok(catalog) = Catalog::shared(services) else {
            return Ok(());
        };
        let listed = root
            .get("commands")
            .into_iter()
            .flat_map(|list| list.items())
            .map(|item| &item.place);
        let named = scribe
            .rules
            .commands
            .iter()
            .zip(listed)
            .chain([(&scribe.rules.types_with, root.place_of(&["types_with"]))]);
        for (name, place) in named.filter(|(name, _)| catalog.get(name).is_none()) {
            problems.push(
                place
                    .problem(format!("unknown tool `{name}`"))
                    .suggest(name, catalog.tools().map(|it| &it.name)),
            );
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Self::Stage> {
        DictationState::shared(services)?.keep().check(services);
        let dictation = Dictation {
            commands: Arc::new(Commands::new(services)?),
            services: Arc::clone(services),
            usual_mode: json!(services.session.mode).as_str().unwrap_or_default().to_owned(),
            modes: HashMap::new(),
            waiting: VecDeque::new(),
            is_reading: false,
            sent: HashMap::new(),
            question: None,
            secret_turns: HashSet::new(),
        };
        Ok(Hosted::new(dictation, services)?)
    }
}

pub struct Dictation {
    commands: Arc<Commands>,
    services: Arc<Services>,
    usual_mode: String,
    /// The mode that each source goes back to, if it has left the usual one.
    modes: HashMap<Source, String>,
    waiting: VecDeque<(Turn, Arc<Request>)>,
    is_reading: bool,
    /// The calls with no outcome yet; a phrase's has its words.
    sent: HashMap<CallId, Option<Kept>>,
    /// A call of this stage's that fitted several things.
    question: Option<(Call, Ambiguity)>,
    secret_turns: HashSet<Turn>,
}

pub enum DictationMessage {
    Read {
        turn: Turn,
        request: Arc<Request>,
        shown: String,
        intent: DictationIntent,
    },
    Saved(Turn, Result<(), StateError>),
    WindowNoted,
}

impl Dictation {
    fn notebook(&self) -> parking_lot::MutexGuard<'_, EditHistory> {
        self.commands.scribe.notebook()
    }

    fn is_on(&self, source: Source) -> bool {
        self.commands.scribe.is_dictating(source)
    }

    fn begin(&mut self, turn: Turn, host: &mut Host<Self>) {
        if self.notebook().dictating.insert(turn.source) {
            self.notebook().says_marks = false;
            host.turns.set_dictating(turn, true);
            host.graph().emit(turn, Event::Mode { mode: MODE.to_owned() });
        }
    }

    /// Whether it was on.
    fn leave(&mut self, turn: Turn, host: &mut Host<Self>) -> bool {
        let was_on = self.notebook().dictating.remove(&turn.source);
        if was_on {
            self.question = None;
            self.notebook().begun_in.clear();
            host.turns.set_dictating(turn, false);
        }
        was_on
    }

    fn end(&mut self, turn: Turn, host: &mut Host<Self>) {
        if self.leave(turn, host) {
            host.graph().emit(
                turn,
                Event::Mode {
                    mode: self.modes.get(&turn.source).unwrap_or(&self.usual_mode).clone(),
                },
            );
        }
    }

    fn follow(&mut self, turn: Turn, request: Arc<Request>, intent: DictationIntent, host: &mut Host<Self>) {
        let phrase = Kept::Phrase {
            said: request.text.clone(),
            is_heard: !request.typed,
        };
        match intent {
            DictationIntent::Text => {
                let text = Map::from_iter([("text".to_owned(), request.text.as_str().into())]);
                self.notebook().requests.insert(turn, request);
                self.send(
                    turn,
                    Call::new(&self.commands.scribe.rules.types_with, text),
                    Some(phrase),
                    true,
                    host,
                );
            }
            DictationIntent::Order(calls) => {
                let count = calls.len();
                for (number, call) in (1..).zip(calls) {
                    // Sayso's voice would talk over the next phrase, so work on the text is not reported.
                    let rules = &self.commands.scribe.rules;
                    let is_routine = rules.commands.contains(&call.tool) && !rules.answered_aloud.contains(&call.tool);
                    self.send(turn, call, None, is_routine || number < count, host);
                }
            }
            DictationIntent::Unclear => {
                let is_kept = !self.secret_turns.remove(&turn) && self.commands.scribe.keep().add_alone(phrase);
                let text = self
                    .services
                    .prompts
                    .render("dictation.unknown_order", json!({ "is_kept": is_kept }));
                host.decline(turn, text);
                self.save_kept(turn, host);
            }
        }
    }

    fn send(&mut self, turn: Turn, mut call: Call, phrase: Option<Kept>, is_quiet: bool, host: &mut Host<Self>) {
        let is_answer = self
            .commands
            .grammar
            .catalog
            .get(&call.tool)
            .is_some_and(|tool| tool.risk == Risk::Read);
        call.narration = if is_quiet && !is_answer {
            Narration::OnlyFailures
        } else {
            Narration::Everything
        };
        self.sent.insert(call.id, phrase);
        host.call(turn, call);
    }

    fn save_kept(&self, turn: Turn, host: &mut Host<Self>) {
        let scribe = Arc::clone(&self.commands.scribe);
        if scribe.keep().is_unsaved() {
            host.graph()
                .spawn_blocking(move || DictationMessage::Saved(turn, scribe.keep().save()));
        }
    }

    /// `why` is what the verifier has left unsaid.
    fn say_kept(&self, turn: Turn, why: Option<&str>, is_cut_short: bool, host: &mut Host<Self>) {
        let latest = self.commands.scribe.keep().latest().and_then(|mut run| run.pop());
        let mut ending: Vec<&str> = latest.iter().flat_map(|it| it.text().split_whitespace()).collect();
        ending.drain(..ending.len().saturating_sub(QUOTED));
        let values = json!({ "why": why, "is_cut_short": is_cut_short, "ending": ending.join(" ") });
        host.say(turn, self.services.prompts.render("dictation.kept", values));
    }

    fn note(&mut self, turn: Turn, outcome: &Outcome, host: &mut Host<Self>) {
        let sent = self.sent.remove(&outcome.call.id);
        self.notebook().requests.remove(&turn);
        if let Detail::CutShort { is_rest_kept } = outcome.detail {
            let is_unsaid = outcome.status == Status::Unknown && outcome.call.narration == Narration::OnlyFailures;
            match (is_rest_kept, is_unsaid.then_some(outcome.text.as_str())) {
                (true, why) => self.say_kept(turn, why, true, host),
                (false, Some(why)) => _ = host.say(turn, why),
                (false, None) => {}
            }
        }
        match sent {
            Some(Some(phrase)) => return self.note_phrase(turn, phrase, outcome, host),
            // The rest of a chain is dropped after a tie, and that must not end the question.
            Some(None) if outcome.status == Status::Tie => {
                self.question = outcome.detail.ambiguity().map(|it| (outcome.call.clone(), it.clone()))
            }
            _ => {}
        }
        // A command may have brought up another window on purpose.
        self.notebook().begun_in.clear();
        let tool = self
            .commands
            .grammar
            .catalog
            .get(&outcome.call.tool)
            .filter(|_| outcome.status.lets_work_go_on());
        match tool.and_then(|tool| tool.arguments_for(SetDictation::NAME, &outcome.call.args)?["dictating"].as_bool()) {
            Some(true) => self.begin(turn, host),
            Some(false) => self.end(turn, host),
            None => {}
        }
    }

    fn note_phrase(&mut self, turn: Turn, phrase: Kept, outcome: &Outcome, host: &mut Host<Self>) {
        self.notebook().begun_in.retain(|begun, _| begun.number > turn.number);
        let is_cut_short = matches!(outcome.detail, Detail::CutShort { .. });
        // What is said at a lock screen or near a password field may be the password, so it is never kept.
        let is_secret = self.secret_turns.remove(&turn) || outcome.call.args.values().any(|value| value == MASK);
        if outcome.detail.desktop_error() == Some(&sayso_desktop::Error::Locked) {
            return self.end_aloud(turn, host);
        } else if is_cut_short || is_secret || outcome.status.lets_work_go_on() {
            return;
        }
        let runs = self.commands.scribe.keep().count();
        let is_kept = self.commands.scribe.keep().add(phrase);
        if is_kept && self.commands.scribe.keep().count() != runs {
            self.say_kept(turn, None, false, host);
        }
    }

    /// For an end that the person did not ask for by name.
    fn end_aloud(&mut self, turn: Turn, host: &mut Host<Self>) {
        if self.is_on(turn.source) {
            self.end(turn, host);
            host.say(turn, self.services.prompts.render("dictation.ended", json!({})));
        }
    }
}

impl Planner for Dictation {
    type Message = DictationMessage;
    /// A phrase from before a stop is sent on, to be refused and then kept.
    const TAKES_VOID_TURNS: bool = true;

    fn request(&mut self, turn: Turn, request: Arc<Request>, host: &mut Host<Self>) {
        let is_text =
            || words::split(&request.text).len() >= SURELY_TEXT && !self.commands.may_be_command(&request.text);
        if request.is_final || is_text() {
            host.turns.resume(turn);
        }
        self.waiting.extend(request.is_final.then_some((turn, request)));
    }

    fn outcome(&mut self, turn: Turn, outcome: &Outcome, host: &mut Host<Self>) {
        self.note(turn, outcome, host);
        self.save_kept(turn, host);
        if let Some(warning) = self.commands.scribe.vocabulary_file.take_warning() {
            host.say(turn, warning.sentence(&self.services.prompts));
        }
    }

    fn notice(&mut self, notice: &TurnNotice, host: &mut Host<Self>) {
        match *notice {
            TurnNotice::SpeechStarted(turn) if self.is_on(turn.source) => {
                let commands = Arc::clone(&self.commands);
                host.graph().spawn_blocking(move || {
                    let front = commands.world.sight().front_window().ok().flatten();
                    commands
                        .scribe
                        .notebook()
                        .begun_in
                        .extend(front.map(|window| (turn, window.id)));
                    DictationMessage::WindowNoted
                });
            }
            TurnNotice::Restarted => self.sent.clear(),
            TurnNotice::Stopped(turn) => self.end_aloud(turn, host),
            TurnNotice::NewScene => {
                self.leave(Turn::outside(Source::Desk), host);
                self.modes.clear();
            }
            // Any other way of addressing Sayso, such as sleep, takes the place of dictation.
            TurnNotice::ModeChanged { turn, ref mode } if mode != MODE => {
                self.modes.insert(turn.source, mode.clone());
                self.end_aloud(turn, host);
            }
            _ => {}
        }
    }

    fn message(&mut self, news: DictationMessage, host: &mut Host<Self>) {
        if let DictationMessage::Saved(turn, Err(error)) = &news {
            let values = json!({ "why": error.to_string() });
            host.say(*turn, self.services.prompts.render("dictation.kept_unsaved", values));
        }
        let DictationMessage::Read {
            turn,
            request,
            shown,
            intent,
        } = news
        else {
            return;
        };
        self.is_reading = false;
        if !self.is_on(turn.source) && !host.turns.is_void(turn) {
            return host.graph().emit(
                turn,
                Event::Ignored {
                    why: "dictation has ended".to_owned(),
                },
            );
        }
        self.secret_turns
            .extend((shown == MASK && !matches!(intent, DictationIntent::Order(_))).then_some(turn));
        host.turns.announce(turn, request.announced, shown);
        self.follow(turn, request, intent, host);
    }

    fn advance(&mut self, host: &mut Host<Self>) {
        let Some((_, next)) = self.waiting.front().filter(|_| !self.is_reading) else {
            return;
        };
        // What follows a command depends on its outcome, and a command on the text that is still being typed.
        let depends = self.sent.values().any(Option::is_none) || self.commands.may_be_command(&next.text);
        if (depends && self.sent.len() > usize::from(host.turns.gate_is_asking())) || self.sent.len() >= MOST_SENT {
            return;
        }
        let Some((turn, request)) = self.waiting.pop_front() else {
            return;
        };
        let (commands, lexicon) = (Arc::clone(&self.commands), Arc::clone(&host.turns.lexicon));
        let question = self.question.take();
        self.is_reading = true;
        let follows_text = self.sent.len() > usize::from(host.turns.gate_is_asking());
        host.graph().spawn_blocking(move || {
            let answer = question.and_then(|(mut call, ambiguity)| {
                ambiguity.settle(lexicon.choose(&request.text, &ambiguity.labels())?, &mut call.args);
                Some(Call::new(call.tool, call.args))
            });
            let intent = answer.map_or_else(
                || commands.read(&request, follows_text),
                |call| DictationIntent::Order(vec![call]),
            );
            let shown = match commands.world.sight().is_locked() {
                Ok(true) => MASK.to_owned(),
                _ => shown(&request, &commands.world),
            };
            let text = match intent {
                DictationIntent::Order(_) => String::new(),
                DictationIntent::Text | DictationIntent::Unclear => commands
                    .scribe
                    .rules
                    .with_marks_rescored(&request, &commands.scribe.english),
            };
            DictationMessage::Read {
                turn,
                shown,
                request: Arc::new(Request {
                    text,
                    ..Request::clone(&request)
                }),
                intent,
            }
        });
    }
}
