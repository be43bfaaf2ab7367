//! What a stand-in for a model that calls functions answers, one [`Answer`] for each time that it is asked.

use std::collections::VecDeque;
use std::time::Duration;

use serde_json::Value;

pub const OPENAI_KEY: &str = "stand-in-openai-key";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The connection breaks after what the answer holds, before its proper end.
    Drops,
    /// Nothing follows what the answer holds, until the client gives up or cancels.
    Stalls,
    RateLimited,
    /// The answer ends at the token limit.
    CutOff,
}

type Reaction = Box<dyn FnOnce(&str) -> Answer + Send>;

#[derive(Default)]
pub struct Answer {
    pub words: Option<String>,
    /// Names, and arguments as they go on the wire.
    pub calls: Vec<(String, String)>,
    pub delay: Duration,
    pub trouble: Option<Trouble>,
    reaction: Option<Reaction>,
}

pub fn say(words: &str) -> Answer {
    Answer {
        words: Some(words.to_owned()),
        ..Answer::default()
    }
}

pub fn call(tool: &str, arguments: Value) -> Answer {
    Answer::default().and_call(tool, arguments)
}

pub fn trouble(trouble: Trouble) -> Answer {
    Answer::default().but(trouble)
}

/// An answer that depends on the last tool result.
pub fn react(reaction: impl FnOnce(&str) -> Answer + Send + 'static) -> Answer {
    Answer {
        reaction: Some(Box::new(reaction)),
        ..Answer::default()
    }
}

impl Answer {
    /// A JSON string stands for itself, so that arguments can be malformed.
    pub fn and_call(mut self, tool: &str, arguments: Value) -> Self {
        self.calls.push((
            tool.to_owned(),
            arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned),
        ));
        self
    }

    pub fn but(self, trouble: Trouble) -> Self {
        Self {
            trouble: Some(trouble),
            ..self
        }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

#[derive(Default)]
pub struct Answers(pub VecDeque<Answer>);

impl Answers {
    /// When the script has run out, the model has nothing to say.
    pub fn next(&mut self, last_result: &str) -> Answer {
        let mut answer = self.0.pop_front().unwrap_or_default();
        answer.reaction.take().map_or(answer, |reaction| reaction(last_result))
    }
}

/// `name` with its id, as a reading of the screen lists it.
pub fn label_in(result: &str, name: &str) -> String {
    let (_, rest) = result
        .split_once(&format!("\\n{name} #"))
        .unwrap_or_else(|| panic!("no {name} in {result}"));
    format!("{name} #{}", rest.split(' ').next().unwrap())
}
