//! Recognises what is being forgotten outside the store: in the audit log, in files, and among the actions that can be undone.

use jiff::Timestamp;
use sayso_tools::journal::Journal;
use serde_json::Value;

use crate::store::{Subject, Survey};
use crate::text::KeyPhrase;

pub struct Traces<'a> {
    subject: &'a Subject,
    survey: &'a Survey,
    names: Vec<KeyPhrase>,
}

impl<'a> Traces<'a> {
    pub fn new(subject: &'a Subject, survey: &'a Survey) -> Self {
        Self {
            subject,
            survey,
            names: survey.names.iter().filter_map(|name| KeyPhrase::new(name)).collect(),
        }
    }

    pub fn is_in_audit_line(&self, line: &str) -> bool {
        // Half a line, left by a crash, is searched as plain text.
        let entry = serde_json::from_str(line).unwrap_or_else(|_| serde_json::json!({ "args": line }));
        match self.subject {
            Subject::Everything => true,
            Subject::Seeded => false,
            Subject::About(_) => self.is_in(&entry["args"]) || self.is_in(&entry["app"]),
            Subject::Request(_) => {
                let time = entry["time"].as_str().and_then(|time| time.parse::<Timestamp>().ok());
                let is_within = time
                    .zip(self.survey.span)
                    .is_some_and(|(time, (from, to))| (from..=to).contains(&time));
                is_within && self.survey.tools.iter().any(|tool| entry["tool"] == **tool)
            }
        }
    }

    pub fn is_in_file(&self, content: &Value) -> bool {
        *self.subject == Subject::Everything || self.is_in(content)
    }

    pub fn remove_from(&self, journal: &Journal) {
        for (age, deed) in journal.latest(usize::MAX).iter().enumerate() {
            let is_forgotten = match self.subject {
                Subject::Everything => true,
                Subject::Seeded => false,
                Subject::About(_) => deed.facts.values().any(|fact| self.is_in(fact)),
                Subject::Request(_) => age < self.survey.tools.len() && self.survey.tools.contains(&deed.call.tool),
            };
            if is_forgotten {
                journal.remove(deed);
            }
        }
    }

    fn is_in(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.names.iter().any(|name| name.is_in(text)),
            Value::Array(items) => items.iter().any(|item| self.is_in(item)),
            Value::Object(map) => map.values().any(|item| self.is_in(item)),
            _ => false,
        }
    }
}
