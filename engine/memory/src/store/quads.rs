//! Small reads and writes of the default graph, which the rest of the store is built from.

use jiff::Timestamp;
use oxigraph::model::vocab::xsd;
use oxigraph::model::{
    GraphName, GraphNameRef, Literal, NamedNode, NamedNodeRef, NamedOrBlankNode, Quad, QuadRef, Term, TermRef,
};
use oxigraph::store::Store;

use crate::error::Result;
use crate::vocabulary::{INDEX, Origin, SEEDED, SEEDED_INDEX, TYPE};

pub fn quad(subject: &NamedNode, predicate: NamedNodeRef, object: impl Into<Term>) -> Quad {
    Quad::new(subject.clone(), predicate, object, GraphName::DefaultGraph)
}

pub fn date_time(text: &str) -> Literal {
    Literal::new_typed_literal(text, xsd::DATE_TIME)
}

pub fn is_index(graph: GraphNameRef) -> bool {
    graph == INDEX.into() || graph == SEEDED_INDEX.into()
}

/// Every quad but the tallies, which can be made again.
pub fn contents(store: &Store) -> impl Iterator<Item = Result<Quad>> + use<> {
    store
        .iter()
        .filter(|quad| !quad.as_ref().is_ok_and(|it| is_index(it.graph_name.as_ref())))
        .map(|quad| Ok(quad?))
}

pub fn is_a(store: &Store, node: &NamedNode, class: NamedNodeRef) -> Result<bool> {
    Ok(store.contains(QuadRef::new(node, TYPE, class, GraphNameRef::DefaultGraph))?)
}

pub fn quads_to<'a>(
    store: &Store,
    predicate: Option<NamedNodeRef>,
    object: impl Into<TermRef<'a>>,
) -> Result<Vec<Quad>> {
    let quads = store.quads_for_pattern(None, predicate, Some(object.into()), Some(GraphNameRef::DefaultGraph));
    Ok(quads.collect::<Result<_, _>>()?)
}

pub fn subjects<'a, Object: Into<TermRef<'a>>>(
    store: &Store,
    predicate: NamedNodeRef,
    object: Object,
) -> impl Iterator<Item = Result<NamedNode>> + use<Object> {
    let quads = store.quads_for_pattern(
        None,
        Some(predicate),
        Some(object.into()),
        Some(GraphNameRef::DefaultGraph),
    );
    quads.filter_map(|quad| quad.map(|quad| named(quad.subject)).map_err(Into::into).transpose())
}

pub fn named(node: NamedOrBlankNode) -> Option<NamedNode> {
    match node {
        NamedOrBlankNode::NamedNode(node) => Some(node),
        NamedOrBlankNode::BlankNode(_) => None,
    }
}

pub fn text_of(term: &Term) -> Option<&str> {
    match term {
        Term::Literal(literal) => Some(literal.value()),
        _ => None,
    }
}

/// What one graph says about one node.
#[derive(Clone, Default)]
pub struct Description(pub Vec<Quad>);

impl Description {
    pub fn of(store: &Store, node: &NamedNode) -> Result<Self> {
        Self::within(store, node, GraphNameRef::DefaultGraph)
    }

    pub fn within<'a>(store: &Store, node: &NamedNode, graph: impl Into<GraphNameRef<'a>>) -> Result<Self> {
        Ok(Self(
            store
                .quads_for_pattern(Some(node.into()), None, None, Some(graph.into()))
                .collect::<Result<_, _>>()?,
        ))
    }

    pub fn all(&self, predicate: NamedNodeRef<'static>) -> impl Iterator<Item = &Term> {
        self.0
            .iter()
            .filter(move |quad| quad.predicate == predicate)
            .map(|quad| &quad.object)
    }

    pub fn nodes(&self, predicate: NamedNodeRef<'static>) -> impl Iterator<Item = &NamedNode> {
        self.all(predicate).filter_map(|term| {
            if let Term::NamedNode(node) = term {
                Some(node)
            } else {
                None
            }
        })
    }

    pub fn text(&self, predicate: NamedNodeRef<'static>) -> Option<&str> {
        self.all(predicate).find_map(text_of)
    }

    pub fn number(&self, predicate: NamedNodeRef<'static>) -> i64 {
        self.text(predicate)
            .and_then(|text| text.parse().ok())
            .unwrap_or_default()
    }

    pub fn time(&self, predicate: NamedNodeRef<'static>) -> Option<Timestamp> {
        self.text(predicate)?.parse().ok()
    }

    pub fn is_a(&self, class: NamedNodeRef) -> bool {
        self.nodes(TYPE).any(|node| *node == class)
    }

    pub fn origin(&self) -> Origin {
        Origin::of(self.text(SEEDED) == Some("true"))
    }
}

/// Made all together or not at all.
#[derive(Default)]
pub struct Changes {
    pub removed: Vec<Quad>,
    pub added: Vec<Quad>,
}

impl Changes {
    pub fn replace(&mut self, old: &[Quad], new: &[Quad]) {
        self.removed
            .extend(old.iter().filter(|quad| !new.contains(quad)).cloned());
        self.added
            .extend(new.iter().filter(|quad| !old.contains(quad)).cloned());
    }

    /// Returns how many quads changed.
    pub fn commit(self, store: &Store) -> Result<usize> {
        let count = self.removed.len() + self.added.len();
        if !self.removed.is_empty() {
            let mut transaction = store.start_transaction()?;
            self.removed.iter().for_each(|quad| transaction.remove(quad));
            transaction.extend(&self.added);
            transaction.commit()?;
        } else if count > 0 {
            store.extend(self.added)?;
        }
        Ok(count)
    }
}
