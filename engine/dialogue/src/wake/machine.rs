//! Follows each turn from its first sound to its judgement. No I/O: time is an input, and effects are the output.

use std::collections::HashMap;
use std::time::Duration;

use sayso_pipeline::frames::{Heard, Request, Tone};
use sayso_pipeline::{Event, Mode, Signal, Source, Turn};

use super::attention::{Attention, Opening};
use super::judge::{AddressClassifier, AddressContext, Addressing};
use super::orders::ControlCommand;
use crate::contexts::{Awaited, ContextStack, Grammars, Route};

/// Speech that has not proved to be for Sayso by then stops holding up its work.
const DISMISS_AFTER: Duration = Duration::from_millis(900);
/// The silence after the wake phrase alone at which the tone sounds. Any sooner, it would sound over the command.
const TONE_AFTER: Duration = Duration::from_millis(500);

/// A complete command closes its turn at once. Words that begin this soon after it are the rest of the sentence.
const SAME_BREATH: Duration = Duration::from_millis(750);
/// How long after a request or a call a task may still be under way.
const TASK_LASTS: Duration = Duration::from_secs(20);

/// A talk button whose release was lost must not leave the microphone open for good.
const LONGEST_HOLD: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub enum WakeEffect {
    Signal(Signal),
    Emit(Turn, Event),
    Request(Turn, Request, Route),
    Tone(Turn, Tone),
    /// A prompt of the `wake` set.
    Say(Turn, String),
}

#[derive(Clone, Copy, Debug)]
pub struct Windows {
    pub follow_up: Duration,
    pub invitation: Duration,
}

#[derive(Default)]
struct OpenTurn {
    setting: AddressContext,
    /// Whether the other stages were last told that it is for Sayso, or that it is not.
    told: Option<bool>,
    woke: bool,
    stopped: bool,
    toned: bool,
    revision: Option<u32>,
    dismiss_at: Option<Duration>,
    tone_at: Option<Duration>,
}

pub struct WakeMachine {
    judge: AddressClassifier,
    windows: Windows,
    first_mode: Mode,
    sources: HashMap<Source, Attention>,
    contexts: ContextStack,
    open: HashMap<Turn, OpenTurn>,
    is_acting: bool,
    pub effects: Vec<WakeEffect>,
}

impl WakeMachine {
    pub fn new(judge: AddressClassifier, windows: Windows, first_mode: Mode) -> Self {
        let (sources, contexts, open) = Default::default();
        Self {
            judge,
            windows,
            first_mode,
            sources,
            contexts,
            open,
            is_acting: false,
            effects: Vec::new(),
        }
    }

    fn attention(&mut self, source: Source) -> &mut Attention {
        let attention = self
            .sources
            .entry(source)
            .or_insert_with(|| Attention::new(self.first_mode));
        attention.awaited = self.contexts.awaited_from(source);
        attention
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.open
            .values()
            .flat_map(|open| [open.dismiss_at, open.tone_at])
            .flatten()
            .min()
    }

    pub fn tick(&mut self, now: Duration) {
        for (turn, open) in &mut self.open {
            if open.dismiss_at.take_if(|at| *at <= now).is_some() {
                open.tell(*turn, false, &mut self.effects);
            }
            if open.tone_at.take_if(|at| *at <= now).is_some() {
                open.toned = true;
                self.effects.push(WakeEffect::Tone(*turn, Tone::Wake));
            }
        }
    }

    /// The talk keys were tapped: listen for one utterance, or give up doing so.
    pub fn tap(&mut self, source: Source, now: Duration) {
        let (invitation, turn) = (self.windows.invitation, Turn::outside(source));
        let attention = self.attention(source);
        let opens = !attention.is_invited(now);
        attention.invited_until = opens.then_some(now + invitation);
        self.effects.push(WakeEffect::Signal(Signal::Hush(source)));
        self.effects
            .push(WakeEffect::Tone(turn, if opens { Tone::Wake } else { Tone::Refused }));
    }

