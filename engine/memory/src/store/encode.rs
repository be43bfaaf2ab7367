//! Turns entries into quads. Live and seeded data both come this way.

use std::collections::{HashMap, HashSet};

use oxigraph::model::{Literal, LiteralRef, NamedNode, NamedNodeRef, Term};
use oxigraph::store::Store;
use sayso_tools::recall::MemoryNote;

use super::quads::{Changes, Description, date_time, is_a, quad, subjects};
use crate::error::Result;
use crate::record::{Fact, MemoryEntry, Observation, RecordedDecision, local_date_time};
use crate::text::{Contact, keepable};
use crate::vocabulary::*;

pub struct Encoder<'a> {
    store: &'a Store,
    origin: Origin,
    pub changes: Changes,
    /// The named nodes that are known to be in the store or among the changes.
    present: HashSet<NamedNode>,
    people: HashMap<String, NamedNode>,
}

/// Their node, if they are known. A name does not make someone the owner of another's address.
pub fn find_person(store: &Store, contact: &Contact, origin: Origin) -> Result<Option<NamedNode>> {
    let by_name = subjects(store, NAME, LiteralRef::from(contact.name.as_str()));
    let by_address = contact
        .address
        .iter()
        .flat_map(|it| subjects(store, ADDRESS, LiteralRef::from(it.as_str())));
    for node in by_address
        .chain([Ok(origin.node("person", &contact.name.to_lowercase()))])
        .chain(by_name)
    {
        let node = node?;
        let known = Description::of(store, &node)?;
        let addresses: Vec<_> = known.all(ADDRESS).filter_map(super::quads::text_of).collect();
        let fits = contact
            .address
            .as_deref()
            .is_none_or(|it| addresses.is_empty() || addresses.contains(&it));
        if fits && known.is_a(PERSON) && known.origin() == origin {
            return Ok(Some(node));
        }
    }
    Ok(None)
}

/// The node of an observation or a decision.
pub fn logged_node(entry: &MemoryEntry, origin: Origin) -> Option<NamedNode> {
    match entry.fact {
        Fact::Observation(_) => Some(origin.node("observation", &entry.id)),
        Fact::Decision(_) => Some(origin.node("decision", &entry.id)),
        Fact::Note(_) => None,
    }
}

impl<'a> Encoder<'a> {
    pub fn new(store: &'a Store, origin: Origin) -> Self {
        Self {
            store,
            origin,
            changes: Changes::default(),
            present: HashSet::new(),
            people: HashMap::new(),
        }
    }

    pub fn encode(&mut self, entry: &MemoryEntry) -> Result<()> {
        let node = || logged_node(entry, self.origin).expect("it is no note");
        match &entry.fact {
            Fact::Observation(observation) => self.observation(&node(), observation, &entry.at),
            Fact::Decision(decision) => self.decision(&node(), decision, &entry.at),
            Fact::Note(note) => self.note(note, &entry.at),
        }
    }

    fn add<T: Into<Term>>(&mut self, node: &NamedNode, predicate: NamedNodeRef, objects: impl IntoIterator<Item = T>) {
        self.changes
            .added
            .extend(objects.into_iter().map(|object| quad(node, predicate, object)));
    }

    fn declare(&mut self, node: &NamedNode, class: NamedNodeRef, at: Option<&str>) {
        self.add(node, TYPE, [class]);
        self.add(node, AT, at.map(date_time));
        self.add(
            node,
            SEEDED,
            (self.origin == Origin::Seeded).then_some(Literal::from(true)),
        );
    }

    fn named(&mut self, class: NamedNodeRef, kind: &str, name: &str) -> Result<NamedNode> {
        let node = self.origin.node(kind, &name.to_lowercase());
        if self.present.insert(node.clone()) && !is_a(self.store, &node, class)? {
            self.declare(&node, class, None);
            self.add(&node, NAME, [Literal::from(name)]);
        }
        Ok(node)
    }

    fn person(&mut self, person: &str) -> Result<NamedNode> {
        if let Some(node) = self.people.get(person) {
            return Ok(node.clone());
        }
        let contact = Contact::parse(person);
        let found = find_person(self.store, &contact, self.origin)?;
        let key = contact.address.clone().unwrap_or_else(|| contact.name.to_lowercase());
        let node = found.clone().unwrap_or_else(|| self.origin.node("person", &key));
        if self.present.insert(node.clone()) && found.is_none() {
            self.declare(&node, PERSON, None);
            self.add(&node, NAME, [Literal::from(contact.name)]);
        }
        self.add(&node, ADDRESS, contact.address.map(Literal::from));
        self.people.insert(person.to_owned(), node.clone());
        Ok(node)
    }

    fn involve(&mut self, node: &NamedNode, person: &str) -> Result<()> {
        let person = keepable(person).map(|person| self.person(&person)).transpose()?;
        self.add(node, INVOLVES, person);
        Ok(())
    }

