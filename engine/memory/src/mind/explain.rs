//! Says why: from a Decision to its Traits, their Observations, and the People in those.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::MemoryService;
use crate::error::Result;
use crate::schema::{iri, values};

#[derive(Debug, Default, Serialize)]
pub struct Explanation {
    pub text: String,
    /// The nodes that it cites.
    pub observations: Vec<String>,
}

#[derive(Deserialize)]
struct Reason {
    name: String,
    confidence: f64,
    count: u64,
    latest: Timestamp,
    observations: String,
    people: String,
}

impl MemoryService {
    /// Explains the latest step, or the latest decision of this `kind`.
    pub fn explain(&self, kind: Option<&str>) -> Result<Explanation> {
        let wanted = kind.map(|kind| values([("wanted", kind.into())])).unwrap_or_default();
        let Some(step) = self.up_to_date().latest("last-step", &wanted, 1)?.pop() else {
            return match kind {
                Some(_) => self.explain(None),
                None => Ok(Explanation {
                    text: self.say("nothing_done", json!({})),
                    ..Explanation::default()
                }),
            };
        };
        let Some(decision) = step.get("decision").and_then(Value::as_str) else {
            return Ok(Explanation {
                text: self.say("why_asked", step.into()),
                ..Explanation::default()
            });
        };
        let reasons: Vec<Reason> = self.rows("why", &values([("decision", iri(decision))]))?;
        let opening = self.say(
            "why_decided",
            json!({ "step": step, "has_reasons": !reasons.is_empty() }),
        );
        let sentences = reasons.iter().map(|reason| {
            let latest = reason.latest.to_zoned(TimeZone::system());
            let mut people: Vec<_> = reason.people.lines().filter(|name| !name.is_empty()).collect();
            people.sort_unstable();
            let values = json!({
                "name": reason.name,
                "count": reason.count,
                "people": people,
                "day": latest.strftime("%A, %B %-d").to_string(),
                "time": latest.strftime("%-I:%M %p").to_string(),
                "is_sure": reason.confidence >= self.rules().sure_from,
            });
            self.say("why_reason", values)
        });
        Ok(Explanation {
            text: [opening].into_iter().chain(sentences).collect::<Vec<_>>().join(" "),
            observations: reasons
                .iter()
                .flat_map(|reason| reason.observations.lines())
                .map(str::to_owned)
                .collect(),
        })
    }
}
