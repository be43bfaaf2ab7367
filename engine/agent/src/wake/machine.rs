//! Follows each turn from its first sound to its judgement. No I/O: time is an input, and effects are the output.

use std::collections::HashMap;
use std::time::Duration;

use sayso_pipeline::frames::{Heard, Request, Tone};
use sayso_pipeline::{Event, Expectation, Mode, Signal, Source, Turn};

use super::attention::{Attention, Opening};
use super::judge::{Judge, Judgement, Setting};
use super::orders::Order;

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

/// Which stage a request is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Decider,
    Dictation,
}

#[derive(Debug)]
pub enum Effect {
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
struct Open {
    setting: Setting,
    /// Whether the other stages were last told that it is for Sayso, or that it is not.
    told: Option<bool>,
    woke: bool,
    stopped: bool,
    toned: bool,
    revision: Option<u32>,
    dismiss_at: Option<Duration>,
    tone_at: Option<Duration>,
}

pub struct Machine {
    judge: Judge,
    windows: Windows,
    first_mode: Mode,
    sources: HashMap<Source, Attention>,
    open: HashMap<Turn, Open>,
    is_acting: bool,
    pub effects: Vec<Effect>,
}

impl Machine {
    pub fn new(judge: Judge, windows: Windows, first_mode: Mode) -> Self {
        let (sources, open) = Default::default();
        Self { judge, windows, first_mode, sources, open, is_acting: false, effects: Vec::new() }
    }

    fn attention(&mut self, source: Source) -> &mut Attention {
        self.sources.entry(source).or_insert_with(|| Attention::new(self.first_mode))
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.open.values().flat_map(|open| [open.dismiss_at, open.tone_at]).flatten().min()
    }

    pub fn tick(&mut self, now: Duration) {
        for (turn, open) in &mut self.open {
            if open.dismiss_at.take_if(|at| *at <= now).is_some() {
                open.tell(*turn, false, &mut self.effects);
            }
            if open.tone_at.take_if(|at| *at <= now).is_some() {
                open.toned = true;
                self.effects.push(Effect::Tone(*turn, Tone::Wake));
            }
        }
    }

    /// The talk keys were tapped: listen for one utterance, or give up doing so.
    pub fn tap(&mut self, source: Source, now: Duration) {
        let (invitation, turn) = (self.windows.invitation, Turn::outside(source));
        let attention = self.attention(source);
        let opens = !attention.is_invited(now);
        attention.invited_until = opens.then_some(now + invitation);
        self.effects.push(Effect::Signal(Signal::Hush(source)));
        self.effects.push(Effect::Tone(turn, if opens { Tone::Wake } else { Tone::Refused }));
    }

