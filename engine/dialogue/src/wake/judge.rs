//! Who some words are for. This is the rule that unaddressed speech does nothing.

use sayso_executor::gate::consent::{Consent, Reply};
use sayso_pipeline::Mode;
use sayso_pipeline::frames::Heard;

use super::attention::{Attention, Opening};
use super::orders::{ControlCommand, Orders};

/// How things stood when a turn began.
#[derive(Clone, Copy, Debug, Default)]
pub struct AddressContext {
    pub opening: Option<Opening>,
    /// The gate was waiting for a yes or no.
    pub questioned: bool,
    /// The gate had just had a no, and would take a yes.
    pub reconsidering: bool,
    /// Sayso was taking dictation, and had asked nothing.
    pub dictating: bool,
    /// Only an open question or the marks let speech in with no wake phrase, so it must fit them.
    pub choosing: bool,
    /// The words so far do not.
    pub off_grammar: bool,
    /// The sound so far is a take for a lesson.
    pub is_take: bool,
    /// Sayso was acting or talking, or began to during the turn.
    pub busy: bool,
    /// Sayso was lately given a task, or made a call.
    pub working: bool,
    /// Sayso was talking.
    pub over_reply: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// With the reason, for the `ignored` event.
    NotForSayso(&'static str),
    /// For Sayso, with no words yet.
    Summons,
    Order(ControlCommand),
    /// The gate's to read.
    Reply,
    Request,
}

pub struct AddressClassifier {
    pub orders: Orders,
    pub consent: std::sync::Arc<Consent>,
}

impl AddressClassifier {
    /// The gate reads the "no" of "no, click save", and the rest goes on.
    pub fn request_after_reply<'text>(&self, heard: &'text Heard, setting: AddressContext) -> Option<&'text str> {
        self.consent.request_after(&heard.text).filter(|_| setting.questioned)
    }

    pub fn judge(&self, heard: &Heard, setting: AddressContext, attention: &Attention) -> Addressing {
        let order = self.orders.find(&heard.text);
        let is_deliberate = heard.typed || setting.opening == Some(Opening::Invited);
        let heeds_wake_phrase = !attention.asleep && attention.mode != Mode::PushToTalk;
        let is_called = is_deliberate || (heard.woke && (heeds_wake_phrase || order == Some(ControlCommand::Wake)));
        let is_addressed = is_called
            || match setting.opening {
                Some(Opening::Standing) => !(setting.off_grammar || (heard.doubtful && setting.over_reply)),
                Some(Opening::FollowUp) => !heard.doubtful,
                _ => false,
            };
        let is_dictating = setting.dictating && !attention.asleep;
        let is_waiting = setting.questioned
            || attention.awaited.answer
            || attention.awaited.take
            || (setting.working && !is_dictating);
        let is_stoppable = setting.busy || (is_waiting && !attention.asleep);
        let may_hold_echo = setting.over_reply && !is_called && !is_dictating;
        let is_stop = order == Some(ControlCommand::Stop)
            || ((!is_addressed || may_hold_echo) && self.orders.stop_among(&heard.text).is_some())
            || (may_hold_echo && self.orders.ends_in_stop(&heard.text));
        let is_reply = match self.consent.classify(&heard.text) {
            Reply::NotAReply => false,
            Reply::Consent => setting.questioned || setting.reconsidering,
            _ => setting.questioned,
        };
        let may_go_on = is_called || (is_addressed && !is_dictating && !heard.doubtful);
        match order {
            _ if setting.is_take && (setting.over_reply || heard.doubtful) => {
                Addressing::NotForSayso("not clearly a take")
            }
            _ if setting.is_take => Addressing::Request,
            _ if is_stop && is_stoppable => Addressing::Order(ControlCommand::Stop),
            // Dictated words are text, unless the wake phrase marks them as an order or they close the microphone.
            Some(order) if is_addressed && (!is_dictating || heard.woke || order == ControlCommand::Mute) => {
                Addressing::Order(order)
            }
            _ if may_go_on && self.request_after_reply(heard, setting).is_some() => Addressing::Request,
            _ if is_reply && heard.doubtful && !is_called => Addressing::NotForSayso("not clearly a reply"),
            _ if is_reply => Addressing::Reply,
            _ if heard.text.is_empty() && is_called && heard.woke => Addressing::Summons,
            _ if heard.text.is_empty() => Addressing::NotForSayso("no words"),
            _ if is_addressed => Addressing::Request,
            _ if attention.asleep => Addressing::NotForSayso("asleep"),
            _ if attention.mode == Mode::PushToTalk => Addressing::NotForSayso("the talk keys were not pressed"),
            _ => Addressing::NotForSayso("no wake phrase"),
        }
    }
}
