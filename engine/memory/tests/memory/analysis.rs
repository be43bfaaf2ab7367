//! Every number that an analysis speaks is counted again from the export, with no SPARQL and no RDF library.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use jiff::Timestamp;
use jiff::tz::{TimeZone, offset};
use sayso_memory::{Analysis, MemoryEntry, Observation, Subject};

use crate::scratch::{Scratch, action};

const PEOPLE: &[&str] = &["Ann Lee <ann@example.com>", "Ann Lee", "Bo", "Zoë Ko", "Cy", "Di"];
const TOPICS: &[&str] = &["deploy", "Deploy", "budget", "hiring", "lunch"];
const APPS: &[&str] = &["Mail", "Terminal", "Browser"];

/// Several people and topics an action, some of them twice over, in several time zones.
fn random_entry(random: &mut Rng) -> MemoryEntry {
    let mut some = |all: &[&str], most| {
        (0..random.usize(0..=most))
            .map(|_| all[random.usize(..all.len())].to_owned())
            .collect::<Vec<_>>()
    };
    let (people, topics, app) = (some(PEOPLE, 3), some(TOPICS, 3), some(APPS, 1).pop());
    let approved = [None, Some(true), Some(false)][random.usize(..3)];
    let at = Timestamp::from_second(Timestamp::now().as_second() - random.i64(0..20 * 86_400)).unwrap();
    let zone = TimeZone::fixed(offset(random.i8(-9..=9)));
    MemoryEntry::new(
        Observation {
            people,
            topics,
            app,
            approved,
            ..action("run_shell")
        },
        &at.to_zoned(zone),
    )
}

type Node = BTreeMap<String, BTreeSet<String>>;

struct Recount(BTreeMap<String, Node>);

fn values<'a>(node: &'a Node, predicates: &[&str]) -> BTreeSet<&'a String> {
    predicates
        .iter()
        .filter_map(|predicate| node.get(*predicate))
        .flatten()
        .collect()
}

fn has(node: &Node, predicate: &str, value: &str) -> bool {
    node.get(predicate).is_some_and(|values| values.contains(value))
}

impl Recount {
    fn of(export: &str, is_seeded: bool) -> Self {
        let mut nodes = BTreeMap::<String, Node>::new();
        for line in export.lines() {
            let parts: Vec<_> = line
                .splitn(3, ' ')
                .map(|part| part[1..].split(['>', '"']).next().unwrap())
                .collect();
            let predicate = parts[1].rsplit([':', '#']).next().unwrap();
            nodes
                .entry(parts[0].into())
                .or_default()
                .entry(predicate.into())
                .or_default()
                .insert(parts[2].into());
        }
        nodes.retain(|_, node| has(node, "seeded", "true") == is_seeded);
        Self(nodes)
    }

    fn name(&self, node: &str) -> &String {
        self.0[node]["name"].first().unwrap()
    }

    fn observations(&self, linked_to: Option<&String>) -> Vec<&Node> {
        let is_linked =
            |it: &&Node| linked_to.is_none_or(|node| values(it, &["involves", "about", "app"]).contains(node));
        self.0
            .values()
            .filter(|it| has(it, "type", "urn:sayso:Observation"))
            .filter(is_linked)
            .collect()
    }

    /// The nodes that these observations link to, each with how many do, the largest first.
    fn ranking<'a>(&self, observations: &[&'a Node], links: &[&str]) -> Vec<(&'a String, usize)> {
        let mut counts = BTreeMap::new();
        observations
            .iter()
            .flat_map(|it| values(it, links))
            .for_each(|node| *counts.entry(node).or_insert(0) += 1);
        let mut ranking: Vec<_> = counts.into_iter().collect();
        ranking.sort_by_key(|(node, count)| (Reverse(*count), self.name(node)));
        ranking
    }

    fn cluster(&self, node: Option<&String>) -> Vec<usize> {
        let all = self.observations(node);
        let answered = ["true", "false"].map(|answer| all.iter().filter(|it| has(it, "approved", answer)).count());
        let in_hour = |hour: usize| {
            all.iter()
                .filter(|it| it["at"].first().unwrap()[11..13].parse() == Ok(hour))
                .count()
        };
        let peak = (0..24).min_by_key(|hour| Reverse(in_hour(*hour))).unwrap();
        let mut numbers = vec![all.len()];
        numbers.extend(answered.iter().filter(|_| answered != [0, 0]));
        numbers.extend([(peak + 11) % 12 + 1, in_hour(peak)]);
        if node.is_some_and(|node| has(&self.0[node], "type", "urn:sayso:Topic")) {
            numbers.extend(
                self.ranking(&all, &["involves", "app"])
                    .iter()
                    .take(2)
                    .map(|(_, count)| count),
            );
        }
        numbers
    }

    fn beliefs(&self, analysis: &Analysis) -> Vec<usize> {
        let beliefs = analysis.routine.iter().chain(&analysis.sure).chain(&analysis.guesses);
        beliefs
            .map(|belief| {
                self.0[&belief.r#trait]["evidencedBy"]
                    .iter()
                    .filter(|it| self.0.contains_key(*it))
                    .count()
            })
            .collect()
    }
}

