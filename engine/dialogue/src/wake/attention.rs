//! What one source's speech needs in order to be for Sayso.

use std::time::Duration;

use sayso_pipeline::frames::ReplyId;
use sayso_pipeline::{Mode, Turn};

use super::orders::ControlCommand;
use crate::contexts::Awaited;

/// Why a turn needs no wake phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// The person has just asked for attention, by a button or by the wake phrase alone.
    Invited,
    /// Sayso is awake, taking dictation or waiting for an answer.
    Standing,
    FollowUp,
}

#[derive(Debug)]
pub struct Attention {
    pub mode: Mode,
    /// Deaf to all but the order to wake, whatever the mode.
    pub asleep: bool,
    /// Set while the talk button is down.
    pub held_until: Option<Duration>,
    pub invited_until: Option<Duration>,
    pub follow_up_until: Option<Duration>,
    /// The wake phrase was said alone while it counts for nothing, so "wake up" may follow.
    pub summoned_until: Option<Duration>,
    /// The turn whose reply opens the follow-up window.
    pub earns_follow_up: Option<Turn>,
    /// The last turn that was passed on.
    pub last_request: Option<Turn>,
    /// Between the steps of a task nothing acts or talks, but there is still something to stop.
    pub working_until: Option<Duration>,
    pub awaited: Awaited,
    pub reconsidering: bool,
    pub speaking: Option<ReplyId>,
}

impl Attention {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            asleep: false,
            held_until: None,
            invited_until: None,
            follow_up_until: None,
            summoned_until: None,
            earns_follow_up: None,
            last_request: None,
            working_until: None,
            awaited: Awaited::default(),
            reconsidering: false,
            speaking: None,
        }
    }

    pub fn is_invited(&self, now: Duration) -> bool {
        self.held_until.max(self.invited_until).is_some_and(|until| now < until)
    }

    /// For speech that begins now.
    pub fn opening(&self, now: Duration) -> Option<Opening> {
        let follows_up = self.mode == Mode::HandsFree && self.follow_up_until.is_some_and(|until| now < until);
        if self.is_invited(now) {
            Some(Opening::Invited)
        } else if self.asleep {
            None
        } else if self.mode == Mode::Awake || self.awaited.answer || self.awaited.dictation || self.awaited.take {
            Some(Opening::Standing)
        } else {
            (follows_up && !self.awaited.consent).then_some(Opening::FollowUp)
        }
    }

    pub fn close_windows(&mut self) {
        (
            self.invited_until,
            self.follow_up_until,
            self.earns_follow_up,
            self.last_request,
        ) = (None, None, None, None);
    }

    pub fn obey(&mut self, order: ControlCommand) {
        (self.mode, self.asleep) = match (order, self.mode) {
            (ControlCommand::Stop, _) => return,
            (ControlCommand::Sleep, Mode::Awake) => (Mode::HandsFree, self.asleep),
            (ControlCommand::Sleep | ControlCommand::Mute, mode) => (mode, true),
            (ControlCommand::Wake, Mode::PushToTalk) | (ControlCommand::HandsFree, _) => (Mode::HandsFree, false),
            (ControlCommand::Wake, mode) if self.asleep => (mode, false),
            (ControlCommand::Wake, _) => (Mode::Awake, false),
            (ControlCommand::PushToTalk, _) => (Mode::PushToTalk, false),
        };
    }

    /// As the `mode` event gives it.
    pub fn name(&self) -> &'static str {
        match self.mode {
            _ if self.asleep => "asleep",
            Mode::HandsFree => "hands-free",
            Mode::PushToTalk => "push-to-talk",
            Mode::Awake => "awake",
        }
    }
}
