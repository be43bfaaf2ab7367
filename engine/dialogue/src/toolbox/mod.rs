//! What stands between a model that calls functions and the dispatcher: the tools as functions, a function call as a
//! [`Call`], and an [`Outcome`] as a report.

mod words;

use std::sync::Arc;

use sayso_language::mask::{MASK, mask_json};
use sayso_pipeline::data::{Problems, Prompts};
use sayso_pipeline::{Services, Turn};
use sayso_tools::action::PrimitiveKind;
use sayso_tools::call::{Call, Narration, Outcome, Status};
use sayso_tools::resolve::Resolver;
use sayso_tools::tool::{Catalog, ParameterKind, Risk};
use serde_json::{Map, Value, json};

pub use words::MaskedRequest;

/// The most of one fact that a model is shown, in characters.
const FACT_LIMIT: usize = 24_000;

/// A function call as a model wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FunctionCall {
    pub id: String,
    pub name: String,
    /// JSON, if the model got it right.
    pub arguments: String,
}

/// What may follow one answer's calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NextCall {
    #[default]
    GoOn,
    /// A call was refused before any input, so the model may try another way. Its other calls are void.
    Recover,
    /// The model gets no further say in this request, so it cannot get round a no or a failure.
    Halt,
}

impl NextCall {
    /// The first call that does not go well decides: those after it are dropped because of it.
    pub fn after(self, status: Status) -> Self {
        match (self, status) {
            (Self::GoOn, _) if status.lets_work_go_on() => Self::GoOn,
            (Self::GoOn, Status::Refused) => Self::Recover,
            (Self::GoOn, _) => Self::Halt,
            _ => self,
        }
    }
}

#[derive(Clone)]
pub struct Toolbox {
    catalog: Arc<Catalog>,
    resolver: Arc<Resolver>,
    prompts: Arc<Prompts>,
    /// The last turn in which the model was shown text that anyone could have written.
    read_in: Option<u64>,
    /// The last action, if it was sent and its effect could not be told.
    unsure_of: Option<(Turn, Call)>,
}

impl Toolbox {
    pub fn new(services: &Services) -> Result<Self, Problems> {
        Ok(Self {
            catalog: Catalog::shared(services)?,
            resolver: Resolver::shared(services)?,
            prompts: Arc::clone(&services.prompts),
            read_in: None,
            unsure_of: None,
        })
    }

    /// `name`, `description` and `parameters` of every tool.
    pub fn functions(&self) -> impl Iterator<Item = Value> {
        let tools = self.catalog.tools();
        tools.map(|tool| json!({ "name": tool.name, "description": tool.description, "parameters": tool.schema() }))
    }

    pub fn forget_conversation(&mut self) {
        (self.read_in, self.unsure_of) = (None, None);
    }

    fn kind_of(&self, tool: &str) -> PrimitiveKind {
        self.catalog.get(tool).map(|tool| tool.kind).unwrap_or_default()
    }

    pub fn only_reads(&self, tool: &str) -> bool {
        self.catalog.get(tool).is_some_and(|tool| tool.risk == Risk::Read)
    }

    /// The call for the dispatcher, or the report that tells the model why there is none.
    pub fn call(&self, function: &FunctionCall, words: &MaskedRequest) -> Result<Call, String> {
        let written = Some(function.arguments.trim())
            .filter(|text| !text.is_empty())
            .unwrap_or("{}");
        let mut args: Map<String, Value> = serde_json::from_str(written).map_err(|_| self.not_run("not_json"))?;
        let tool = self.catalog.get(&function.name).map(Arc::as_ref);
        let runs_command = self.kind_of(&function.name) == PrimitiveKind::RunsCommand;
        let opens_address = self.kind_of(&function.name) == PrimitiveKind::OpensAddress;
        let mut is_persons_own = true;
        for (name, value) in &mut args {
            let kind = tool
                .and_then(|tool| tool.parameters.get(name))
                .map(|parameter| parameter.kind);
            let (Value::String(text), Some(kind)) = (value, kind) else {
                continue;
            };
            // An address or a command could carry the secret away.
            if !runs_command && !opens_address {
                *text = words.restore(text);
            }
            // A control's name may be listed with a part hidden, and its id still finds it.
            let is_entered = !matches!(kind, ParameterKind::Control | ParameterKind::Field);
            if is_entered && (text.contains(MASK) || words.has_marker(text)) {
                return Err(self.not_run("uses_hidden_text"));
            }
            is_persons_own &= kind == ParameterKind::Choice || words.include(text);
        }
        let has_read =
            (runs_command && self.read_in.is_some()) || (opens_address && self.read_in == Some(words.turn.number));
        let doubted = has_read && !is_persons_own;
        if let Some((turn, sent)) = &self.unsure_of
            && (*turn, &sent.tool) == (words.turn, &function.name)
            && args
                .iter()
                .all(|(name, value)| sent.args.get(name).is_none_or(|it| it == value || it == MASK))
        {
            return Err(self.not_run("sent_already"));
        }
        Ok(Call {
            narration: Narration::OnlyFailures,
            doubted,
            ..Call::new(&function.name, args)
        })
    }

    /// How a call ended, for the model.
    pub fn report(&mut self, outcome: &Outcome, words: &MaskedRequest) -> String {
        let is_news = |(name, _): &(&String, &Value)| !outcome.call.args.contains_key(*name);
        let facts: Map<_, _> = outcome
            .facts
            .iter()
            .filter(is_news)
            .map(|(name, it)| (name.clone(), it.clone()))
            .collect();
        let kind = self.kind_of(&outcome.call.tool);
        let reads_others_text = self.only_reads(&outcome.call.tool) && kind != PrimitiveKind::ReadsOwnState;
        if kind == PrimitiveKind::RunsCommand || reads_others_text {
            self.read_in = self.read_in.max(Some(words.turn.number));
        }
        if outcome.status.lets_work_go_on() && !self.only_reads(&outcome.call.tool) {
            self.unsure_of = (outcome.status == Status::Unknown).then(|| (words.turn, outcome.call.clone()));
        }
        let mut evidence = mask_json(&words.hide_in(&json!({ "report": outcome.text, "facts": facts })));
        shorten(&mut evidence);
        let meaning = self
            .prompts
            .render("providers.outcome", json!({ "status": outcome.status }));
        json!({ "status": outcome.status, "meaning": meaning, "evidence": evidence }).to_string()
    }

    /// The report for a call that never reached the dispatcher. `why` is a prompt in `prompts/providers.yaml`.
    pub fn not_run(&self, why: &str) -> String {
        self.notice("not_run", why)
    }

    /// The report for a call that the gate is asking about. It leaves out the question.
    pub fn waiting(&self) -> String {
        self.notice("waiting", "waiting")
    }

    /// The report for a call whose outcome is not in.
    pub fn unfinished(&self) -> String {
        self.notice("unknown", "unfinished")
    }

    fn notice(&self, status: &str, prompt: &str) -> String {
        let meaning = self.prompts.render(&format!("providers.{prompt}"), json!({}));
        json!({ "status": status, "meaning": meaning }).to_string()
    }
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(FACT_LIMIT) {
                text.replace_range(end.., "…");
            }
        }
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Object(map) => map.values_mut().for_each(shorten),
        _ => {}
    }
}
