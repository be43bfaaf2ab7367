//! Patterns in the history. Every number is the answer to a traversal; code only picks which to say.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::MemoryService;
use crate::error::Result;
use crate::schema::{iri, values};
use crate::text::KeyPhrase;
use crate::vocabulary::{HISTORY, Origin, TOPIC};

/// How many of each can be taken in by ear.
const HUBS: usize = 3;
const CLUSTERS: usize = 2;
const BELIEFS: usize = 2;

#[derive(Debug, Default, Serialize)]
pub struct Analysis {
    pub text: String,
    /// It is of the demo data, since the person's own history has nothing on the question.
    pub is_seeded: bool,
    /// All observations, unless the question was about one thing.
    pub history: Option<Cluster>,
    pub hubs: Vec<Hub>,
    pub clusters: Vec<Cluster>,
    /// The usual app for each time of day.
    pub routine: Vec<Belief>,
    pub sure: Vec<Belief>,
    pub guesses: Vec<Belief>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Hub {
    pub node: String,
    pub name: String,
    pub class: String,
    pub degree: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cluster {
    #[serde(default)]
    pub name: String,
    pub degree: u64,
    pub approvals: u64,
    pub denials: u64,
    /// The busiest hour, and how many observations fall in it.
    pub hour: Option<u8>,
    #[serde(alias = "inHour")]
    pub in_hour: Option<u64>,
    #[serde(default)]
    pub company: Vec<Companion>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Companion {
    pub name: String,
    pub count: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Belief {
    pub r#trait: String,
    pub name: String,
    pub confidence: f64,
    pub support: u64,
    kind: Option<String>,
    habit: Option<String>,
    value: Option<Value>,
}

impl MemoryService {
    /// Analyses everything, or the topic, person or app of this name.
    pub fn analyze(&self, about: Option<&str>) -> Result<Analysis> {
        self.up_to_date();
        for origin in [Origin::Own, Origin::Seeded] {
            if let Some(analysis) = self.analysis(about, origin)? {
                return Ok(Analysis {
                    text: self.speak(&analysis),
                    ..analysis
                });
            }
        }
        Ok(Analysis {
            text: self.say("no_patterns", json!({ "about": about })),
            ..Analysis::default()
        })
    }

    fn analysis(&self, about: Option<&str>, origin: Origin) -> Result<Option<Analysis>> {
        let (of_hubs, of_traits) = about.map_or(("leading-hubs", "leading-traits"), |_| ("hubs", "traits-about"));
        let hubs: Vec<Hub> = self.rows(of_hubs, &values([("index", iri(origin.index().as_str()))]))?;
        let mut analysis = Analysis {
            is_seeded: origin == Origin::Seeded,
            ..Analysis::default()
        };
        let mut bound = values([("seeded", analysis.is_seeded.into())]);
        if let Some(about) = about {
            let Some(hub) = self.named(about, &hubs) else {
                return Ok(None);
            };
            analysis.clusters.extend(self.cluster(&hub.node, &hub.name, origin)?);
            bound.insert("node".to_owned(), iri(&hub.node));
        } else {
            let Some(history) = self.cluster(HISTORY.as_str(), "", origin)? else {
                return Ok(None);
            };
            analysis.history = Some(history);
            bound.insert("sureFrom".to_owned(), self.rules().sure_from.into());
            for topic in hubs.iter().filter(|hub| hub.class == TOPIC.as_str()).take(CLUSTERS) {
                analysis
                    .clusters
                    .extend(self.cluster(&topic.node, &topic.name, origin)?);
            }
            analysis.hubs = hubs.into_iter().take(HUBS).collect();
        }

        // Only the best answer to each habit's question is believed, and the lack of a greeting is no news.
        let mut answered = HashSet::new();
        let mut beliefs: Vec<Belief> = self.rows(of_traits, &bound)?;
        beliefs.retain(|it| {
            answered.insert(it.habit.clone().unwrap_or(it.r#trait.clone())) && it.value != Some(json!(""))
        });
        for belief in beliefs {
            let (list, most) = match belief.kind.as_deref() {
                Some("app_by_time") => (&mut analysis.routine, usize::MAX),
                _ if belief.confidence >= self.rules().sure_from => (&mut analysis.sure, BELIEFS),
                _ => (&mut analysis.guesses, BELIEFS),
            };
            list.extend((list.len() < most).then_some(belief));
        }
        Ok(Some(analysis))
    }

    /// The hub of just this name, or of its singular or its topic; failing those, the largest that has it in its name.
    fn named<'a>(&self, about: &str, hubs: &'a [Hub]) -> Option<&'a Hub> {
        let said = [Some(about), about.strip_suffix('s')].into_iter().flatten();
        let names: Vec<_> = said
            .chain(self.rules().topics_in(about).map(String::as_str))
            .filter_map(KeyPhrase::new)
            .collect();
        let first = |fits: fn(&KeyPhrase, &str) -> bool| {
            names.iter().find_map(|it| hubs.iter().find(|hub| fits(it, &hub.name)))
        };
        first(KeyPhrase::is).or_else(|| first(KeyPhrase::is_in))
    }

    fn cluster(&self, node: &str, name: &str, origin: Origin) -> Result<Option<Cluster>> {
        let bound = values([("index", iri(origin.index().as_str())), ("node", iri(node))]);
        let (cluster, company) = (
            self.rows::<Cluster>("cluster", &bound)?.pop(),
            self.rows("company", &bound)?,
        );
        Ok(cluster.map(|cluster| Cluster {
            name: name.to_owned(),
            company,
            ..cluster
        }))
    }

    fn speak(&self, analysis: &Analysis) -> String {
        let Analysis {
            is_seeded,
            history,
            hubs,
            clusters,
            routine,
            sure,
            guesses,
            ..
        } = analysis;
        let mut sentences = vec![self.say("patterns_whose", json!({ "is_seeded": is_seeded }))];
        sentences.extend(
            history
                .iter()
                .map(|history| self.say("patterns_cluster", json!(history))),
        );
        sentences.push(self.say("patterns_hubs", json!({ "hubs": hubs })));
        sentences.extend(
            clusters
                .iter()
                .map(|cluster| self.say("patterns_cluster", json!(cluster))),
        );
        for (heading, beliefs) in [("routine", routine), ("sure", sure), ("guesses", guesses)] {
            let values = json!({ "heading": heading, "beliefs": beliefs, "sure_from": self.rules().sure_from });
            sentences.push(self.say("patterns_beliefs", values));
        }
        sentences.retain(|sentence| !sentence.is_empty());
        sentences.join(" ")
    }
}