    pub fn signal(&mut self, signal: &Signal, now: Duration) {
        self.contexts.note(signal);
        match *signal {
            Signal::SpeechStarted(turn) => self.begin(turn, now),
            Signal::NewScene => (self.sources, self.open) = Default::default(),
            Signal::Acting(is_acting) => {
                self.is_acting = is_acting;
                self.open.values_mut().for_each(|open| open.setting.busy |= is_acting);
            }
            Signal::Reconsidering { source, open } => self.attention(source).reconsidering = open,
            Signal::Speaking {
                turn,
                reply,
                text: Some(_),
            } => {
                self.attention(turn.source).speaking = Some(reply);
                let heard_too = self.open.iter_mut().filter(|(open, _)| open.source == turn.source);
                for (_, open) in heard_too.filter(|(_, open)| open.told != Some(true)) {
                    (open.setting.busy, open.setting.over_reply) = (true, true);
                }
            }
            Signal::Delivered { turn, reply, whole, .. } => {
                let (until, attention) = (now + self.windows.follow_up, self.attention(turn.source));
                attention.speaking.take_if(|speaking| *speaking == reply);
                if whole && attention.earns_follow_up == Some(turn) {
                    attention.follow_up_until = Some(until);
                }
            }
            Signal::SetMode { source, mode } => {
                let attention = self.attention(source);
                (attention.mode, attention.asleep) = (mode, false);
                attention.close_windows();
                let mode = attention.name().to_owned();
                self.effects
                    .push(WakeEffect::Emit(Turn::outside(source), Event::Mode { mode }));
            }
            Signal::Invite(source) => self.tap(source, now),
            Signal::Talk { source, open } => {
                self.attention(source).held_until = open.then_some(now + LONGEST_HOLD);
                for (turn, state) in self.open.iter_mut().filter(|(turn, _)| open && turn.source == source) {
                    // The first word often comes just ahead of the button, but older talk is not what was meant.
                    if state.told.is_none() {
                        state.setting.opening = Some(Opening::Invited);
                        state.tell(*turn, true, &mut self.effects);
                    }
                }
            }
            _ => {}
        }
    }

    /// A follow-up earns another only by leading to a call, or a television could keep the window open for ever.
    pub fn proposed(&mut self, turn: Turn, now: Duration) {
        let (same_breath, attention) = (SAME_BREATH.min(self.windows.follow_up), self.attention(turn.source));
        attention.working_until = Some(now + TASK_LASTS);
        if attention.last_request == Some(turn) && attention.earns_follow_up.replace(turn).is_none() {
            attention.follow_up_until = Some(now + same_breath);
        }
    }

    fn begin(&mut self, turn: Turn, now: Duration) {
        let is_acting = self.is_acting;
        let attention = self.attention(turn.source);
        let (opening, over_reply) = (attention.opening(now), attention.speaking.is_some());
        let (questioned, reconsidering) = (attention.awaited.consent, attention.reconsidering);
        let working = attention.working_until.is_some_and(|until| now < until);
        let dictating = attention.awaited.dictation && !attention.awaited.answer;
        let busy = is_acting || over_reply;
        let is_open_mic = attention.mode == Mode::Awake || opening != Some(Opening::Standing);
        let choosing = !is_open_mic && self.contexts.closed_grammars(turn.source).is_some();
        let setting = AddressContext {
            opening,
            dictating,
            working,
            questioned,
            reconsidering,
            over_reply,
            busy,
            choosing,
            ..AddressContext::default()
        };
        let mut open = OpenTurn {
            setting,
            ..OpenTurn::default()
        };
        match opening {
            Some(Opening::Invited) => open.tell(turn, true, &mut self.effects),
            Some(Opening::Standing) if !over_reply => {}
            _ => open.dismiss_at = Some(now + DISMISS_AFTER),
        }
        self.open.insert(turn, open);
    }

    /// The grammars to test, if these words count only when they fit the open question or the marks.
    pub fn must_fit(&mut self, turn: Turn, heard: &Heard, now: Duration) -> Option<Grammars> {
        if !self.open.contains_key(&turn) {
            self.begin(turn, now);
        }
        let is_called = heard.typed || (heard.woke && self.attention(turn.source).mode != Mode::PushToTalk);
        let must_fit = self.open[&turn].setting.choosing && !is_called;
        must_fit.then(|| self.contexts.closed_grammars(turn.source).unwrap_or_default())
    }

