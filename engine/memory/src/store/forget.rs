//! Works out everything that must go with a name or an action, and rebuilds the store without it.

use std::collections::HashSet;

use jiff::Timestamp;
use oxigraph::model::vocab::{rdf, xsd};
use oxigraph::model::{GraphName, GraphNameRef, Literal, NamedNode, NamedOrBlankNode, Quad, Term};
use oxigraph::store::Store;
use serde::{Deserialize, Serialize};

use super::quads::{Description, contents, is_a, named, quads_to, subjects, text_of};
use super::{DigestProgress, MemoryGraph};
use crate::error::{Error, Result};
use crate::text::KeyPhrase;
use crate::vocabulary::*;

/// In quads. Going through more would keep the person waiting for the question.
const COUNTED_ONE_BY_ONE: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// The observation with this node, and the others of the same request.
    Request(String),
    /// Whoever and whatever has or mentions this name.
    About(String),
    Seeded,
    Everything,
}

/// What forgetting removes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    pub observations: usize,
    pub traits: usize,
    /// People, messages, decisions and all other nodes.
    pub others: usize,
    pub audit_lines: usize,
    /// There is a store as well, which could not be opened to count it.
    #[serde(default)]
    pub is_uncounted: bool,
    /// The people who go by the name.
    pub people: Vec<String>,
    /// The name as given, and those people's full names and addresses.
    pub names: Vec<String>,
    /// For one request: the tool of each action, and the time from the request to the last of them.
    pub tools: Vec<String>,
    pub span: Option<(Timestamp, Timestamp)>,
}

impl Survey {
    pub fn is_empty(&self) -> bool {
        self.observations + self.traits + self.others + self.audit_lines == 0 && !self.is_uncounted
    }
}

struct Doomed<'a> {
    store: &'a Store,
    nodes: HashSet<NamedOrBlankNode>,
    survey: Survey,
}

impl MemoryGraph {
    pub fn survey(&self, subject: &Subject) -> Result<Survey> {
        let store = self.store();
        if *subject == Subject::Everything && contents(&store).nth(COUNTED_ONE_BY_ONE).is_some() {
            return survey_by_type(&store);
        }
        Ok(Doomed::find(&store, subject)?.survey)
    }

    pub fn forget(&self, subject: &Subject) -> Result<Survey> {
        let mut progress = self.progress();
        if *subject == Subject::Everything {
            let survey = self.survey(subject)?;
            return self.empty_out(&mut progress).map(|()| survey);
        }
        let store = self.store();
        let doomed = Doomed::find(&store, subject)?;
        let kept = contents(&store).filter(|quad| !quad.as_ref().is_ok_and(|quad| doomed.touches(quad)));
        // Even with nothing to remove, the files may hold text that was replaced earlier.
        self.rebuild(&mut progress, kept, |_| Ok(()))?;
        Ok(doomed.survey)
    }

    /// With no room for a new store beside the old one, the old one goes first.
    fn empty_out(&self, progress: &mut DigestProgress) -> Result<()> {
        if self.rebuild(progress, std::iter::empty(), |_| Ok(())).is_ok() {
            return Ok(());
        }
        *self.store.write() = Store::new()?;
        self.folder.erase()?;
        self.resume(progress, progress.generation)?;
        if let Err(error) = self.rebuild(progress, std::iter::empty(), |_| Ok(())) {
            log::error!("the memory is erased, and holds nothing new beyond this run: {error}");
            self.folder.erase()?;
        }
        Ok(())
    }
}

/// From the index of types alone, so it leaves out any imported node that has none.
fn survey_by_type(store: &Store) -> Result<Survey> {
    let mut survey = Survey::default();
    for quad in store.quads_for_pattern(None, Some(TYPE), None, Some(GraphNameRef::DefaultGraph)) {
        *match quad?.object {
            Term::NamedNode(class) if class == OBSERVATION => &mut survey.observations,
            Term::NamedNode(class) if class == TRAIT => &mut survey.traits,
            _ => &mut survey.others,
        } += 1;
    }
    Ok(Survey {
        others: survey.others.max(usize::from(survey.is_empty())),
        ..survey
    })
}

impl<'a> Doomed<'a> {
    fn find(store: &'a Store, subject: &Subject) -> Result<Self> {
        let mut doomed = Self {
            store,
            nodes: HashSet::new(),
            survey: Survey::default(),
        };
        match subject {
            Subject::Request(node) => doomed.add_request(&NamedNode::new_unchecked(node))?,
            Subject::About(name) => doomed.add_mentions(name)?,
            Subject::Seeded => doomed.add_all(subjects(store, SEEDED, &Literal::from(true)))?,
            Subject::Everything => doomed.add_all(contents(store).map(|quad| Ok(quad?.subject)))?,
        }
        doomed.add_traits_without_evidence()?;
        if matches!(subject, Subject::Request(_) | Subject::About(_)) {
            doomed.add_orphans()?;
        }
        for node in doomed.named_nodes() {
            doomed.survey.observations += usize::from(is_a(store, &node, OBSERVATION)?);
            doomed.survey.traits += usize::from(is_a(store, &node, TRAIT)?);
        }
        doomed.survey.others = doomed
            .nodes
            .len()
            .saturating_sub(doomed.survey.observations + doomed.survey.traits);
        Ok(doomed)
    }

