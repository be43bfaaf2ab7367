//! The queries in `graph-schema/`, parsed once. Values go into the parsed query, never into its text.

use std::collections::BTreeMap;
use std::sync::Arc;

use oxigraph::model::vocab::xsd;
use oxigraph::model::{Literal, NamedNode, Term};
use oxigraph::sparql::{QueryResults, QuerySolution, SparqlEvaluator};
use oxigraph::store::Store;
use sayso_pipeline::Services;
use sayso_pipeline::data::{Library, Place, Problems, Prompts};
use sayso_tools::recall::Row;
use serde_json::{Value, json};
use spargebra::algebra::GraphPattern;
use spargebra::term::GroundTerm;
use spargebra::{Query, SparqlParser};

use crate::error::{Error, Result};
use crate::rules::{Demo, MemoryRules};
use crate::vocabulary::PREFIX;

/// All the data that the store works by.
pub struct Schema {
    traversals: BTreeMap<String, Traversal>,
    /// By the kind of trait that each gives.
    pub habits: BTreeMap<String, Traversal>,
    pub rules: MemoryRules,
    pub prompts: Arc<Prompts>,
    library: Library,
}

impl Schema {
    pub fn load(services: &Services) -> Result<Self, Problems> {
        let (library, mut problems) = (&services.library, Problems::default());
        let traversals = read_folder(library, "graph-schema", None, &mut problems);
        let habits = read_folder(library, "graph-schema/habits", Some("observation"), &mut problems);
        let rules = problems.keep(MemoryRules::load(library));
        let rules = problems.or(rules)?.expect("rules that do not load have problems");
        Ok(Self {
            traversals,
            habits,
            rules,
            prompts: Arc::clone(&services.prompts),
            library: library.clone(),
        })
    }

    pub fn demo(&self) -> Result<Demo, Problems> {
        self.library.yaml("graph-schema/demo.yaml")?.read()
    }

    pub fn traversal(&self, name: &str) -> Result<&Traversal> {
        self.traversals
            .get(name)
            .ok_or_else(|| Error::BadRequest(format!("there is no graph-schema/{name}.rq")))
    }
}

fn read_folder(
    library: &Library,
    folder: &str,
    required: Option<&str>,
    problems: &mut Problems,
) -> BTreeMap<String, Traversal> {
    let read = |path: &str| {
        let file = library.read(path)?;
        let place = Place::whole(file.shown_as);
        let traversal = Traversal(parse(&file.text).map_err(|error| place.problem(error.to_string()))?);
        let values = required.iter().map(|name| (name.to_string(), json!([]))).collect();
        traversal
            .bound(&values)
            .map(|_| traversal)
            .map_err(|error| place.problem(error.to_string()))
    };
    let name = |path: &str| path[folder.len() + 1..].trim_end_matches(".rq").to_owned();
    library
        .list(folder, ".rq")
        .iter()
        .filter_map(|path| Some((name(path), problems.keep(read(path))?)))
        .collect()
}

/// Parses a query, with `s:` and the usual W3C prefixes declared.
pub fn parse(text: &str) -> Result<Query> {
    let prefixes = [
        ("s", PREFIX),
        ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
        ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
        ("xsd", "http://www.w3.org/2001/XMLSchema#"),
        ("prov", "http://www.w3.org/ns/prov#"),
    ];
    let parser = SparqlParser::new().with_base_iri("sayso://memory/");
    let parser = prefixes
        .iter()
        .fold(parser, |parser, (name, iri)| parser?.with_prefix(*name, *iri));
    let (parser, text) = (
        parser.expect("the prefixes are IRIs"),
        text.trim_start_matches('\u{feff}'),
    );
    parser
        .clone()
        .parse_query(text)
        .map_err(|error| match parser.parse_update(text) {
            Ok(update) if !update.operations.is_empty() => Error::BadRequest(
                "that is an update, and queries are read-only; use `sayso memory import` or `forget`".to_owned(),
            ),
            _ => {
                let cause: String = error
                    .to_string()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .chars()
                    .take(160)
                    .collect();
                Error::BadRequest(format!("the query is not valid SPARQL: {cause}"))
            }
        })
}

