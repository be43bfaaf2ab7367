//! `sayso memory`: the store from the command line, whether or not Sayso is running.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Subcommand, ValueEnum};
use sayso_memory::{Cancel, Error, GraphFormat, Memory, ResultsFormat, SparqlQuery, Subject, Survey};
use sayso_pipeline::Ending;
use sayso_pipeline::data::{DataFile, Problem};

use crate::output;
use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    verb: MemoryCommand,
}

#[derive(Subcommand)]
enum MemoryCommand {
    /// Run a read-only SPARQL query; the prefix `s:` is declared
    Query {
        /// The query, a file that holds it, or `-` for standard input
        sparql: String,
        /// [default: table; for CONSTRUCT and DESCRIBE, N-Triples]
        #[arg(long)]
        format: Option<Shown>,
        #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
        timeout: Duration,
    },
    /// Print everything as N-Quads
    Export,
    /// Add an export, or other RDF in the syntax that its file name's ending gives
    Import {
        /// `-` reads N-Quads from standard input
        file: PathBuf,
    },
    /// Add demo data, which is kept apart from your own
    Seed {
        #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..))]
        observations: u32,
    },
    /// Remove something from the store and the audit log, for good
    Forget {
        #[command(flatten)]
        what: ForgetOptions,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct ForgetOptions {
    /// A person, an address or a topic
    name: Vec<String>,
    /// The latest request and its actions
    #[arg(long)]
    last: bool,
    /// The demo data
    #[arg(long)]
    seeded: bool,
    /// Everything
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shown {
    Table,
    Json,
    Csv,
    Tsv,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let memory = Memory::shared(&*program.services(program.session())?)?;
    let result = match args.verb {
        MemoryCommand::Query {
            sparql,
            format,
            timeout,
        } => query(&memory, sparql, format, timeout),
        MemoryCommand::Export => memory.export(std::io::stdout().lock()).map(|()| Ending::AllWentWell),
        MemoryCommand::Import { file } => import(&memory, &file),
        MemoryCommand::Seed { observations } => seed(&memory, observations),
        MemoryCommand::Forget { what, yes } => forget(&memory, what, yes),
    };
    memory.close();
    result.map_err(|error| match error.downcast_ref() {
        Some(Error::BadRequest(cause)) => Problem::new(cause).into(),
        _ => error,
    })
}

fn tell(text: &str) -> Result<Ending> {
    writeln!(std::io::stdout(), "{text}")?;
    Ok(Ending::AllWentWell)
}

fn query(memory: &Memory, sparql: String, shown: Option<Shown>, timeout: Duration) -> Result<Ending> {
    // Every query has a brace, or is a DESCRIBE.
    let is_query = sparql.contains('{') || sparql.to_lowercase().contains("describe");
    let text = match Path::new(&sparql) {
        _ if sparql == "-" => std::io::read_to_string(std::io::stdin()).context("cannot read the query")?,
        path if path.is_file() || !(is_query || sparql.is_empty() || sparql.contains(' ')) => {
            DataFile::read(path)?.text
        }
        _ => sparql,
    };
    let solutions = match shown.unwrap_or(Shown::Table) {
        Shown::Table => ResultsFormat::Table,
        Shown::Json => ResultsFormat::Json,
        Shown::Csv => ResultsFormat::Csv,
        Shown::Tsv => ResultsFormat::Tsv,
    };
    let graphs = shown.map_or(GraphFormat::NTriples, |_| GraphFormat::Rows);
    let mut body = memory
        .query(
            &SparqlQuery {
                solutions,
                graphs,
                timeout,
                ..SparqlQuery::new(text)
            },
            &Cancel::new(),
        )?
        .body;
    body.extend(body.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
    std::io::stdout().write_all(&body)?;
    Ok(Ending::AllWentWell)
}

fn import(memory: &Memory, file: &Path) -> Result<Ending> {
    let imported = if file == Path::new("-") {
        // The process that holds the store does the reading, and cannot see this one's input.
        let mut copy = tempfile::NamedTempFile::with_suffix("-input.nq")?;
        std::io::copy(&mut std::io::stdin(), &mut copy).context("cannot keep a copy of the input")?;
        memory.import(copy.path())?
    } else {
        memory.import(file.canonicalize().as_deref().unwrap_or(file))?
    };
    let discarded = Some(imported.discarded_traits).filter(|count| *count > 0);
    let discarded = discarded.map(|count| format!(" Discarded {} with no evidence.", counted(count, "trait")));
    tell(&format!(
        "Imported {}.{}",
        counted(imported.statements, "statement"),
        discarded.unwrap_or_default()
    ))
}

fn seed(memory: &Memory, observations: u32) -> Result<Ending> {
    memory.seed(observations as usize)?;
    let added = counted(observations as usize, "observation");
    tell(&format!(
        "Added {added} of demo data. `sayso memory forget --seeded` removes it."
    ))
}

fn forget(memory: &Memory, what: ForgetOptions, yes: bool) -> Result<Ending> {
    let subject = match what {
        ForgetOptions { last: true, .. } => memory.latest_request()?,
        ForgetOptions { seeded: true, .. } => Some(Subject::Seeded),
        ForgetOptions { all: true, .. } => Some(Subject::Everything),
        ForgetOptions { name, .. } => Some(Subject::About(name.join(" "))),
    };
    let survey = subject
        .as_ref()
        .map(|subject| memory.survey(subject))
        .transpose()?
        .unwrap_or_default();
    let Some(subject) = subject.filter(|_| !survey.is_empty()) else {
        return tell("There is nothing to forget.");
    };
    if !yes {
        write!(
            std::io::stderr(),
            "Forget {}? This cannot be undone. [y/N] ",
            describe(&survey)
        )?;
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            let hint = if std::io::stdin().is_terminal() {
                ""
            } else {
                " In a script, add --yes."
            };
            output::remark(format!("\nNothing was forgotten.{hint}"));
            return Ok(Ending::FellShort);
        }
    }
    tell(&format!("Forgot {}.", describe(&memory.forget(&subject)?)))
}

fn describe(survey: &Survey) -> String {
    if survey.is_uncounted {
        return format!(
            "a store that could not be opened, and {} of the audit log",
            counted(survey.audit_lines, "line")
        );
    }
    let people: Vec<_> = survey
        .people
        .iter()
        .map(|name| name.replace(char::is_control, " "))
        .collect();
    let people = if people.is_empty() {
        String::new()
    } else {
        format!("{}: ", people.join(", "))
    };
    format!(
        "{people}{}, {}, {} and {} of the audit log",
        counted(survey.observations, "observation"),
        counted(survey.traits, "trait"),
        counted(survey.others, "other record"),
        counted(survey.audit_lines, "line"),
    )
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
