use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Zoned};
use sayso_memory::{
    Cancel, Memory, MemoryEntry, MemoryService, Observation, ResultsFormat, SentReply, SparqlQuery, TurnContext,
};
use sayso_pipeline::data::Library;
use sayso_pipeline::{Assembly, Services, Session};
use sayso_tools::call::{Call, Outcome, Status};
use serde_json::{Value, json};

pub struct Scratch {
    pub services: Arc<Services>,
    pub memory: Arc<Memory>,
    pub mind: Arc<MemoryService>,
    pub assembly: Assembly,
    folder: Option<tempfile::TempDir>,
}

impl Scratch {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(prepare: impl FnOnce(&mut Session)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut session = Session::scratch(folder.path());
        prepare(&mut session);
        let mut scratch = Self::of(session);
        scratch.folder = Some(folder);
        scratch
    }

    /// Another user of a folder, which has to go through its lock and socket like another process.
    pub fn at(folder: &Path) -> Self {
        Self::of(Session::scratch(folder))
    }

    fn of(session: Session) -> Self {
        let checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
        // The other tools need primitives of crates that this one does not know.
        let all = Library::from_checkout(checkout);
        let is_usable = |name: &&str| {
            !name.starts_with("tools/")
                || name.starts_with("tools/rules/")
                || ["tools/memory.yaml", "tools/text.yaml"].contains(name)
        };
        let files = all
            .shipped_names()
            .filter(is_usable)
            .map(|name| (name.to_owned(), all.shipped(name).unwrap().text.into_bytes().into()));
        let library = Library::new(files).with_user_folder(&session.config_folder);
        let (services, mut assembly) = (Arc::new(Services::new(session, library).unwrap()), Assembly::default());
        sayso_tools::register(&mut assembly);
        sayso_executor::register(&mut assembly);
        sayso_dialogue::register(&mut assembly);
        sayso_interpreters::register(&mut assembly);
        sayso_skills::register(&mut assembly);
        sayso_workflows::register(&mut assembly);
        sayso_memory::register(&mut assembly);
        assembly.equip(&services);
        let (memory, mind) = (
            Memory::shared(&services).unwrap(),
            MemoryService::shared(&services).unwrap(),
        );
        Self {
            services,
            memory,
            mind,
            assembly,
            folder: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.services.session.data_folder
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    /// With its lines in order.
    pub fn export(&self) -> String {
        let mut bytes = Vec::new();
        self.memory.export(&mut bytes).unwrap();
        let mut lines: Vec<_> = std::str::from_utf8(&bytes).unwrap().split_inclusive('\n').collect();
        lines.sort_unstable();
        lines.concat()
    }

    pub fn answer(&self, query: SparqlQuery) -> String {
        String::from_utf8(self.memory.query(&query, &Cancel::new()).unwrap().body).unwrap()
    }

    /// The rows of a SELECT, as CSV.
    pub fn select(&self, text: &str) -> Vec<String> {
        sayso_tools::recall::Recall::recent(&*self.mind, 1).unwrap();
        self.answer(SparqlQuery {
            solutions: ResultsFormat::Csv,
            ..SparqlQuery::new(text)
        })
        .lines()
        .skip(1)
        .map(str::to_owned)
        .collect()
    }

    /// As the mail workflow reports a reply that went out.
    pub fn send(&self, person: &str, reply: &str) {
        let sent = outcome(
            "send",
            Status::Done,
            json!({ "person": person, "topic": "Dinner", "reply": reply }),
        );
        self.mind
            .observe(&Outcome { approved: true, ..sent }, &TurnContext::default());
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.memory.close();
    }
}

pub fn outcome(tool: &str, status: Status, facts: Value) -> Outcome {
    let facts = facts.as_object().unwrap().clone();
    Outcome {
        call: Call::new(tool, Default::default()),
        status,
        text: String::new(),
        facts,
        detail: Default::default(),
        approved: false,
    }
}

pub fn action(tool: &str) -> Observation {
    Observation {
        tool: tool.to_owned(),
        outcome: "done".to_owned(),
        ..Observation::default()
    }
}

pub fn reply_to(person: &str, sign_off: &str, days_ago: i64) -> MemoryEntry {
    let reply = Some(SentReply {
        words: 3,
        sign_off: Some(sign_off.to_owned()),
        ..SentReply::default()
    });
    let at = Zoned::now().saturating_sub(SignedDuration::from_hours(24 * days_ago));
    MemoryEntry::new(
        Observation {
            people: vec![person.to_owned()],
            reply,
            ..action("send")
        },
        &at,
    )
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .filter(|it| it.is_file())
        .collect()
}

pub fn is_on_disk(folder: &Path, text: &str) -> bool {
    let holds = |path: &PathBuf| {
        let bytes = std::fs::read(path).unwrap_or_default();
        bytes
            .windows(text.len())
            .any(|window| window.eq_ignore_ascii_case(text.as_bytes()))
    };
    files_under(folder).iter().any(holds)
}
