//! The terms of `graph-schema/ontology.ttl` that code reads or writes, and how nodes are named.

use oxigraph::model::{NamedNode, NamedNodeRef};

pub const PREFIX: &str = "urn:sayso:";

macro_rules! terms {
    ($($constant:ident $name:literal)*) => {
        $(pub const $constant: NamedNodeRef<'static> = NamedNodeRef::new_unchecked(concat!("urn:sayso:", $name));)*
        #[cfg(test)]
        const ALL: &[NamedNodeRef<'static>] = &[$($constant),*];
    };
}

terms! {
    OBSERVATION "Observation"  TRAIT "Trait"  DECISION "Decision"  PERSON "Person"  APP "App"  TOPIC "Topic"
    MESSAGE "Message"  CALENDAR_ENTRY "CalendarEntry"  PREFERENCE "Preference"  WORKFLOW_RUN "WorkflowRun"

    NAME "name"  ADDRESS "address"  AT "at"  ASKED_AT "askedAt"  SEEDED "seeded"  WHEN "when"  WORKFLOW "workflow"
    TOOL "tool"  OUTCOME "outcome"  APPROVED "approved"  REQUEST "request"  FOLLOWED "followed"
    IN_APP "app"  ABOUT "about"  INVOLVES "involves"
    REPLY "reply"  WORDS "words"  GREETING "greeting"  SIGN_OFF "signOff"
    KIND "kind"  HABIT "habit"  SCOPE "scope"  VALUE "value"  EVIDENCED_BY "evidencedBy"  CONFIDENCE "confidence"
    SUPPORT "support"  BECAUSE "because"  GUESSES "guesses"

    INDEX "index"  SEEDED_INDEX "index:seeded"  HISTORY "history"  NUMBER "number"  DIGESTED "digested"
    ASSESSED_ON "assessedOn"  DEGREE "degree"  APPROVALS "approvals"  DENIALS "denials"  OF "of"  WITH "with"  COUNT "count"
}

pub use oxigraph::model::vocab::rdf::TYPE;

/// Demo data has nodes of its own, so that it never mingles with the person's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Own,
    Seeded,
}

impl Origin {
    pub fn of(is_seeded: bool) -> Self {
        if is_seeded { Self::Seeded } else { Self::Own }
    }

    /// The graph that holds its tallies.
    pub fn index(self) -> NamedNodeRef<'static> {
        match self {
            Self::Own => INDEX,
            Self::Seeded => SEEDED_INDEX,
        }
    }

    pub fn node(self, kind: &str, key: &str) -> NamedNode {
        let seed = if self == Self::Seeded { "seed:" } else { "" };
        let key: String = url::form_urlencoded::byte_serialize(key.as_bytes()).collect();
        NamedNode::new_unchecked(format!("{PREFIX}{seed}{kind}:{key}"))
    }
}

#[cfg(test)]
mod tests {
    use oxigraph::io::{RdfFormat, RdfParser};

    #[test]
    fn the_ontology_describes_every_term() {
        let ontology = include_str!("../../../graph-schema/ontology.ttl");
        let quads: Vec<_> = RdfParser::from_format(RdfFormat::Turtle)
            .for_slice(ontology)
            .map(Result::unwrap)
            .collect();
        for term in super::ALL {
            assert!(
                quads.iter().any(|quad| quad.subject.as_ref() == (*term).into()),
                "{term}"
            );
        }
    }
}
