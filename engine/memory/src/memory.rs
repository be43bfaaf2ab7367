//! The store as any process sees it, whether or not that one holds it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sayso_executor::gate::audit::Audit;
use sayso_pipeline::Services;
use sayso_pipeline::data::Problems;
use sayso_tools::recall::Row;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::link::{Holder, LinkRequest, Sink, ask_holder};
use crate::record::{MemoryEntry, ProposedTrait};
use crate::rules::Demo;
use crate::schema::Schema;
use crate::store::{Cancel, Folder, Imported, MemoryGraph, QueryAnswer, SparqlQuery, Subject, Survey};
use crate::traces::Traces;
use crate::working_files::WorkingFiles;

/// How long another process may take over opening or closing the store.
const HANDOVER_LIMIT: Duration = Duration::from_secs(30);
const HANDOVER_PAUSE: Duration = Duration::from_millis(20);

/// Making one touches no file: the store is opened on first use. Every call blocks.
pub struct Memory {
    pub(crate) schema: Arc<Schema>,
    folder: Folder,
    audit: Arc<Audit>,
    audit_file: std::path::PathBuf,
    files: WorkingFiles,
    pub(crate) is_dry_run: bool,
    held: Mutex<Option<Arc<Holder>>>,
}

impl Memory {
    /// The run's one memory, in the session's data folder.
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            Ok(Arc::new(Self {
                schema: Arc::new(Schema::load(services)?),
                folder: Folder::within(&services.session.data_folder),
                audit: Audit::shared(services),
                audit_file: services.session.data_folder.join(Audit::FILE),
                files: WorkingFiles::at(&services.session.data_folder),
                is_dry_run: services.session.dry_run,
                held: Mutex::default(),
            }))
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes all the entries or none. Returns a number that rises by one with each observation and decision.
    pub fn write(&self, entries: Vec<MemoryEntry>) -> Result<i64> {
        self.ask(&LinkRequest::Write(entries))
    }

    /// Brings traits and tallies up to date. Every read does that too.
    pub fn digest(&self) -> Result<()> {
        self.ask(&LinkRequest::Digest)
    }

    /// Stores those of a model's traits whose evidence exists, and returns how many they were.
    pub fn consider(&self, proposals: Vec<ProposedTrait>) -> Result<usize> {
        self.ask(&LinkRequest::Consider(proposals))
    }

    /// Runs `graph-schema/NAME.rq`, as [`sayso_tools::recall::Recall::traverse`] describes.
    pub fn traverse(&self, name: &str, values: &Row) -> Result<Vec<Row>> {
        self.ask(&LinkRequest::Traverse(name.to_owned(), values.clone()))
    }

    /// The first `count` rows of a traversal whose `?number` is bound to the latest entries.
    pub fn latest(&self, name: &str, values: &Row, count: usize) -> Result<Vec<Row>> {
        self.ask(&LinkRequest::Latest(name.to_owned(), values.clone(), count))
    }

    /// The node of each person who is known.
    pub fn identify(&self, people: &[String]) -> Result<Vec<Option<String>>> {
        self.ask(&LinkRequest::Identify(people.to_vec()))
    }

    pub fn query(&self, query: &SparqlQuery, cancel: &Cancel) -> Result<QueryAnswer> {
        if query.text.len() > SparqlQuery::TEXT_LIMIT {
            return Err(Error::BadRequest(format!(
                "the query is over the limit of {} KiB",
                SparqlQuery::TEXT_LIMIT >> 10
            )));
        }
        Ok(serde_json::from_value(self.call(
            &LinkRequest::Query(query.clone()),
            cancel,
            &mut |_| Ok(()),
        )?)?)
    }

    /// Writes N-Quads. A failure of `out` is returned as itself.
    pub fn export(&self, mut out: impl Write) -> anyhow::Result<()> {
        let mut written = Ok(());
        let exported = self.call(&LinkRequest::Export, &Cancel::new(), &mut |text| {
            written = out.write_all(text.as_bytes());
            if written.is_ok() { Ok(()) } else { Err(Error::Cancelled) }
        });
        written.and_then(|()| out.flush())?;
        Ok(exported.map(drop)?)
    }

    pub fn import(&self, path: impl AsRef<Path>) -> Result<Imported> {
        self.ask(&LinkRequest::Import(std::path::absolute(path)?))
    }

    /// Adds demo data, as `graph-schema/demo.yaml` describes it.
    pub fn seed(&self, observations: usize) -> Result<()> {
        let demo: Demo = self
            .schema
            .demo()
            .map_err(|problems| Error::BadRequest(problems.to_string()))?;
        self.ask(&LinkRequest::Seed(demo, observations))
    }

