//! A decision as the dialogue's hypothesis.

use std::sync::Arc;

use sayso_dialogue::interpreting::{Continuation, Hypothesis, Intent, Interpreter, Snapshot, Step};
use sayso_pipeline::frames::Request;

use super::decider::Decider;
use super::meaning::{First, MatchFailure, Meaning, Rest};

impl Interpreter for Decider {
    fn interpret(&self, request: &Request, snapshot: &Snapshot) -> Vec<Hypothesis> {
        let decision = self.decide_after(snapshot.same_breath, request);
        let is_provisional = decision.may_be_further();
        // If the screen could not be read, the tool says why.
        let is_blind = decision
            .meaning
            .as_ref()
            .is_err_and(|doubt| doubt.why.detail.desktop_error().is_some());
        let hypothesis = self.hypothesis(decision.meaning, is_blind);
        vec![Hypothesis {
            readiness: decision.readiness,
            is_secret: decision.is_secret,
            is_provisional,
            ..hypothesis
        }]
    }
}

impl Decider {
    /// With `is_blind`, a command that names something missing is still worth sending.
    fn hypothesis(&self, meaning: Meaning, is_blind: bool) -> Hypothesis {
        let plan = match meaning.map_err(|doubt| *doubt) {
            Ok(plan) => plan,
            Err(MatchFailure {
                missed: Some(reading), ..
            }) if is_blind => {
                return Hypothesis::new(Intent::Blind(reading.steps), 0.0);
            }
            Err(MatchFailure { why, missed, .. }) => {
                return Hypothesis::new(
                    Intent::Unsettled {
                        why,
                        is_command: missed.is_some(),
                    },
                    0.0,
                );
            }
        };
        let intent = match plan.first {
            First::Command(reading) => Intent::Steps(reading.steps),
            First::Again(count) => Intent::Again(count),
        };
        let rest = plan.rest.map(|rest| self.continuation(rest));
        // A template fits or it does not.
        Hypothesis {
            rest,
            has_free_text: plan.has_free_text,
            ..Hypothesis::new(intent, 1.0)
        }
    }

    fn continuation(&self, rest: Rest) -> Continuation {
        let decider = self.clone();
        Arc::new(
            move |request| match decider.go_on(request, &rest, !decider.is_dry_run) {
                Err(doubt) if doubt.missed.is_none() => Hypothesis::unsettled(MatchFailure::new("rest_unclear").why),
                meaning => decider.hypothesis(meaning, true),
            },
        )
    }

    /// Whether the words are a command, or a chain, of which every step passes `test`.
    pub fn is_only(&self, request: &Request, test: impl Fn(&Step) -> bool) -> bool {
        let mut meaning = self.decide(request).meaning;
        while let Ok(plan) = meaning {
            if !matches!(&plan.first, First::Command(reading) if reading.steps.iter().all(&test)) {
                return false;
            }
            let Some(rest) = plan.rest else { return true };
            meaning = self.go_on(request, &rest, false);
        }
        false
    }
}
