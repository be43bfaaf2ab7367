//! The conversation as text, which is all that a new connection can be given.

use std::collections::VecDeque;

use serde_json::Value;

use crate::realtime::wire::{self, MessageRole};

/// Bytes of text kept; the oldest go first. About 6,000 tokens.
const LIMIT: usize = 24_000;

#[derive(Default)]
pub(super) struct ConversationItems(VecDeque<(MessageRole, String)>);

impl ConversationItems {
    pub fn push(&mut self, role: MessageRole, text: String) {
        if !text.trim().is_empty() {
            self.0.push_back((role, text));
        }
        while self.0.len() > 1 && self.0.iter().map(|(_, text)| text.len()).sum::<usize>() > LIMIT {
            self.0.pop_front();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn frames(&self) -> impl Iterator<Item = Value> {
        self.0.iter().map(|(role, text)| wire::message(*role, text))
    }
}
