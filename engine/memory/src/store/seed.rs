//! Demo data: an invented half year, written and distilled by the same code as the person's own.

use fastrand::Rng;
use jiff::{SignedDuration, Zoned};
use oxigraph::store::Store;
use sayso_tools::recall::MemoryNote;

use super::MemoryGraph;
use super::encode::Encoder;
use super::quads::contents;
use crate::error::{Error, Result};
use crate::record::{MemoryEntry, Observation, RecordedDecision, SentReply};
use crate::rules::Demo;
use crate::schema::values;
use crate::vocabulary::Origin;

const SEED_LIMIT: usize = 1_000_000;
const DAYS: usize = 180;

impl MemoryGraph {
    pub fn seed(&self, demo: &Demo, observations: usize) -> Result<()> {
        if observations > SEED_LIMIT {
            return Err(Error::BadRequest(format!(
                "that is over the limit of {SEED_LIMIT} observations"
            )));
        }
        let mut progress = self.progress();
        let (store, now, mut random) = (self.store(), Zoned::now(), Rng::with_seed(observations as u64));
        let mut encoder = Encoder::new(&store, Origin::Seeded);
        let seeded = (0..observations).flat_map(|index| {
            let days_ago = 1 + index * DAYS.min(observations / 10) / observations;
            let encoded = invent(demo, &now, days_ago, &mut random)
                .iter()
                .try_for_each(|entry| encoder.encode(entry));
            encoded
                .err()
                .map(Err)
                .into_iter()
                .chain(std::mem::take(&mut encoder.changes.added).into_iter().map(Ok))
        });
        let decide = |draft: &Store| self.invent_decisions(draft, &now);
        self.rebuild(&mut progress, contents(&store).chain(seeded), decide)
            .map(drop)
    }

    fn invent_decisions(&self, draft: &Store, now: &Zoned) -> Result<()> {
        let mut encoder = Encoder::new(draft, Origin::Seeded);
        for row in self.schema.traversal("seeded-decisions")?.rows(draft, &values([]))? {
            encoder.encode(&MemoryEntry::new(
                RecordedDecision {
                    because: vec![text(&row["trait"])],
                    kind: text(&row["kind"]),
                    person: text(&row["person"]),
                    guesses: 1,
                },
                now,
            ))?;
        }
        encoder.changes.commit(draft).map(drop)
    }
}

fn text(value: &serde_json::Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The earlier items come up more often, which is what makes habits and hubs.
fn favoured<'a, T>(items: &'a [T], random: &mut Rng) -> Option<&'a T> {
    items.get((random.f64().powi(2) * items.len() as f64) as usize)
}

/// One observation, and the message that it answers.
fn invent(demo: &Demo, now: &Zoned, days_ago: usize, random: &mut Rng) -> Vec<MemoryEntry> {
    let Some(activity) = favoured(&demo.activities, random) else {
        return Vec::new();
    };
    let hour = favoured(&activity.hours, random).map_or(12, |hour| i64::from(*hour % 24));
    let since_midnight = now.time().duration_since(jiff::civil::Time::midnight());
    let offset =
        SignedDuration::from_hours(hour - 24 * days_ago as i64) + SignedDuration::from_secs(random.i64(0..3600));
    let at = now.saturating_add(offset - since_midnight);
    let approved = activity.approval_rate.map(|rate| random.f64() < rate);
    let (person, topic) = (favoured(&activity.people, random), favoured(&activity.topics, random));
    let reply = favoured(&activity.sign_offs, random).map(|sign_off| SentReply {
        words: random.usize(4..30),
        sign_off: Some(sign_off.clone()),
        ..SentReply::default()
    });
    let message = person.zip(topic).filter(|_| reply.is_some() && days_ago == 1);
    let message = message.map(|(from, subject)| MemoryNote::Message {
        from: from.clone(),
        subject: subject.clone(),
    });
    let observation = Observation {
        tool: activity.tool.clone(),
        outcome: if approved == Some(false) { "denied" } else { "done" }.to_owned(),
        approved,
        app: Some(activity.app.clone()),
        topics: topic.cloned().into_iter().collect(),
        people: person.cloned().into_iter().collect(),
        reply,
        ..Observation::default()
    };
    message
        .map(|note| MemoryEntry::new(note, &at))
        .into_iter()
        .chain([MemoryEntry::new(observation, &at)])
        .collect()
}