pub struct Traversal(Query);

impl Traversal {
    fn bound(&self, values: &Row) -> Result<Query> {
        let mut query = self.0.clone();
        let Query::Select { pattern, .. } = &mut query else {
            return Err(Error::BadRequest("a traversal must be a SELECT query".to_owned()));
        };
        for (name, value) in values {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let rows = values
                .iter()
                .map(|value| Ok(vec![Some(term(value)?)]))
                .collect::<Result<Vec<_>>>()?;
            if !fill(pattern, name, &rows) {
                return Err(Error::BadRequest(format!(
                    "the query needs `VALUES ?{name} {{ UNDEF }}`"
                )));
            }
        }
        Ok(query)
    }

    pub fn solutions(&self, store: &Store, values: &Row) -> Result<Vec<QuerySolution>> {
        match SparqlEvaluator::new()
            .for_query(self.bound(values)?)
            .on_store(store)
            .execute()?
        {
            QueryResults::Solutions(solutions) => Ok(solutions.collect::<Result<_, _>>()?),
            _ => unreachable!("only a SELECT can be bound"),
        }
    }

    pub fn rows(&self, store: &Store, values: &Row) -> Result<Vec<Row>> {
        let row = |solution: &QuerySolution| {
            solution
                .iter()
                .map(|(variable, term)| (variable.as_str().to_owned(), plain(term)))
                .collect()
        };
        Ok(self.solutions(store, values)?.iter().map(row).collect())
    }
}

/// Returns whether the pattern has a place for the variable.
fn fill(pattern: &mut GraphPattern, name: &str, rows: &[Vec<Option<GroundTerm>>]) -> bool {
    use GraphPattern::*;
    match pattern {
        Values { variables, bindings } => {
            let is_its_place = matches!(&variables[..], [variable] if variable.as_str() == name);
            if is_its_place {
                *bindings = rows.to_vec();
            }
            is_its_place
        }
        Join { left, right }
        | LeftJoin { left, right, .. }
        | Lateral { left, right }
        | Union { left, right }
        | Minus { left, right } => fill(left, name, rows) | fill(right, name, rows),
        Filter { inner, .. }
        | Graph { inner, .. }
        | Extend { inner, .. }
        | OrderBy { inner, .. }
        | Project { inner, .. }
        | Distinct { inner }
        | Reduced { inner }
        | Slice { inner, .. }
        | Group { inner, .. } => fill(inner, name, rows),
        Bgp { .. } | Path { .. } | Service { .. } => false,
    }
}

fn term(value: &Value) -> Result<GroundTerm> {
    let literal = match value {
        Value::String(text) => Some(Literal::from(text.as_str())),
        Value::Bool(truth) => Some(Literal::from(*truth)),
        Value::Number(number) => number
            .as_i64()
            .map(Literal::from)
            .or(number.as_f64().map(Literal::from)),
        _ => None,
    };
    let node = || Some(NamedNode::new(value["iri"].as_str()?).ok()?.into());
    literal
        .map(GroundTerm::from)
        .or_else(node)
        .ok_or_else(|| Error::BadRequest(format!("cannot bind {value}")))
}

pub fn plain(term: &Term) -> Value {
    match term {
        Term::Literal(literal) => {
            let is_json = [xsd::INTEGER, xsd::DECIMAL, xsd::DOUBLE, xsd::BOOLEAN].contains(&literal.datatype());
            is_json
                .then(|| literal.value().parse().ok())
                .flatten()
                .unwrap_or_else(|| literal.value().into())
        }
        Term::NamedNode(node) => node.as_str().into(),
        other => other.to_string().into(),
    }
}

/// A node, as a value to bind.
pub fn iri(node: &str) -> Value {
    json!({ "iri": node })
}

/// Values to bind, by variable.
pub fn values<const N: usize>(pairs: [(&str, Value); N]) -> Row {
    pairs
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}
