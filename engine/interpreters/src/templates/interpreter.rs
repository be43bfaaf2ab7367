//! A decision as the dialogue's hypothesis.

use std::sync::Arc;

use sayso_dialogue::interpreting::{Continuation, Hypothesis, Intent, Interpreter, Snapshot, Step, arbitrate};
use sayso_pipeline::frames::Request;

use super::decider::Decider;
use super::meaning::{First, MatchFailure, MatchedChain, Meaning, Rest};

impl Interpreter for Decider {
    fn interpret(&self, request: &Request, snapshot: &Snapshot) -> Vec<Hypothesis> {
        let decision = self.decide_after(snapshot.same_breath, request);
        // The turn's last reading has more of the sound.
        let is_in_doubt = |plan: &MatchedChain| plan.certainty.as_ref().is_some_and(|it| it.is_corrected);
        let is_provisional = decision.may_be_further()
            || (request.acoustics.is_some() && decision.meaning.as_ref().map_or(true, is_in_doubt));
        // If the screen could not be read, the tool says why.
        let is_blind = decision
            .meaning
            .as_ref()
            .is_err_and(|doubt| doubt.why.detail.desktop_error().is_some());
        let finish = |hypothesis| Hypothesis {
            readiness: decision.readiness,
            is_secret: decision.is_secret,
            is_provisional,
            ..hypothesis
        };
        self.hypotheses(decision.meaning, is_blind)
            .into_iter()
            .map(finish)
            .collect()
    }
}

impl Decider {
    /// With `is_blind`, a command that names something missing is still worth sending.
    fn hypotheses(&self, meaning: Meaning, is_blind: bool) -> Vec<Hypothesis> {
        let intent = match meaning.map_err(|doubt| *doubt) {
            Ok(mut plan) => {
                let rival = plan.certainty.as_mut().and_then(|it| it.rival.take());
                let plans = [plan].into_iter().chain(rival.map(|rival| *rival));
                return plans.map(|plan| self.hypothesis(plan)).collect();
            }
            Err(MatchFailure {
                missed: Some(reading), ..
            }) if is_blind => Intent::Blind(reading.steps),
            Err(MatchFailure { why, missed, .. }) => Intent::Unsettled {
                why,
                is_command: missed.is_some(),
            },
        };
        vec![Hypothesis::new(intent, 0.0)]
    }

    fn hypothesis(&self, plan: MatchedChain) -> Hypothesis {
        let intent = match plan.first {
            First::Command(reading) => Intent::Steps(reading.steps),
            First::Again(count) => Intent::Again(count),
        };
        // With no sound to doubt, a template fits or it does not.
        let (wording, confidence) = plan.certainty.map(|it| (it.wording, it.confidence)).unzip();
        Hypothesis {
            wording,
            rest: plan.rest.map(|rest| self.continuation(rest)),
            has_free_text: plan.has_free_text,
            ..Hypothesis::new(intent, confidence.unwrap_or(1.0))
        }
    }

    fn continuation(&self, rest: Rest) -> Continuation {
        let decider = self.clone();
        Arc::new(
            move |request| match decider.go_on(request, &rest, !decider.is_dry_run) {
                Err(doubt) if doubt.missed.is_none() => Hypothesis::unsettled(MatchFailure::new("rest_unclear").why),
                meaning => arbitrate(decider.hypotheses(meaning, true)),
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
