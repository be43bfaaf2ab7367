//! `tools/rules/memory.yaml`, `tools/rules/autonomy.yaml` and `graph-schema/demo.yaml`.

use std::num::NonZeroU32;

use indexmap::IndexMap;
use sayso_pipeline::data::{Library, Problems};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Contact, KeyPhrase};

/// What is kept, and how habits are weighed.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MemoryRules {
    /// Traits are distilled after this many observations, and before any answer.
    pub infer_every: NonZeroU32,
    /// How many of its latest observations a habit goes by.
    pub window: NonZeroU32,
    /// Evidence counts half as much after this many days.
    pub half_life_days: NonZeroU32,
    /// The confidence from which a trait is spoken of as sure.
    pub sure_from: f64,
    /// Tools that ask about the past. They are not observed, so that "that" keeps its meaning.
    pub asides: Vec<String>,
    /// The settings that are noted when the person changes them by voice.
    pub preferences: Vec<String>,
    /// What follows one of these words in a request is never kept.
    pub private_after: Vec<String>,
    /// Each topic, with the words in a request, command or control that show it.
    pub topics: IndexMap<String, Vec<String>>,
    pub greetings: Vec<String>,
    pub sign_offs: Vec<String>,
}

impl MemoryRules {
    pub(crate) fn load(library: &Library) -> Result<Self, Problems> {
        library.yaml("tools/rules/memory.yaml")?.read()
    }

    pub(crate) fn topics_in(&self, text: &str) -> impl Iterator<Item = &String> {
        let is_in_text = move |word: &String| KeyPhrase::new(word).is_some_and(|word| word.is_in(text));
        self.topics
            .iter()
            .filter(move |(_, words)| words.iter().any(is_in_text))
            .map(|(topic, _)| topic)
    }
}

/// What Sayso does with a guess. None of it waives the gate's question.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Autonomy {
    /// The tier for anyone not under `trust`.
    tier: String,
    /// A tier for each person, by full name or address.
    #[serde(default)]
    trust: IndexMap<String, String>,
    tiers: IndexMap<String, Tier>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Tier {
    /// The confidence from which Sayso acts on a guess. Leave it out for never.
    act_from: Option<f64>,
    /// The confidence from which it offers one. Below that, it asks.
    offer_from: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    Act,
    Offer,
    Ask,
}

impl Autonomy {
    pub(crate) fn load(library: &Library) -> Result<Self, Problems> {
        let file = library.yaml("tools/rules/autonomy.yaml")?;
        let (autonomy, mut problems) = (file.read::<Self>()?, Problems::default());
        let trusted = autonomy
            .trust
            .iter()
            .map(|(person, tier)| (tier, file.place_of(&["trust", person])));
        for (tier, place) in trusted.chain([(&autonomy.tier, file.place_of(&["tier"]))]) {
            if !autonomy.tiers.contains_key(tier) {
                problems.push(
                    place
                        .problem(format!("unknown tier `{tier}`"))
                        .suggest(tier, autonomy.tiers.keys()),
                );
            }
        }
        for (name, tier) in &autonomy.tiers {
            if [tier.act_from, tier.offer_from]
                .iter()
                .flatten()
                .any(|from| !(0.0..=1.0).contains(from))
            {
                problems.push(
                    file.place_of(&["tiers", name])
                        .problem("a confidence lies between 0 and 1"),
                );
            }
        }
        problems.or(autonomy)
    }

    pub(crate) fn stance(&self, confidence: f64, towards: &Contact) -> Stance {
        let trusted = |known: &String| {
            self.trust
                .iter()
                .find(|(it, _)| KeyPhrase::new(it).is_some_and(|it| it.is(known)))
        };
        let tier = towards
            .address
            .iter()
            .chain([&towards.name])
            .find_map(trusted)
            .map_or(&self.tier, |(_, tier)| tier);
        let Tier { act_from, offer_from } = self.tiers[tier];
        match (act_from, offer_from) {
            (Some(from), _) if confidence >= from => Stance::Act,
            (_, Some(from)) if confidence >= from => Stance::Offer,
            _ => Stance::Ask,
        }
    }
}

/// What `sayso memory seed` makes its invented history from. In every list, the earlier items come up more often.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Demo {
    pub activities: Vec<ActivityRule>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ActivityRule {
    pub tool: String,
    pub app: String,
    pub hours: Vec<u8>,
    #[serde(default)]
    pub topics: Vec<String>,
    #[serde(default)]
    pub people: Vec<String>,
    /// Makes it one that the gate asks about.
    pub approval_rate: Option<f64>,
    /// Makes it a reply.
    #[serde(default)]
    pub sign_offs: Vec<String>,
}