    /// Whether the turn's next words fit. Those that do not are still dictated, if dictation is on.
    pub fn note_fit(&mut self, turn: Turn, fits: bool) {
        let is_dictating = self.attention(turn.source).awaited.dictation;
        if let Some(OpenTurn { setting, .. }) = self.open.get_mut(&turn) {
            setting.dictating = !fits && is_dictating;
            setting.off_grammar = !fits && !is_dictating;
        }
    }

    pub fn is_order(&self, text: &str) -> bool {
        self.judge.orders.find(text).is_some()
    }

    pub fn heard(&mut self, turn: Turn, heard: &Heard, now: Duration) {
        if !self.open.contains_key(&turn) {
            self.begin(turn, now);
        }
        let mut open = self.open.remove(&turn).expect("it was just begun");
        let (order, invitation) = (self.judge.orders.find(&heard.text), self.windows.invitation);
        let is_bare_word = order.is_none() || self.contexts.is_being_taught(turn.source, &heard.into());
        let attention = self.attention(turn.source);
        let follows_summons = attention.summoned_until.is_some_and(|until| heard.began < until);
        let heard = &Heard {
            woke: heard.woke || (follows_summons && order == Some(ControlCommand::Wake)),
            ..heard.clone()
        };
        if heard.is_final && (heard.woke || !heard.text.is_empty()) {
            attention.summoned_until = heard.text.is_empty().then_some(now + invitation);
        }
        let is_invited = open.setting.opening == Some(Opening::Invited);
        let is_called = heard.typed || (heard.woke && !is_invited && !heard.text.is_empty());
        open.setting.is_take = attention.awaited.take && !attention.asleep && !is_called && is_bare_word;
        let judgement = self.judge.judge(heard, open.setting, &self.sources[&turn.source]);
        open.tone_at = None;
        if let Addressing::NotForSayso(why) = judgement {
            self.pass_over(turn, heard, why, &mut open);
        } else {
            self.attend(turn, heard, judgement, &mut open, now);
        }
        if !heard.is_final {
            self.open.insert(turn, open);
        }
    }

    fn pass_over(&mut self, turn: Turn, heard: &Heard, why: &str, open: &mut OpenTurn) {
        // Until it has gone on for a while, it may yet turn into "stop" or the wake phrase.
        if heard.is_final || heard.ended >= heard.began + DISMISS_AFTER || open.told == Some(true) {
            open.tell(turn, false, &mut self.effects);
        }
        if heard.is_final && !open.stopped {
            self.effects
                .push(WakeEffect::Emit(turn, Event::Ignored { why: why.to_owned() }));
        }
    }

    fn attend(&mut self, turn: Turn, heard: &Heard, judgement: Addressing, open: &mut OpenTurn, now: Duration) {
        let is_invited = open.setting.opening == Some(Opening::Invited);
        if heard.woke && !heard.typed && !is_invited && !std::mem::replace(&mut open.woke, true) {
            self.effects.push(WakeEffect::Emit(turn, Event::Woke));
        }
        let is_unprompted = open.setting.busy || (open.setting.working && !heard.woke && !heard.typed);
        if judgement == Addressing::Order(ControlCommand::Stop) && is_unprompted && open.told != Some(true) {
            // It is left unaddressed, so that a short pause ends it. Amid other talk no pause may come.
            open.dismiss_at = None;
            if open.told == Some(false) {
                self.stop(turn, heard, open);
            }
        } else if judgement == Addressing::Reply && !heard.woke && !heard.is_final {
            // Much small talk starts like a reply.
        } else {
            if open.told != Some(true) && self.attention(turn.source).speaking.is_some() && !heard.typed {
                self.effects.push(WakeEffect::Signal(Signal::Hush(turn.source)));
            }
            open.tell(turn, true, &mut self.effects);
        }
        if heard.is_final {
            return self.conclude(turn, heard, judgement, open, now);
        }
        if judgement == Addressing::Summons && !open.toned && !is_invited {
            open.tone_at = Some(heard.ended + TONE_AFTER);
        }
        if open.told == Some(true)
            && !open.setting.is_take
            && open.revision.replace(heard.revision) != Some(heard.revision)
        {
            self.effects.push(WakeEffect::Emit(
                turn,
                Event::Hearing {
                    text: heard.text.clone(),
                },
            ));
            if judgement == Addressing::Request {
                self.forward(turn, heard, open.setting);
            }
        }
    }

