//! One case, spoken once: what it led to, and when.

use std::fmt;
use std::time::Duration;

use indexmap::IndexMap;
use sayso_pipeline::{Event, Record};
use sayso_tools::call::{Outcome, Status};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::script::{Case, CaseKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// The expected action and no other.
    Right,
    /// Some other action.
    Wrong,
    Asked,
    /// Awake, and nothing was done.
    Nothing,
    /// The wake phrase was missed.
    Asleep,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub say: String,
    pub speaker: String,
    pub kind: CaseKind,
    pub heard: String,
    /// What Sayso replied, which tells what it did or why it did not.
    #[serde(default)]
    pub said: String,
    pub grade: Grade,
    /// The turn was closed before the speech had ended.
    pub cut_off: bool,
    /// From the last speech sample to the first input, or for a question to the first speech. Only if right, and not cut off.
    pub ms: Option<f64>,
    /// When each stage was done with the turn, in order, from the last speech sample.
    pub stages: IndexMap<String, f64>,
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = self.ms.map_or_else(
            || format!("{:?}", self.grade).to_lowercase(),
            |ms| format!("{ms:.0} ms"),
        );
        write!(out, "{result:>9}  {}", self.say)?;
        if self.grade != Grade::Right {
            write!(
                out,
                "  ({}; heard {:?}, said {:?})",
                self.speaker, self.heard, self.said
            )?;
        }
        if self.cut_off {
            write!(out, "  (cut off)")
        } else {
            Ok(())
        }
    }
}

/// Follows one case through the pipeline.
pub struct Watch {
    case: Case,
    speech_ends: Duration,
    woke: bool,
    asked: bool,
    opened_menu: bool,
    cut_off: bool,
    heard: Vec<String>,
    /// For each action that was carried out, whether it was the expected one.
    actions: Vec<bool>,
    acted: Option<f64>,
    said: Option<(f64, String)>,
    stages: IndexMap<String, f64>,
}

impl Watch {
    pub fn new(case: Case, speech_ends: Duration) -> Self {
        let (heard, actions, stages) = Default::default();
        Self {
            case,
            speech_ends,
            woke: false,
            asked: false,
            opened_menu: false,
            cut_off: false,
            heard,
            actions,
            acted: None,
            said: None,
            stages,
        }
    }

    pub fn turn_closed(&mut self, now: Duration) {
        self.cut_off |= self.woke && now < self.speech_ends;
    }

    pub fn record(&mut self, record: &Record) {
        let ms = (record.at.as_secs_f64() - self.speech_ends.as_secs_f64()) * 1000.0;
        match &record.event {
            Event::Woke => self.woke = true,
            Event::Asked { .. } => self.asked = true,
            Event::Heard { text } => {
                self.woke = true;
                self.heard.push(text.clone());
            }
            // Until the call is made, a stage may pass on several drafts of the turn; the last is the one that counts.
            Event::Hop { stage, port } if *port != "say" => match *port {
                "heard" | "request" if !self.stages.contains_key("dispatcher") => {
                    _ = self.stages.insert(stage.to_string(), ms)
                }
                "performed" => {}
                _ => _ = self.stages.entry(stage.to_string()).or_insert(ms),
            },
            Event::Acted { .. } => self.acted = Some(*self.stages.entry("first input".to_owned()).or_insert(ms)),
            Event::Said { text } => {
                self.stages.entry("first speech".to_owned()).or_insert(ms);
                self.said.get_or_insert((ms, text.clone()));
            }
            _ => {}
        }
    }

    pub fn outcome(&mut self, outcome: &Outcome) {
        let is_as_expected =
            |(key, wanted): (&String, &Value)| outcome.facts.get(key).is_some_and(|it| alike(it, wanted));
        // Opening a menu is only the way to one of its items.
        let opens_menu = outcome.facts.get("role").is_some_and(|role| role == "menu");
        if matches!(outcome.status, Status::Done | Status::Unknown | Status::Failed) {
            let is_the_tool = self.case.tool.as_ref().is_none_or(|tool| *tool == outcome.call.tool);
            let is_as_good = self.case.or.iter().any(|facts| facts.iter().all(is_as_expected));
            let is_right = (is_the_tool && self.case.facts.iter().all(is_as_expected)) || is_as_good;
            if std::mem::replace(&mut self.opened_menu, opens_menu && !is_right) {
                self.actions.pop();
            }
            self.actions.push(is_right);
        }
    }

    pub fn finish(self, speaker: String) -> Trial {
        let grade = match self.actions[..] {
            [true] => Grade::Right,
            [_, ..] => Grade::Wrong,
            [] if self.asked => Grade::Asked,
            [] if self.woke => Grade::Nothing,
            [] => Grade::Asleep,
        };
        let (spoke, said) = self.said.unzip();
        let ms = if self.case.kind == CaseKind::Question {
            spoke
        } else {
            self.acted
        }
        .filter(|_| grade == Grade::Right && !self.cut_off);
        let (say, kind, heard) = (self.case.say, self.case.kind, self.heard.join(" | "));
        Trial {
            say,
            speaker,
            kind,
            heard,
            said: said.unwrap_or_default(),
            grade,
            cut_off: self.cut_off,
            ms,
            stages: self.stages,
        }
    }
}

fn alike(found: &Value, wanted: &Value) -> bool {
    let plain = |value: &Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
        let words = text
            .split(|it: char| !it.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>();
        if words.is_empty() {
            text.clone()
        } else {
            words.join(" ")
        }
    };
    plain(found) == plain(wanted)
}