fn spoken_numbers(text: &str) -> Vec<usize> {
    text.split(|it: char| !it.is_alphanumeric())
        .filter_map(|word| if word == "once" { Some(1) } else { word.parse().ok() })
        .collect()
}

#[track_caller]
fn check(scratch: &Scratch, is_seeded: bool) {
    let (recount, analysis) = (
        Recount::of(&scratch.export(), is_seeded),
        scratch.mind.analyze(None).unwrap(),
    );
    let all = recount.observations(None);
    let hubs = recount.ranking(&all, &["involves", "about", "app"]);
    let mut expected = recount.cluster(None);
    expected.extend(hubs.iter().take(3).map(|(_, degree)| degree));
    expected.extend(
        recount
            .ranking(&all, &["about"])
            .iter()
            .take(2)
            .flat_map(|(topic, _)| recount.cluster(Some(topic))),
    );
    expected.extend(recount.beliefs(&analysis));
    assert_eq!(spoken_numbers(&analysis.text), expected, "{}", analysis.text);
    assert!(
        analysis
            .hubs
            .iter()
            .map(|hub| &hub.node)
            .eq(hubs.iter().take(3).map(|hub| hub.0))
    );
    assert!(
        !analysis.routine.is_empty() && !analysis.guesses.is_empty(),
        "{}",
        analysis.text
    );
    let sure = recount
        .0
        .values()
        .filter(|it| !has(it, "kind", "app_by_time"))
        .filter_map(|it| it.get("confidence")?.first());
    let surest = sure
        .map(|it| it.parse::<f64>().unwrap())
        .filter(|it| *it >= 0.7)
        .reduce(f64::max);
    assert_eq!(analysis.sure.first().map(|belief| belief.confidence), surest);
    assert_eq!(analysis.text.contains("demo data"), is_seeded);

    for (node, _) in hubs {
        let analysis = scratch.mind.analyze(Some(recount.name(node))).unwrap();
        let mut beliefs = analysis
            .routine
            .iter()
            .chain(&analysis.sure)
            .chain(&analysis.guesses)
            .peekable();
        assert!(is_seeded || beliefs.peek().is_some() || !has(&recount.0[node], "type", "urn:sayso:Topic"));
        assert!(beliefs.all(|belief| values(&recount.0[&belief.r#trait], &["scope", "value"]).contains(node)));
        let expected = [recount.cluster(Some(node)), recount.beliefs(&analysis)].concat();
        assert_eq!(spoken_numbers(&analysis.text), expected, "{}", analysis.text);
    }
}

#[test]
fn spoken_numbers_equal_a_recount_of_the_export() {
    for seed in 0..8 {
        let (scratch, mut random) = (Scratch::new(), Rng::with_seed(seed));
        scratch
            .memory
            .write(vec![MemoryEntry::now(sayso_tools::recall::MemoryNote::Person {
                person: PEOPLE[0].into(),
            })])
            .unwrap();
        for _ in 0..random.usize(8..16) {
            scratch
                .memory
                .write((0..random.usize(5..25)).map(|_| random_entry(&mut random)).collect())
                .unwrap();
            if random.bool() {
                scratch.memory.digest().unwrap();
            }
        }
        check(&scratch, false);
        match seed % 3 {
            0 => scratch.memory.seed(60).unwrap(),
            1 => _ = scratch.memory.forget(&Subject::About("zoe".into())).unwrap(),
            _ => {
                _ = scratch
                    .memory
                    .import(scratch.file("same.nq", scratch.export()))
                    .unwrap()
            }
        }
        scratch.memory.write(vec![random_entry(&mut random)]).unwrap();
        check(&scratch, false);
    }
}

#[test]
fn demo_data_is_spoken_of_only_as_demo_data() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.mind.analyze(None).unwrap().text,
        "I don't remember anything yet."
    );
    scratch.memory.seed(300).unwrap();
    check(&scratch, true);
    let deploys = scratch.mind.analyze(Some("releases")).unwrap();
    assert!(
        deploys.is_seeded && deploys.clusters[0].name == "deploy",
        "{}",
        deploys.text
    );
    assert_eq!(
        scratch.mind.explain(None).unwrap().text,
        "I don't remember doing anything yet."
    );
    assert_eq!(
        scratch.select("SELECT ?x { ?x a ?class FILTER NOT EXISTS { ?x s:seeded true } }"),
        [""; 0]
    );
    assert!(
        !scratch
            .select("SELECT * { ?d a s:Decision ; s:because/s:evidencedBy/s:involves/a s:Person }")
            .is_empty()
    );

    scratch
        .memory
        .write(vec![MemoryEntry::now(Observation {
            topics: vec!["deploy".into()],
            ..action("run_shell")
        })])
        .unwrap();
    assert!(
        scratch
            .mind
            .analyze(Some("deploys"))
            .unwrap()
            .text
            .starts_with("deploy: 1 action.")
    );
}