    /// Links to those of `targets` that exist: they may have been forgotten since.
    fn cite(&mut self, node: &NamedNode, link: NamedNodeRef, targets: &[String], class: NamedNodeRef) -> Result<()> {
        for target in targets.iter().filter_map(|target| NamedNode::new(target).ok()) {
            if self.present.contains(&target) || is_a(self.store, &target, class)? {
                self.add(node, link, [target]);
            }
        }
        Ok(())
    }

    fn observation(&mut self, node: &NamedNode, observation: &Observation, at: &str) -> Result<()> {
        self.declare(node, OBSERVATION, Some(at));
        self.add(node, TOOL, [Literal::from(&*observation.tool)]);
        self.add(node, OUTCOME, [Literal::from(&*observation.outcome)]);
        self.add(node, APPROVED, observation.approved.map(Literal::from));
        self.add(node, REQUEST, observation.request.as_deref().map(Literal::from));
        self.add(
            node,
            ASKED_AT,
            observation.asked_at.map(|at| date_time(&local_date_time(at))),
        );
        self.add(node, WORKFLOW, observation.workflow.as_deref().map(Literal::from));
        let app = observation
            .app
            .as_ref()
            .map(|app| self.named(APP, "app", app))
            .transpose()?;
        self.add(node, IN_APP, app);
        for topic in &observation.topics {
            let topic = self.named(TOPIC, "topic", topic)?;
            self.add(node, ABOUT, [topic]);
        }
        observation
            .people
            .iter()
            .try_for_each(|person| self.involve(node, person))?;
        if let Some(reply) = &observation.reply {
            self.add(node, REPLY, reply.text.as_deref().map(Literal::from));
            self.add(node, WORDS, [Literal::from(reply.words as i64)]);
            self.add(node, GREETING, reply.greeting.as_deref().map(Literal::from));
            self.add(node, SIGN_OFF, reply.sign_off.as_deref().map(Literal::from));
        }
        self.cite(node, FOLLOWED, observation.followed.as_slice(), DECISION)
    }

    fn decision(&mut self, node: &NamedNode, decision: &RecordedDecision, at: &str) -> Result<()> {
        self.present.insert(node.clone());
        self.declare(node, DECISION, Some(at));
        self.add(node, KIND, [Literal::from(&*decision.kind)]);
        self.add(node, GUESSES, [Literal::from(decision.guesses as i64)]);
        self.involve(node, &decision.person)?;
        self.cite(node, BECAUSE, &decision.because, TRAIT)
    }

    fn note(&mut self, note: &MemoryNote, at: &str) -> Result<()> {
        match note {
            MemoryNote::Person { person } => _ = keepable(person).map(|person| self.person(&person)).transpose()?,
            MemoryNote::Message { from, subject } => {
                let Some(from) = keepable(from) else { return Ok(()) };
                let subject = keepable(subject);
                let node = self.afresh(MESSAGE, "message", [&from, subject.as_deref().unwrap_or_default()], at)?;
                self.add(&node, NAME, subject.map(Literal::from));
                self.involve(&node, &from)?;
            }
            MemoryNote::CalendarEntry { title, when } => {
                let Some(title) = keepable(title) else { return Ok(()) };
                let node = self.afresh(
                    CALENDAR_ENTRY,
                    "calendar",
                    [&title, &format!("{} {when}", &at[..10])],
                    at,
                )?;
                self.add(&node, NAME, [Literal::from(title)]);
                self.add(&node, WHEN, keepable(when).map(Literal::from));
            }
            MemoryNote::Preference { name, value } => {
                let node = self.afresh(PREFERENCE, "preference", [name, ""], at)?;
                self.add(&node, NAME, [Literal::from(&**name)]);
                self.add(&node, VALUE, keepable(value).map(Literal::from));
            }
            MemoryNote::WorkflowRun {
                workflow,
                started,
                outcome,
            } => {
                let at = local_date_time(*started);
                let node = self.afresh(WORKFLOW_RUN, "run", [workflow, &started.to_string()], &at)?;
                self.add(&node, NAME, [Literal::from(&**workflow)]);
                self.add(&node, OUTCOME, [Literal::from(&**outcome)]);
            }
        }
        Ok(())
    }

    /// The node with this identity, rid of whatever was said about it before.
    fn afresh(&mut self, class: NamedNodeRef, kind: &str, identity: [&str; 2], at: &str) -> Result<NamedNode> {
        let node = self.origin.node(kind, identity.join(" ").trim());
        if self.present.insert(node.clone()) {
            self.changes.removed.extend(Description::of(self.store, &node)?.0);
        } else {
            self.changes
                .added
                .retain(|quad| quad.subject.as_ref() != node.as_ref().into());
        }
        self.declare(&node, class, Some(at));
        Ok(node)
    }
}
