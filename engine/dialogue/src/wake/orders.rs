//! The words that `wake` obeys itself. They are in `tools/rules/listening.yaml`.

use sayso_language::words::plain;
use sayso_pipeline::data::{Library, Problems};
use schemars::JsonSchema;
use serde::Deserialize;

const FILE: &str = "tools/rules/listening.yaml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlCommand {
    Stop,
    Sleep,
    Mute,
    Wake,
    HandsFree,
    PushToTalk,
}

/// Phrases that are obeyed on this machine under every pipeline, when one is the whole utterance.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListeningFile {
    /// Drops all work, questions and speech.
    stop: Vec<String>,
    /// From awake to hands-free, and from any other mode to asleep.
    sleep: Vec<String>,
    /// From any mode to asleep.
    mute: Vec<String>,
    /// Out of sleep, or one step more attentive. The first is the one that Sayso tells people to say.
    wake: Vec<String>,
    #[serde(default)]
    hands_free: Vec<String>,
    #[serde(default)]
    push_to_talk: Vec<String>,
    /// Words that may stand around any of these.
    #[serde(default)]
    padding: Vec<String>,
}

pub struct Orders {
    /// Longest first. Padding has no order.
    phrases: Vec<(Vec<String>, Option<ControlCommand>)>,
    pub way_to_wake: String,
}

impl Orders {
    pub fn load(library: &Library) -> Result<Self, Problems> {
        let root = library.yaml(FILE)?;
        let file: ListeningFile = root.read()?;
        let way_to_wake = file.wake.first().cloned().unwrap_or_default();
        let lists = [
            ("stop", file.stop, Some(ControlCommand::Stop)),
            ("sleep", file.sleep, Some(ControlCommand::Sleep)),
            ("mute", file.mute, Some(ControlCommand::Mute)),
            ("wake", file.wake, Some(ControlCommand::Wake)),
            ("hands_free", file.hands_free, Some(ControlCommand::HandsFree)),
            ("push_to_talk", file.push_to_talk, Some(ControlCommand::PushToTalk)),
            ("padding", file.padding, None),
        ];
        let (mut phrases, mut problems) = (Vec::<(Vec<String>, _)>::new(), Problems::default());
        for (key, list, order) in lists {
            if list.is_empty() && matches!(order, Some(ControlCommand::Stop | ControlCommand::Wake)) {
                let problem = root.place_of(&[key]).problem(format!("`{key}` has no phrase"));
                problems.push(problem.help("add one, since nobody could do without it and keep their hands free"));
            }
            for (index, phrase) in list.iter().enumerate() {
                let (words, place) = (plain(phrase), root.place_of(&[key, &index.to_string()]));
                if words.is_empty() {
                    problems.push(place.problem("this phrase has no words").help("remove it"));
                } else if phrases.iter().any(|(known, other)| *known == words && *other != order) {
                    problems.push(
                        place
                            .problem(format!("`{phrase}` is in two lists"))
                            .help("keep it in one"),
                    );
                }
                phrases.push((words, order));
            }
        }
        phrases.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        problems.or(Self { phrases, way_to_wake })
    }

    /// The order that the whole text amounts to. After a false start, as in "stop, stop listening", the last counts.
    pub fn find(&self, text: &str) -> Option<ControlCommand> {
        let words = plain(text);
        let (mut rest, mut found) = (&words[..], None);
        while !rest.is_empty() {
            let (phrase, order) = self.phrases.iter().find(|(phrase, _)| rest.starts_with(phrase))?;
            (rest, found) = (&rest[phrase.len()..], order.or(found));
        }
        found
    }

    /// Whether it is a few words that end in an order to stop: what is left of an echo often comes before one.
    pub fn ends_in_stop(&self, text: &str) -> bool {
        matches!(&plain(text)[..], [_, last] | [_, _, last] if self.find(last) == Some(ControlCommand::Stop))
    }

    /// A clause that is nothing but an order to stop, as when it is called out over other talk.
    pub fn stop_among<'text>(&self, text: &'text str) -> Option<&'text str> {
        text.split(['.', ',', '!', '?'])
            .find(|clause| self.find(clause) == Some(ControlCommand::Stop))
    }
}
