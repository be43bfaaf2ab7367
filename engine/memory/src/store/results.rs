//! A query's results in the standard formats, or as a table for a terminal.

use oxigraph::io::{JsonLdProfileSet, RdfFormat, RdfSerializer};
use oxigraph::model::{Literal, Term, Variable};
use oxigraph::sparql::QueryResults;
use oxigraph::sparql::results::{QueryResultsFormat, QueryResultsSerializer};
use serde::{Deserialize, Serialize};

use super::query::{Cancel, SparqlQuery};
use crate::error::{Error, Result};
use crate::vocabulary::PREFIX;

const ANSWER_LIMIT: usize = 64 << 20;
const TABLE_ROWS_LIMIT: usize = 100_000;
/// A longer cell pushes its own row along, and not the whole column.
const COLUMN_WIDTH: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResultsFormat {
    Json,
    Xml,
    Csv,
    Tsv,
    Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphFormat {
    Turtle,
    NTriples,
    RdfXml,
    JsonLd,
    /// As solutions with the variables `subject`, `predicate` and `object`.
    Rows,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct QueryAnswer {
    pub media_type: String,
    #[serde(with = "utf8")]
    pub body: Vec<u8>,
}

/// Every format is text, and crosses the socket as such.
mod utf8 {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_utf8_lossy(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        String::deserialize(deserializer).map(String::into_bytes)
    }
}

struct Bounded(Vec<u8>);

impl std::io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.0.len() + bytes.len() > ANSWER_LIMIT {
            return Err(std::io::Error::other(format!(
                "it is over the limit of {} MiB",
                ANSWER_LIMIT >> 20
            )));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::BadRequest(format!(
        "the answer cannot be written: {cause}; add a LIMIT, or use `sayso memory export`"
    ))
}

fn answer(media_type: &str, written: std::io::Result<Bounded>) -> Result<QueryAnswer> {
    Ok(QueryAnswer {
        media_type: media_type.to_owned(),
        body: written.map_err(unwritable)?.0,
    })
}

impl ResultsFormat {
    fn standard(self) -> Option<QueryResultsFormat> {
        match self {
            Self::Json => Some(QueryResultsFormat::Json),
            Self::Xml => Some(QueryResultsFormat::Xml),
            Self::Csv => Some(QueryResultsFormat::Csv),
            Self::Tsv => Some(QueryResultsFormat::Tsv),
            Self::Table => None,
        }
    }
}

pub fn serialise(results: QueryResults, query: &SparqlQuery, halt: &Cancel) -> Result<QueryAnswer> {
    let out = Bounded(Vec::new());
    match results {
        QueryResults::Boolean(truth) => {
            let format = query.solutions.standard().unwrap_or(QueryResultsFormat::Tsv);
            answer(
                format.media_type(),
                QueryResultsSerializer::from_format(format).serialize_boolean_to_writer(out, truth),
            )
        }
        QueryResults::Solutions(solutions) => {
            let variables = solutions.variables().to_vec();
            write_rows(
                &variables,
                solutions.map(|solution| Ok(solution?.values().to_vec())),
                query.solutions,
                halt,
            )
        }
        QueryResults::Graph(triples) => {
            let format = match query.graphs {
                GraphFormat::Turtle => RdfFormat::Turtle,
                GraphFormat::NTriples => RdfFormat::NTriples,
                GraphFormat::RdfXml => RdfFormat::RdfXml,
                GraphFormat::JsonLd => RdfFormat::JsonLd {
                    profile: JsonLdProfileSet::empty(),
                },
                GraphFormat::Rows => {
                    let rows = triples.map(|triple| {
                        let triple = triple?;
                        Ok([triple.subject.into(), triple.predicate.into(), triple.object]
                            .map(Some)
                            .into())
                    });
                    let variables = ["subject", "predicate", "object"].map(Variable::new_unchecked);
                    return write_rows(&variables, rows, query.solutions, halt);
                }
            };
            let mut writer = RdfSerializer::from_format(format).for_writer(out);
            for triple in triples {
                writer.serialize_triple(&triple?).map_err(unwritable)?;
            }
            answer(format.media_type(), writer.finish())
        }
    }
}

fn write_rows(
    variables: &[Variable],
    rows: impl Iterator<Item = Result<Vec<Option<Term>>>>,
    format: ResultsFormat,
    halt: &Cancel,
) -> Result<QueryAnswer> {
    let rows = rows.map(|row| {
        if halt.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            row
        }
    });
    let Some(standard) = format.standard() else {
        return table(variables, rows);
    };
    let serializer = QueryResultsSerializer::from_format(standard);
    let mut writer = serializer
        .serialize_solutions_to_writer(Bounded(Vec::new()), variables.to_vec())
        .map_err(unwritable)?;
    for row in rows {
        let mut row = row?;
        if matches!(format, ResultsFormat::Csv | ResultsFormat::Tsv) {
            row.iter_mut().flatten().for_each(keep_as_text);
        }
        let bound = variables
            .iter()
            .zip(&row)
            .filter_map(|(variable, term)| Some((variable, term.as_ref()?)));
        writer.serialize(bound).map_err(unwritable)?;
    }
    answer(standard.media_type(), writer.finish())
}

/// A spreadsheet would take a mail subject such as `=1+1` for a formula.
fn keep_as_text(term: &mut Term) {
    if let Term::Literal(literal) = term
        && literal.value().trim_start().starts_with(['=', '+', '-', '@'])
        && literal.value().parse::<f64>().is_err()
    {
        *literal = Literal::from(format!("'{}", literal.value()));
    }
}

fn table(variables: &[Variable], rows: impl Iterator<Item = Result<Vec<Option<Term>>>>) -> Result<QueryAnswer> {
    let mut lines: Vec<Vec<String>> = vec![variables.iter().map(|variable| variable.as_str().to_owned()).collect()];
    for row in rows {
        lines.push(
            row?.iter()
                .map(|term| term.as_ref().map(cell).unwrap_or_default())
                .collect(),
        );
        if lines.len() > TABLE_ROWS_LIMIT + 1 {
            return Err(unwritable(format!("a table has at most {TABLE_ROWS_LIMIT} rows")));
        }
    }
    let width = |column: usize| {
        lines
            .iter()
            .map(|line| line[column].chars().count().min(COLUMN_WIDTH))
            .max()
    };
    let widths: Vec<usize> = (0..variables.len()).filter_map(width).collect();
    lines.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    let text = lines.iter().map(|line| {
        let padded = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    });
    Ok(QueryAnswer {
        media_type: "text/plain; charset=utf-8".to_owned(),
        body: text.collect::<String>().into_bytes(),
    })
}

fn cell(term: &Term) -> String {
    match term {
        // A terminal would obey control characters.
        Term::Literal(literal) => literal.value().replace(char::is_control, " "),
        Term::NamedNode(node) => node
            .as_str()
            .strip_prefix(PREFIX)
            .map_or_else(|| node.to_string(), |name| format!("s:{name}")),
        other => other.to_string(),
    }
}