    fn add_all<T: Into<NamedOrBlankNode>>(&mut self, mut nodes: impl Iterator<Item = Result<T>>) -> Result<()> {
        nodes.try_for_each(|node| node.map(|node| _ = self.nodes.insert(node.into())))
    }

    fn has(&self, node: &NamedNode) -> bool {
        self.nodes.contains(&node.clone().into())
    }

    fn named_nodes(&self) -> Vec<NamedNode> {
        self.nodes.iter().cloned().filter_map(named).collect()
    }

    fn touches(&self, quad: &Quad) -> bool {
        let object = || NamedOrBlankNode::try_from(quad.object.clone());
        self.nodes.contains(&quad.subject) || object().is_ok_and(|object| self.nodes.contains(&object))
    }

    fn add_request(&mut self, node: &NamedNode) -> Result<()> {
        let (store, one) = (self.store, Description::of(self.store, node)?);
        self.add_all(one.is_a(OBSERVATION).then(|| Ok(node.clone())).into_iter())?;
        self.add_all(
            one.all(ASKED_AT)
                .flat_map(|asked_at| subjects(store, ASKED_AT, asked_at)),
        )?;
        let mut times = Vec::from_iter(one.time(ASKED_AT));
        for node in self.named_nodes() {
            let observation = Description::of(store, &node)?;
            self.survey.tools.extend(observation.text(TOOL).map(str::to_owned));
            times.extend(observation.time(AT));
            self.add_all(observation.nodes(FOLLOWED).cloned().map(Ok))?;
        }
        self.survey.span = times.iter().min().copied().zip(times.iter().max().copied());
        Ok(())
    }

    fn add_mentions(&mut self, name: &str) -> Result<()> {
        let given =
            KeyPhrase::new(name).ok_or_else(|| Error::BadRequest("the name has no letters in it".to_owned()))?;
        self.survey.names.push(name.to_owned());
        for node in subjects(self.store, TYPE, PERSON) {
            let person = Description::of(self.store, &node?)?;
            let names: Vec<_> = person
                .all(NAME)
                .chain(person.all(ADDRESS))
                .filter_map(text_of)
                .collect();
            if names.iter().any(|name| given.is_in(name)) {
                self.survey.people.extend(person.text(NAME).map(str::to_owned));
                self.survey.names.extend(names.into_iter().map(str::to_owned));
            }
        }
        self.survey.people.sort();
        self.survey.people.dedup();
        let names: Vec<_> = self
            .survey
            .names
            .iter()
            .filter_map(|name| KeyPhrase::new(name))
            .collect();
        for quad in contents(self.store) {
            let quad = quad?;
            if texts_of(&quad).any(|text| names.iter().any(|name| name.is_in(text))) {
                self.nodes.insert(quad.subject);
            }
        }
        // What involves a person or is about a topic goes with them.
        for node in self.named_nodes() {
            let links = quads_to(self.store, None, &node)?.into_iter();
            let is_belonging = |quad: &Quad| [INVOLVES, ABOUT, IN_APP, SCOPE, VALUE].contains(&quad.predicate.as_ref());
            self.nodes.extend(links.filter(is_belonging).map(|quad| quad.subject));
        }
        Ok(())
    }

    fn add_traits_without_evidence(&mut self) -> Result<()> {
        for node in subjects(self.store, TYPE, TRAIT) {
            let node = node?;
            let known = Description::of(self.store, &node)?;
            // A model's sentence may tell what any of its evidence did, in other words.
            let is_tainted = known.text(KIND) == Some("proposed") && known.nodes(EVIDENCED_BY).any(|it| self.has(it));
            if is_tainted || known.nodes(EVIDENCED_BY).all(|evidence| self.has(evidence)) {
                self.nodes.insert(node.into());
            }
        }
        Ok(())
    }

    /// People, topics and apps that are known only from what is being forgotten.
    fn add_orphans(&mut self) -> Result<()> {
        let mut linked = HashSet::new();
        for node in self.named_nodes() {
            let known = Description::of(self.store, &node)?;
            linked.extend(
                [INVOLVES, ABOUT, IN_APP]
                    .into_iter()
                    .flat_map(|link| known.nodes(link))
                    .cloned(),
            );
        }
        for node in linked {
            let mut links =
                self.store
                    .quads_for_pattern(None, None, Some((&node).into()), Some(GraphName::DefaultGraph.as_ref()));
            if links.all(|quad| quad.is_ok_and(|quad| self.nodes.contains(&quad.subject))) {
                self.nodes.insert(node.into());
            }
        }
        Ok(())
    }
}

/// The places in a quad where a name can stand. Sayso's own codes and IRIs are not among them.
fn texts_of(quad: &Quad) -> impl Iterator<Item = &str> {
    let is_code = [TOOL, OUTCOME, KIND, HABIT].contains(&quad.predicate.as_ref());
    let object = match &quad.object {
        Term::Literal(it) if !is_code && [xsd::STRING, rdf::LANG_STRING].contains(&it.datatype()) => Some(it.value()),
        Term::NamedNode(node) if quad.predicate != TYPE => Some(node.as_str()),
        _ => None,
    };
    let subject = if let NamedOrBlankNode::NamedNode(node) = &quad.subject {
        Some(node.as_str())
    } else {
        None
    };
    let graph = if let GraphName::NamedNode(node) = &quad.graph_name {
        Some(node.as_str())
    } else {
        None
    };
    [subject, object, graph]
        .into_iter()
        .flatten()
        .filter(|text| !text.starts_with(PREFIX))
}
