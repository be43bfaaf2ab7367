//! What is written to the store.

use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use sayso_tools::recall::MemoryNote;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fact {
    Observation(Box<Observation>),
    Decision(RecordedDecision),
    Note(MemoryNote),
}

/// A fact with its time and identity, so that writing it again after a lost answer changes nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemoryEntry {
    pub id: String,
    /// An `xsd:dateTime` with the local offset, so that `HOURS` gives the hour on the person's clock.
    pub at: String,
    pub fact: Fact,
}

impl MemoryEntry {
    pub fn new(fact: impl Into<Fact>, at: &Zoned) -> Self {
        let id = format!("{:x}-{:08x}", at.timestamp().as_microsecond(), fastrand::u32(..));
        Self {
            id,
            at: date_time(at),
            fact: fact.into(),
        }
    }

    pub fn now(fact: impl Into<Fact>) -> Self {
        Self::new(fact, &Zoned::now())
    }
}

fn date_time(at: &Zoned) -> String {
    at.strftime("%Y-%m-%dT%H:%M:%S%.6f%:z").to_string()
}

pub(crate) fn local_date_time(at: Timestamp) -> String {
    date_time(&at.to_zoned(TimeZone::system()))
}

/// One action, approval or denial.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observation {
    pub tool: String,
    pub outcome: String,
    /// The person's yes or no, if they were asked.
    pub approved: Option<bool>,
    pub app: Option<String>,
    pub topics: Vec<String>,
    pub people: Vec<String>,
    pub request: Option<String>,
    /// Shared by all the actions of one request.
    pub asked_at: Option<Timestamp>,
    pub workflow: Option<String>,
    pub reply: Option<SentReply>,
    /// The node of the Decision that it carried out.
    pub followed: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SentReply {
    pub text: Option<String>,
    pub words: usize,
    /// Empty if the person used none, and `None` if the reply shows nothing either way.
    pub greeting: Option<String>,
    pub sign_off: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RecordedDecision {
    /// `rank` or `draft`.
    pub kind: String,
    pub person: String,
    /// The nodes of traits.
    pub because: Vec<String>,
    pub guesses: usize,
}

/// A trait in a model's words.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposedTrait {
    pub statement: String,
    /// The `observation` of each action that shows it.
    pub evidence: Vec<String>,
}

impl From<Observation> for Fact {
    fn from(observation: Observation) -> Self {
        Self::Observation(Box::new(observation))
    }
}

impl From<RecordedDecision> for Fact {
    fn from(decision: RecordedDecision) -> Self {
        Self::Decision(decision)
    }
}

impl From<MemoryNote> for Fact {
    fn from(note: MemoryNote) -> Self {
        Self::Note(note)
    }
}
