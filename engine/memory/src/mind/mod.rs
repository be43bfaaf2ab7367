//! What Sayso does with its memory: it observes, ranks, drafts, explains and analyses.

mod analysis;
mod draft;
mod explain;
mod observe;
mod style;
mod write_queue;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use jiff::Timestamp;
use parking_lot::Mutex;
use sayso_pipeline::Services;
use sayso_pipeline::data::Problems;
use sayso_tools::recall::{self, Draft, MemoryNote, Recall, Row, Writer};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Result;
use crate::memory::Memory;
use crate::record::{Fact, MemoryEntry, ProposedTrait, RecordedDecision};
use crate::rules::{Autonomy, MemoryRules};
use crate::schema::{iri, values};
use crate::store::logged_node;
use crate::text::Contact;
use crate::vocabulary::Origin;
use write_queue::WriteQueue;

pub use analysis::Analysis;
pub use explain::Explanation;
pub use observe::TurnContext;

/// How many of the latest actions a model sees when it is asked for traits.
const SHOWN_TO_MODEL: usize = 50;

pub struct MemoryService {
    pub(crate) memory: Arc<Memory>,
    pub(crate) scribe: WriteQueue,
    autonomy: Autonomy,
    /// Weak, since the services own this.
    services: Weak<Services>,
    decided: Mutex<Option<Decided>>,
}

/// The latest decision, kept so that the action which carries it out can point to it.
#[derive(Clone)]
struct Decided {
    node: String,
    at: Timestamp,
    person: Contact,
    /// A draft, and the words that were dictated for it.
    draft: Option<(String, String)>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Proposals {
    traits: Vec<ProposedTrait>,
}

impl MemoryService {
    /// The run's one mind. From then on the agent finds it as its [`Recall`].
    pub fn shared(services: &Arc<Services>) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            let mind = Arc::new(Self {
                memory: Memory::shared(services)?,
                scribe: WriteQueue::default(),
                autonomy: Autonomy::load(&services.library)?,
                services: Arc::downgrade(services),
                decided: Mutex::default(),
            });
            services.provide::<Arc<dyn Recall>>(mind.clone());
            Ok(mind)
        })
    }

    pub(crate) fn rules(&self) -> &MemoryRules {
        &self.memory.schema.rules
    }

    pub(crate) fn say(&self, prompt: &str, values: Value) -> String {
        self.memory.schema.prompts.render(&format!("memory.{prompt}"), values)
    }

    fn writer(&self) -> Option<Arc<dyn Writer>> {
        recall::writer(&*self.services.upgrade()?)
    }

    /// The store, with all that this process has to tell it. A write that fails is reported by the stage.
    pub(crate) fn up_to_date(&self) -> &Memory {
        let _ = self.scribe.write(&self.memory);
        &self.memory
    }

    fn remember(&self, fact: impl Into<Fact>) -> Option<String> {
        let entry = MemoryEntry::now(fact);
        let node = logged_node(&entry, Origin::Own);
        if !self.memory.is_dry_run {
            self.scribe.add(entry);
        }
        node.map(|node| node.into_string())
    }

    fn decide(&self, decision: RecordedDecision, draft: Option<(String, String)>) -> Option<String> {
        let person = Contact::parse(&decision.person);
        let node = self.remember(decision)?;
        *self.decided.lock() = Some(Decided {
            node: node.clone(),
            at: Timestamp::now(),
            person,
            draft,
        });
        Some(node)
    }

    fn rows<T: DeserializeOwned>(&self, traversal: &str, values: &Row) -> Result<Vec<T>> {
        Ok(serde_json::from_value(self.memory.traverse(traversal, values)?.into())?)
    }

    /// Each person's score, and the trait that counts most towards it.
    fn standings(&self, people: &[String]) -> Result<Vec<(f64, Option<String>)>> {
        #[derive(Deserialize)]
        struct Standing {
            person: String,
            r#trait: Option<String>,
            score: f64,
        }
        let nodes = self.up_to_date().identify(people)?;
        let mut scores: HashMap<_, _> = nodes.iter().flatten().map(|node| (node.clone(), (0.0, None))).collect();
        let known = values([("person", scores.keys().map(|node| iri(node)).collect())]);
        for standing in self.rows::<Standing>("standing", &known)? {
            let (score, reason) = scores.entry(standing.person).or_default();
            *score += standing.score;
            *reason = reason.take().or(standing.r#trait);
        }
        Ok(nodes
            .iter()
            .map(|node| node.as_ref().map(|node| scores[node].clone()).unwrap_or_default())
            .collect())
    }

    /// Asks the configured model, if there is one, for traits that the latest actions show.
    /// Nobody asked for this, so a failure is only logged.
    pub(crate) fn propose(&self) {
        let Some(writer) = self.writer() else { return };
        let propose = || -> anyhow::Result<()> {
            let material = json!({ "actions": self.recent(SHOWN_TO_MODEL)? });
            let proposals: Proposals = self
                .ask_model(&*writer, "propose", &material)
                .map_err(anyhow::Error::msg)?;
            // The run may have ended, and closed the store, while the model thought.
            if self.scribe.is_heeded() {
                self.memory.consider(proposals.traits)?;
            }
            Ok(())
        };
        propose().unwrap_or_else(|error| log::warn!("the model proposed no traits: {error}"));
    }

    fn ask_model<T>(&self, writer: &dyn Writer, task: &str, material: &Value) -> Result<T, String>
    where
        T: DeserializeOwned + JsonSchema,
    {
        let instructions = self.say(&format!("model_{task}"), json!({}));
        let answer = writer.write(&instructions, material, schemars::schema_for!(T).as_value())?;
        serde_json::from_value(answer).map_err(|_| self.say("model_garbled", json!({})))
    }
}

impl Recall for MemoryService {
    fn traverse(&self, name: &str, values: &Row) -> anyhow::Result<Vec<Row>> {
        Ok(self.up_to_date().traverse(name, values)?)
    }

    fn note(&self, note: MemoryNote) {
        self.remember(note);
    }

    fn rank(&self, people: &[String]) -> Vec<usize> {
        let standings = self.standings(people).unwrap_or_else(|error| {
            log::warn!("nobody is ranked first: {error}");
            vec![(0.0, None); people.len()]
        });
        let mut order: Vec<_> = (0..people.len()).collect();
        order.sort_by(|one, other| standings[*other].0.total_cmp(&standings[*one].0));
        if let Some(&first) = order.first() {
            let because = Vec::from_iter(standings[first].1.clone());
            let (kind, person) = ("rank".to_owned(), people[first].clone());
            self.decide(
                RecordedDecision {
                    kind,
                    person,
                    guesses: because.len(),
                    because,
                },
                None,
            );
        }
        order
    }

    fn recent(&self, count: usize) -> anyhow::Result<Vec<Row>> {
        Ok(self.up_to_date().latest("recent", &Row::new(), count)?)
    }

    fn draft(&self, to: &str, topic: &str, words: &str) -> Draft {
        self.draft_reply(to, topic, words.trim())
    }
}