    /// The request behind the latest action, if there is one.
    pub fn latest_request(&self) -> Result<Option<Subject>> {
        let latest = self.latest("recent", &Row::new(), 1)?;
        Ok(latest
            .first()
            .and_then(|row| row.get("observation")?.as_str())
            .map(|node| Subject::Request(node.to_owned())))
    }

    /// What [`Self::forget`] would remove.
    pub fn survey(&self, subject: &Subject) -> Result<Survey> {
        let survey = self.ask(&LinkRequest::Survey(subject.clone()));
        let survey = survey.or_else(|error| self.without_opening(subject, error, |_| Ok(())))?;
        let (traces, log) = (
            Traces::new(subject, &survey),
            std::fs::read(&self.audit_file).unwrap_or_default(),
        );
        let audit_lines = String::from_utf8_lossy(&log)
            .lines()
            .filter(|line| traces.is_in_audit_line(line))
            .count();
        Ok(Survey {
            audit_lines,
            others: survey.others + self.files.with(&traces).len(),
            ..survey
        })
    }

    /// Removes it from the store's files, the audit log and the working files, for good.
    pub fn forget(&self, subject: &Subject) -> Result<Survey> {
        let survey = self.ask(&LinkRequest::Forget(subject.clone()));
        let survey = survey.or_else(|error| self.without_opening(subject, error, Folder::erase))?;
        let traces = Traces::new(subject, &survey);
        let audit_lines = self
            .audit
            .forget(|line| traces.is_in_audit_line(line))
            .map_err(|error| {
                Error::Unavailable(format!(
                    "it is gone from the store, but the audit log could not be rewritten: {error}"
                ))
            })?;
        let files = self.files.forget(subject, &traces).map_err(|error| {
            Error::Unavailable(format!(
                "it is gone from the store, but a file that holds it was not removed: {error}"
            ))
        })?;
        Ok(Survey {
            audit_lines,
            others: survey.others + files,
            ..survey
        })
    }

    /// Forgetting everything needs no store that opens: a damaged one, or one on a full disk, is dealt with as files.
    fn without_opening(&self, subject: &Subject, error: Error, work: fn(&Folder) -> Result<()>) -> Result<Survey> {
        if *subject != Subject::Everything || self.is_dry_run || self.folder.is_newer() {
            return Err(error);
        }
        self.close();
        let Some(_lock) = self.folder.try_lock()? else {
            return Err(error);
        };
        let is_uncounted = !self.folder.is_empty()?;
        work(&self.folder).map(|()| Survey {
            is_uncounted,
            ..Survey::default()
        })
    }

    /// Flushes the store and lets another process have it.
    pub fn close(&self) {
        self.held.lock().take();
    }

    fn ask<T: DeserializeOwned>(&self, request: &LinkRequest) -> Result<T> {
        Ok(serde_json::from_value(self.call(
            request,
            &Cancel::new(),
            &mut |_| Ok(()),
        )?)?)
    }

    fn call(&self, request: &LinkRequest, cancel: &Cancel, sink: Sink) -> Result<Value> {
        if request.writes() && self.is_dry_run {
            return Err(Error::BadRequest("a dry run remembers nothing".to_owned()));
        } else if !request.writes() && self.folder.is_absent() {
            return request.answer(&Arc::new(MemoryGraph::empty(&self.folder, &self.schema)?), cancel, sink);
        }
        let mut first_miss = None;
        while first_miss.is_none_or(|missed: Instant| missed.elapsed() < HANDOVER_LIMIT) {
            if let Some(holder) = self.hold()? {
                return request.answer(&holder.graph, cancel, sink);
            } else if let Some(answer) = ask_holder(&self.folder, request, cancel, sink)? {
                return Ok(answer);
            } else if cancel.is_cancelled() {
                return Err(Error::Cancelled);
            }
            first_miss.get_or_insert_with(Instant::now);
            std::thread::sleep(HANDOVER_PAUSE);
        }
        Err(Error::silent_holder())
    }

    /// `None` while another process holds the store.
    fn hold(&self) -> Result<Option<Arc<Holder>>> {
        let mut held = self.held.lock();
        if held.is_none()
            && let Some(lock) = self.folder.try_lock()?
        {
            *held = Some(Arc::new(Holder::new(
                MemoryGraph::open(&self.folder, lock, &self.schema)?,
                &self.folder,
            )));
        }
        Ok(held.clone())
    }
}
