//! What an interpreter makes of some words, and the one rule that chooses among its rivals.

use std::sync::Arc;

use sayso_pipeline::Readiness;
use sayso_pipeline::frames::Request;
use sayso_tools::action::Refusal;
use sayso_tools::call::Call;
use sayso_tools::tool::{Catalog, ParameterKind, Risk, Tool};
use sayso_tools::world::World;
use serde_json::{Map, Value, json};

use crate::confidence::{WORTH_OFFERING, enough_for};

/// With less of a lead than this over another meaning, a hypothesis that changes anything is a guess.
const CLEAR_LEAD: f32 = 0.1;

/// A plain function from words to what they may mean. It runs on a worker, also on words that are not final.
pub trait Interpreter: Send + Sync {
    fn interpret(&self, request: &Request, snapshot: &Snapshot) -> Vec<Hypothesis>;
}

/// What an interpreter may look at.
pub struct Snapshot<'a> {
    pub world: &'a World,
    pub catalog: &'a Catalog,
    /// The command that was carried out a breath ago, of which these words may be the end.
    pub same_breath: Option<&'a EarlierCommand>,
}

#[derive(Clone)]
pub struct EarlierCommand {
    pub text: String,
    pub steps: Vec<Step>,
    /// Its turn was closed at the first gap, so the speaker may not have finished.
    pub was_hurried: bool,
}

/// One call.
#[derive(Clone, Debug)]
pub struct Step {
    pub tool: Arc<Tool>,
    pub args: Map<String, Value>,
    /// The words may have meant something else, so the gate asks first.
    pub is_guess: bool,
}

impl Step {
    pub fn new(tool: &Arc<Tool>, args: Map<String, Value>) -> Self {
        Self {
            tool: Arc::clone(tool),
            args,
            is_guess: false,
        }
    }

    pub fn call(&self) -> Call {
        Call {
            is_guess: self.is_guess,
            ..Call::new(&self.tool.name, self.args.clone())
        }
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.tool.name == other.tool.name && self.args == other.args
    }
}

#[derive(Clone)]
pub enum Intent {
    /// None where all was done at the last breath.
    Steps(Vec<Step>),
    /// The last command, this many times.
    Again(usize),
    /// Nothing that can be done. `is_command` is set where it is one, but what it names is not there.
    Unsettled { why: Refusal, is_command: bool },
    /// A command whose target could not be looked for, or is missing. Its tool will say why, unless a model takes it.
    Blind(Vec<Step>),
    /// One or two things that may have been said, of which the person must choose.
    Unsure(Vec<Hypothesis>),
}

/// Interprets the rest of a chain, against the screen as the steps before have left it. It may wait for that.
/// It is given the final request, since the hypothesis may have been prepared from the same words before their end.
pub type Continuation = Arc<dyn Fn(&Request) -> Hypothesis + Send + Sync>;

#[derive(Clone)]
pub struct Hypothesis {
    pub intent: Intent,
    /// From 0 to 1.
    pub confidence: f32,
    /// The words that it takes to have been said, where the sound has left any doubt of them.
    pub wording: Option<String>,
    pub rest: Option<Continuation>,
    pub readiness: Readiness,
    pub has_free_text: bool,
    /// The words may hold a password, so they are neither shown nor kept.
    pub is_secret: bool,
    /// It must be worked out again once the words are final.
    pub is_provisional: bool,
}

impl Hypothesis {
    pub fn new(intent: Intent, confidence: f32) -> Self {
        let readiness = if matches!(intent, Intent::Unsettled { .. }) {
            Readiness::Unknown
        } else {
            Readiness::Extensible
        };
        Self {
            intent,
            confidence,
            wording: None,
            rest: None,
            readiness,
            has_free_text: false,
            is_secret: false,
            is_provisional: false,
        }
    }

    pub fn unsettled(why: Refusal) -> Self {
        Self::new(Intent::Unsettled { why, is_command: false }, 0.0)
    }

    pub(super) fn first_tool(&self) -> Option<&str> {
        match &self.intent {
            Intent::Steps(steps) => Some(&steps.first()?.tool.name),
            _ => None,
        }
    }

    fn risk(&self) -> Risk {
        let known = self
            .whole_command()
            .and_then(|steps| steps.iter().map(|step| step.tool.risk).max());
        known.unwrap_or_default()
    }

    /// Its steps, if they are all of the request.
    pub(super) fn whole_command(&self) -> Option<&[Step]> {
        match &self.intent {
            Intent::Steps(steps) if self.rest.is_none() => Some(steps),
            _ => None,
        }
    }
}

/// The most confident, and of equals the first. Words that are too doubtful for their harm are put to the person. A close
/// rival for the same words makes it a guess, which the gate asks about.
pub fn arbitrate(mut hypotheses: Vec<Hypothesis>) -> Hypothesis {
    hypotheses.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let is_secret = hypotheses.iter().any(|hypothesis| hypothesis.is_secret);
    let mut ranked = hypotheses.into_iter();
    let mut best = ranked
        .next()
        .unwrap_or_else(|| Hypothesis::unsettled(Refusal::new("phrases.unknown", json!({}))));
    if best.wording.is_some() && best.confidence < enough_for(best.risk()) {
        let rival = ranked.find(|it| it.wording.is_some() && it.confidence >= WORTH_OFFERING);
        return Hypothesis {
            readiness: match best.readiness {
                Readiness::Complete => Readiness::Extensible,
                readiness => readiness,
            },
            is_secret,
            is_provisional: true,
            ..Hypothesis::new(Intent::Unsure([best].into_iter().chain(rival).collect()), 0.0)
        };
    }
    if let Intent::Steps(steps) = &mut best.intent {
        let mut rivals = ranked.take_while(|rival| rival.confidence > best.confidence - CLEAR_LEAD);
        if rivals.any(|rival| matches!(&rival.intent, Intent::Steps(others) if others != steps)) {
            steps
                .iter_mut()
                .for_each(|step| step.is_guess |= step.tool.risk != Risk::Read);
        }
    }
    Hypothesis { is_secret, ..best }
}

/// The steps `count` times over, or once with the count if their tool takes one as `times`.
pub fn repeat(steps: &[Step], count: usize) -> Vec<Step> {
    match steps {
        [step]
            if step
                .tool
                .parameters
                .get("times")
                .is_some_and(|it| it.kind == ParameterKind::Number) =>
        {
            let mut step = step.clone();
            if count > 1 {
                step.args.insert("times".into(), count.into());
            }
            vec![step]
        }
        _ => steps.iter().cycle().take(steps.len() * count).cloned().collect(),
    }
}
