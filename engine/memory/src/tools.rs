//! The primitives behind `tools/memory.yaml`.

use std::sync::Arc;

use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Primitives, Refusal};
use sayso_tools::actions::Answer;
use sayso_tools::journal::Journal;
use sayso_tools::recall::Recall;
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;
use crate::mind::MemoryService;
use crate::store::{Subject, Survey};
use crate::traces::Traces;

type PlannedQuery = Result<Box<dyn Action>, Refusal>;

pub fn register(primitives: &mut Primitives) {
    primitives.add(Explain).add(Analyze).add(DraftReply).add(Forget);
}

fn mind(planning: &Planning) -> Result<Arc<MemoryService>, Refusal> {
    planning
        .services
        .get()
        .map_err(|_| Refusal::new("memory.absent", json!({})))
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new("memory.unavailable", json!({ "cause": error.to_string() }))
    }
}

/// A model may send an empty string for a parameter that it means to leave out.
fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref()
        .map(|text| text.trim().trim_end_matches(['.', '?', '!']))
        .filter(|text| !text.is_empty())
}

struct Explain;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ExplainArgs {
    /// The kind of decision to explain. By default, whatever came last.
    decision: Option<String>,
}

impl Primitive for Explain {
    const NAME: &'static str = "explain";
    type Args = ExplainArgs;

    fn plan(&self, args: ExplainArgs, planning: &Planning) -> PlannedQuery {
        Ok(Box::new(Answer(json!(mind(planning)?.explain(given(&args.decision))?))))
    }
}

struct Analyze;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnalyzeArgs {
    /// A topic, person or app. By default, everything.
    about: Option<String>,
}

impl Primitive for Analyze {
    const NAME: &'static str = "analyze";
    type Args = AnalyzeArgs;

    fn plan(&self, args: AnalyzeArgs, planning: &Planning) -> PlannedQuery {
        Ok(Box::new(Answer(
            json!({ "text": mind(planning)?.analyze(given(&args.about))?.text }),
        )))
    }
}

struct DraftReply;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DraftArgs {
    person: Option<String>,
    topic: Option<String>,
    /// What the reply should say.
    words: String,
}

impl Primitive for DraftReply {
    const NAME: &'static str = "draft";
    type Args = DraftArgs;

    fn plan(&self, args: DraftArgs, planning: &Planning) -> PlannedQuery {
        let [person, topic] = [&args.person, &args.topic].map(|text| given(text).unwrap_or_default());
        Ok(Box::new(Answer(json!(mind(planning)?.draft(
            person,
            topic,
            &args.words
        )))))
    }
}

struct Forget;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ForgetArgs {
    what: ForgetScope,
    /// With `what: name`, the person or topic.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ForgetScope {
    Last,
    Name,
    Seeded,
    Everything,
}

impl Primitive for Forget {
    const NAME: &'static str = "forget";
    type Args = ForgetArgs;

    fn plan(&self, args: ForgetArgs, planning: &Planning) -> PlannedQuery {
        let (mind, name) = (mind(planning)?, given(&args.name));
        let nothing = || Refusal::new("memory.nothing_to_forget", json!({ "name": name }));
        let memory = mind.up_to_date();
        let subject = match args.what {
            ForgetScope::Last => memory.latest_request()?.ok_or_else(nothing)?,
            ForgetScope::Name => Subject::About(name.ok_or_else(nothing)?.to_owned()),
            ForgetScope::Seeded => Subject::Seeded,
            ForgetScope::Everything => Subject::Everything,
        };
        let survey = Some(memory.survey(&subject)?)
            .filter(|survey| !survey.is_empty())
            .ok_or_else(nothing)?;
        Ok(Box::new(Forgetting {
            mind,
            journal: Journal::shared(planning.services),
            subject,
            survey,
        }))
    }
}

struct Forgetting {
    mind: Arc<MemoryService>,
    journal: Arc<Journal>,
    subject: Subject,
    survey: Survey,
}

impl Action for Forgetting {
    /// The gate asks about it as about a safety setting, whatever risk a tool that is bound to this claims.
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Setting {
            name: "memory".to_owned(),
        }]
    }

    fn facts(&self) -> Value {
        let prompt = if self.survey.is_uncounted {
            "forget_uncounted"
        } else {
            "forget_counts"
        };
        let counts = self.mind.say(prompt, json!(self.survey));
        json!({ "counts": counts, "people": self.survey.people, "tools": self.survey.tools })
    }

    fn perform(&self, _: &InputHandle) -> Result<(), Refusal> {
        let survey = self.mind.up_to_date().forget(&self.subject)?;
        Traces::new(&self.subject, &survey).remove_from(&self.journal);
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        let verdict = match self.mind.memory.survey(&self.subject) {
            Ok(left) if left.is_empty() => Verdict::Done,
            Ok(_) => Verdict::Failed,
            Err(_) => Verdict::Unknown,
        };
        Finding::new(verdict, json!({}))
    }

    fn is_a_deed(&self) -> bool {
        false
    }
}