    fn conclude(&mut self, turn: Turn, heard: &Heard, judgement: Addressing, open: &mut OpenTurn, now: Duration) {
        let (Windows { invitation, follow_up }, opening) = (self.windows, open.setting.opening);
        let attention = self.attention(turn.source);
        if judgement == Addressing::Summons && opening == Some(Opening::Invited) {
            // A cough or the tone itself neither uses up the invitation nor renews it.
            return self.effects.push(WakeEffect::Signal(Signal::Resume(turn)));
        }
        attention.close_windows();
        let announce = WakeEffect::Emit(
            turn,
            Event::Heard {
                text: heard.text.clone(),
            },
        );
        match judgement {
            Addressing::Order(ControlCommand::Stop) => self.stop(turn, heard, open),
            _ if heard.broken => self.effects.push(WakeEffect::Say(turn, "repeat".to_owned())),
            Addressing::Request => {
                (attention.last_request, attention.working_until) = (Some(turn), Some(now + TASK_LASTS));
                attention.earns_follow_up = (heard.woke || opening != Some(Opening::FollowUp)).then_some(turn);
                if attention.earns_follow_up.is_some() && !heard.typed && heard.ended < now {
                    attention.follow_up_until = Some(heard.ended + SAME_BREATH.min(follow_up));
                }
                return self.forward(turn, heard, open.setting);
            }
            Addressing::Order(order) => {
                attention.obey(order);
                let (mode, leaves_question) = (
                    attention.name(),
                    attention.asleep && attention.awaited != Awaited::default(),
                );
                self.effects
                    .extend([announce, WakeEffect::Emit(turn, Event::Mode { mode: mode.to_owned() })]);
                self.effects
                    .extend(leaves_question.then_some(WakeEffect::Signal(Signal::Stop(turn))));
                self.effects.push(WakeEffect::Say(turn, mode.replace('-', "_")));
            }
            Addressing::Reply => self.effects.push(announce),
            Addressing::Summons => attention.invited_until = (!heard.typed).then_some(now + invitation),
            Addressing::NotForSayso(_) => {}
        }
        self.effects.push(WakeEffect::Signal(Signal::Resume(turn)));
    }

    fn stop(&mut self, turn: Turn, heard: &Heard, open: &mut OpenTurn) {
        if !std::mem::replace(&mut open.stopped, true) {
            let attention = self.attention(turn.source);
            attention.close_windows();
            attention.working_until = None;
            // The other talk around it was not for Sayso, so it is left out of the event.
            let text = self
                .judge
                .orders
                .stop_among(&heard.text)
                .unwrap_or(&heard.text)
                .trim()
                .to_owned();
            self.effects.push(WakeEffect::Emit(turn, Event::Heard { text }));
            self.effects
                .extend([Signal::Stop(turn), Signal::Hush(turn.source)].map(WakeEffect::Signal));
        }
    }

    fn forward(&mut self, turn: Turn, heard: &Heard, setting: AddressContext) {
        if setting.is_take {
            let take = Request {
                acoustics: heard.acoustics.clone(),
                ..heard.into()
            };
            return self.effects.push(WakeEffect::Request(turn, take, Route::Lesson));
        }
        let text = self
            .judge
            .request_after_reply(heard, setting)
            .unwrap_or(&heard.text)
            .to_owned();
        let request = Request {
            text,
            ..Request::from(heard)
        };
        let route = self
            .contexts
            .route(turn.source, &request, setting.dictating && !heard.woke);
        self.effects.push(WakeEffect::Request(turn, request, route));
    }
}

impl OpenTurn {
    fn tell(&mut self, turn: Turn, is_addressed: bool, effects: &mut Vec<WakeEffect>) {
        self.dismiss_at = None;
        if self.told.replace(is_addressed) != Some(is_addressed) {
            effects.push(WakeEffect::Signal(if is_addressed {
                Signal::Addressed(turn)
            } else {
                Signal::Dismissed(turn)
            }));
        }
    }
}