    pub fn signal(&mut self, signal: &Signal, now: Duration) {
        match *signal {
            Signal::SpeechStarted(turn) => self.begin(turn, now),
            Signal::NewScene => (self.sources, self.open) = Default::default(),
            Signal::Acting(is_acting) => {
                self.is_acting = is_acting;
                self.open.values_mut().for_each(|open| open.setting.busy |= is_acting);
            }
            Signal::Expecting { turn, what } => self.attention(turn.source).expected.push(what),
            Signal::Offered { turn, ref offer } => self.attention(turn.source).offer = Some(offer.clone()),
            Signal::Settled { turn, what } => self.attention(turn.source).expected.retain(|it| *it != what),
            Signal::Reconsidering { source, open } => self.attention(source).reconsidering = open,
            Signal::Speaking { turn, reply, text: Some(_) } => {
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
                self.effects.push(Effect::Emit(Turn::outside(source), Event::Mode { mode }));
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
        attention.offer = None;
        if attention.last_request == Some(turn) && attention.earns_follow_up.replace(turn).is_none() {
            attention.follow_up_until = Some(now + same_breath);
        }
    }

    fn begin(&mut self, turn: Turn, now: Duration) {
        let is_acting = self.is_acting;
        let attention = self.attention(turn.source);
        let (opening, over_reply) = (attention.opening(now), attention.speaking.is_some());
        let (questioned, reconsidering) = (attention.expects(Expectation::Consent), attention.reconsidering);
        let working = attention.working_until.is_some_and(|until| now < until);
        let dictating = attention.expects(Expectation::Dictation) && !attention.expects(Expectation::Answer);
        let busy = is_acting || over_reply;
        let choosing = opening == Some(Opening::Standing) && attention.is_choosing();
        let off_grammar = false;
        let setting =
            Setting { opening, dictating, working, questioned, reconsidering, over_reply, busy, choosing, off_grammar };
        let mut open = Open { setting, ..Open::default() };
        match opening {
            Some(Opening::Invited) => open.tell(turn, true, &mut self.effects),
            Some(Opening::Standing) if !over_reply => {}
            _ => open.dismiss_at = Some(now + DISMISS_AFTER),
        }
        self.open.insert(turn, open);
    }

    /// The labels on offer, if these words count only when they fit the open question or the marks.
    pub fn must_fit(&mut self, turn: Turn, heard: &Heard, now: Duration) -> Option<Vec<String>> {
        if !self.open.contains_key(&turn) {
            self.begin(turn, now);
        }
        let is_called = heard.typed || (heard.woke && self.attention(turn.source).mode != Mode::PushToTalk);
        (self.open[&turn].setting.choosing && !is_called).then(|| self.attention(turn.source).labels())
    }

    /// Whether the turn's next words fit. Those that do not are still dictated, if dictation is on.
    pub fn note_fit(&mut self, turn: Turn, fits: bool) {
        let is_dictating = self.attention(turn.source).expects(Expectation::Dictation);
        if let Some(Open { setting, .. }) = self.open.get_mut(&turn) {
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
        let judgement = self.judge.judge(heard, open.setting, &self.sources[&turn.source]);
        open.tone_at = None;
        if let Judgement::NotForSayso(why) = judgement {
            self.pass_over(turn, heard, why, &mut open);
        } else {
            self.attend(turn, heard, judgement, &mut open, now);
        }
        if !heard.is_final {
            self.open.insert(turn, open);
        }
    }

    fn pass_over(&mut self, turn: Turn, heard: &Heard, why: &str, open: &mut Open) {
        // Until it has gone on for a while, it may yet turn into "stop" or the wake phrase.
        if heard.is_final || heard.ended >= heard.began + DISMISS_AFTER || open.told == Some(true) {
            open.tell(turn, false, &mut self.effects);
        }
        if heard.is_final && !open.stopped {
            self.effects.push(Effect::Emit(turn, Event::Ignored { why: why.to_owned() }));
        }
    }

    fn attend(&mut self, turn: Turn, heard: &Heard, judgement: Judgement, open: &mut Open, now: Duration) {
        let is_invited = open.setting.opening == Some(Opening::Invited);
        if heard.woke && !heard.typed && !is_invited && !std::mem::replace(&mut open.woke, true) {
            self.effects.push(Effect::Emit(turn, Event::Woke));
        }
        let is_unprompted = open.setting.busy || (open.setting.working && !heard.woke && !heard.typed);
        if judgement == Judgement::Order(Order::Stop) && is_unprompted && open.told != Some(true) {
            // It is left unaddressed, so that a short pause ends it. Amid other talk no pause may come.
            open.dismiss_at = None;
            if open.told == Some(false) {
                self.stop(turn, heard, open);
            }
        } else if judgement == Judgement::Reply && !heard.woke && !heard.is_final {
            // Much small talk starts like a reply.
        } else {
            if open.told != Some(true) && self.attention(turn.source).speaking.is_some() && !heard.typed {
                self.effects.push(Effect::Signal(Signal::Hush(turn.source)));
            }
            open.tell(turn, true, &mut self.effects);
        }
        if heard.is_final {
            return self.conclude(turn, heard, judgement, open, now);
        }
        if judgement == Judgement::Summons && !open.toned && !is_invited {
            open.tone_at = Some(heard.ended + TONE_AFTER);
        }
        if open.told == Some(true) && open.revision.replace(heard.revision) != Some(heard.revision) {
            self.effects.push(Effect::Emit(turn, Event::Hearing { text: heard.text.clone() }));
            if judgement == Judgement::Request {
                self.forward(turn, heard, open.setting);
            }
        }
    }

    fn conclude(&mut self, turn: Turn, heard: &Heard, judgement: Judgement, open: &mut Open, now: Duration) {
        let (Windows { invitation, follow_up }, opening) = (self.windows, open.setting.opening);
        let attention = self.attention(turn.source);
        if judgement == Judgement::Summons && opening == Some(Opening::Invited) {
            // A cough or the tone itself neither uses up the invitation nor renews it.
            return self.effects.push(Effect::Signal(Signal::Resume(turn)));
        }
        attention.close_windows();
        let announce = Effect::Emit(turn, Event::Heard { text: heard.text.clone() });
        match judgement {
            Judgement::Order(Order::Stop) => self.stop(turn, heard, open),
            _ if heard.broken => self.effects.push(Effect::Say(turn, "repeat".to_owned())),
            Judgement::Request => {
                (attention.last_request, attention.working_until) = (Some(turn), Some(now + TASK_LASTS));
                attention.earns_follow_up = (heard.woke || opening != Some(Opening::FollowUp)).then_some(turn);
                if attention.earns_follow_up.is_some() && !heard.typed && heard.ended < now {
                    attention.follow_up_until = Some(heard.ended + SAME_BREATH.min(follow_up));
                }
                return self.forward(turn, heard, open.setting);
            }
            Judgement::Order(order) => {
                attention.obey(order);
                let (mode, leaves_question) = (attention.name(), attention.asleep && !attention.expected.is_empty());
                self.effects.extend([announce, Effect::Emit(turn, Event::Mode { mode: mode.to_owned() })]);
                self.effects.extend(leaves_question.then_some(Effect::Signal(Signal::Stop(turn))));
                self.effects.push(Effect::Say(turn, mode.replace('-', "_")));
            }
            Judgement::Reply => self.effects.push(announce),
            Judgement::Summons => attention.invited_until = (!heard.typed).then_some(now + invitation),
            Judgement::NotForSayso(_) => {}
        }
        self.effects.push(Effect::Signal(Signal::Resume(turn)));
    }

    fn stop(&mut self, turn: Turn, heard: &Heard, open: &mut Open) {
        if !std::mem::replace(&mut open.stopped, true) {
            let attention = self.attention(turn.source);
            attention.close_windows();
            attention.working_until = None;
            // The other talk around it was not for Sayso, so it is left out of the event.
            let text = self.judge.orders.stop_among(&heard.text).unwrap_or(&heard.text).trim().to_owned();
            self.effects.push(Effect::Emit(turn, Event::Heard { text }));
            self.effects.extend([Signal::Stop(turn), Signal::Hush(turn.source)].map(Effect::Signal));
        }
    }

    fn forward(&mut self, turn: Turn, heard: &Heard, setting: Setting) {
        let route = if setting.dictating && !heard.woke { Route::Dictation } else { Route::Decider };
        let text = self.judge.request_after_reply(heard, setting).unwrap_or(&heard.text).to_owned();
        let Heard { revision, is_final, typed, acoustics, .. } = heard.clone();
        let request = Request { text, revision, is_final, typed, acoustics, announced: false };
        self.effects.push(Effect::Request(turn, request, route));
    }
}

impl Open {
    fn tell(&mut self, turn: Turn, is_addressed: bool, effects: &mut Vec<Effect>) {
        self.dismiss_at = None;
        if self.told.replace(is_addressed) != Some(is_addressed) {
            effects.push(Effect::Signal(if is_addressed { Signal::Addressed(turn) } else { Signal::Dismissed(turn) }));
        }
    }
}
