//! One request at a time: ask the model, speak what it says, run what it calls, and ask again with the results.

use std::time::Duration;

use sayso_dialogue::host::Host;
use sayso_dialogue::toolbox::{MaskedRequest, NextCall};
use sayso_pipeline::frames::ReplyId;
use sayso_pipeline::{Event, Hold};
use sayso_tools::call::{Outcome, Status};
use serde_json::json;
use tokio::task::AbortHandle;

use super::{Chat, ChatMessage};
use crate::chat::client::{self, Completion};
use crate::costs::Usage;
use crate::link::{Backoff, Fault};

pub(super) struct ChatTask {
    pub words: MaskedRequest,
    asking: Option<ModelRequest>,
    backoff: Backoff,
    steps: u64,
    next: NextCall,
    /// The sentences of the current answer, or `None` once the person has cut it off.
    spoken: Option<Vec<ReplyId>>,
    /// The last thing done, until the model has spoken after it.
    unreported: Option<String>,
}

/// A request to the server, which ends when this is dropped.
struct ModelRequest {
    work: AbortHandle,
    _hold: Hold,
}

impl Drop for ModelRequest {
    fn drop(&mut self) {
        self.work.abort();
    }
}

impl ChatTask {
    pub fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    pub fn speak(&mut self, sentence: String, host: &mut Host<Chat>) {
        if let Some(spoken) = &mut self.spoken {
            spoken.push(host.say(self.words.turn, sentence));
            self.unreported = None;
        }
    }

    pub fn was_cut_off(&mut self, reply: ReplyId) {
        self.spoken.take_if(|spoken| spoken.contains(&reply));
    }
}

impl Chat {
    pub(super) fn begin(&mut self, words: MaskedRequest, host: &mut Host<Self>) {
        self.end_task();
        host.turns.take_over(words.turn);
        self.transcript.begin(&words.text, self.settings.history_bytes);
        let backoff = Backoff::new(self.settings.retries);
        self.task = Some(ChatTask {
            words,
            asking: None,
            backoff,
            steps: 0,
            next: NextCall::GoOn,
            spoken: None,
            unreported: None,
        });
        self.take_next_step(host);
    }

    pub(super) fn end_task(&mut self) {
        if self.task.take().is_some_and(|task| task.asking.is_some()) {
            self.costs.add(&self.name, Usage::missing());
        }
    }

    /// Ends the task, and says what was done in it if the model has not.
    fn conclude(&mut self, failure: Option<String>, host: &mut Host<Self>) {
        let Some(task) = self.task.take() else { return };
        task.unreported
            .into_iter()
            .for_each(|text| _ = host.say(task.words.turn, text));
        failure
            .into_iter()
            .for_each(|text| host.graph().fail(task.words.turn, text));
    }

    fn sentence(&self, name: &str) -> String {
        self.services
            .prompts
            .render(&format!("providers.{name}"), json!({ "provider": self.name }))
    }

    /// Takes the next step once the results of the last are in.
    fn take_next_step(&mut self, host: &mut Host<Self>) {
        let Some(task) = self.task.as_mut().filter(|task| task.asking.is_none()) else {
            return;
        };
        if host.turns.awaits_outcomes(Some(task.words.turn)) {
            return;
        }
        task.steps += 1;
        if task.next == NextCall::Halt {
            self.conclude(None, host);
        } else if task.steps > self.settings.max_steps.get() {
            self.conclude(Some(self.sentence("too_many_steps")), host);
        } else {
            self.ask(Duration::ZERO, host);
        }
    }

    fn ask(&mut self, after: Duration, host: &mut Host<Self>) {
        let endpoint = match &self.endpoint {
            Ok(endpoint) => endpoint.clone(),
            Err(fault) => return self.conclude(Some(fault.sentence(&self.name, &self.services.prompts)), host),
        };
        let Some(task) = &mut self.task else { return };
        self.tries += 1;
        let body = client::body(
            &self.settings,
            &self.toolbox,
            &self.services,
            self.transcript.messages(),
        );
        let (number, patience, mailbox) = (self.tries, self.settings.timeout(), host.graph().mailbox());
        let work = host.graph().spawn_service(async move {
            if !after.is_zero() {
                tokio::time::sleep(after).await;
            }
            let speak = |sentence| mailbox.send(ChatMessage::Sentence(number, sentence));
            mailbox
                .send(ChatMessage::Answered(
                    number,
                    client::complete(&endpoint, &body, patience, speak).await,
                ))
                .await;
        });
        (task.next, task.spoken) = (NextCall::GoOn, Some(Vec::new()));
        task.asking = Some(ModelRequest {
            work,
            _hold: host.graph().hold_in_real_time(),
        });
    }

    pub(super) fn failed(&mut self, fault: Fault, host: &mut Host<Self>) {
        let Some(task) = &mut self.task else { return };
        if matches!(fault, Fault::Dropped | Fault::Silent) {
            self.costs.add(&self.name, Usage::missing());
        }
        match task.backoff.after(&fault) {
            // The results of earlier steps are in the transcript, and nothing of this step has run.
            Some(wait) => {
                if task.backoff.is_first_retry() {
                    host.say(
                        task.words.turn,
                        fault.sentence_before_retry(&self.name, &self.services.prompts),
                    );
                }
                self.ask(wait, host);
            }
            None => {
                self.conclude(Some(fault.sentence(&self.name, &self.services.prompts)), host);
                if matches!(fault, Fault::BadKey { .. }) {
                    self.endpoint = Err(fault);
                }
            }
        }
    }

    pub(super) fn answered(&mut self, answer: Completion, host: &mut Host<Self>) {
        self.costs.add(
            &self.name,
            client::usage(&answer.usage, &self.settings.model, &self.settings.prices),
        );
        let Some(task) = &mut self.task else { return };
        task.asking = None;
        task.backoff.reset();
        let (words, turn) = (task.words.clone(), task.words.turn);
        let calls = if answer.is_cut_off {
            &[]
        } else {
            answer.calls.as_slice()
        };
        self.transcript.answered(&answer.text, calls);
        if calls.is_empty() {
            if task.steps == 1 && answer.text.trim().is_empty() && !answer.is_cut_off {
                host.graph().emit(
                    turn,
                    Event::Unclear {
                        why: "the model gave no answer".to_owned(),
                    },
                );
                host.say(turn, self.sentence("no_answer"));
            }
            return self.conclude(answer.is_cut_off.then(|| self.sentence("cut_off")), host);
        }
        let mut is_void = false;
        for function in calls {
            let call = if is_void {
                Err(self.toolbox.not_run("after_failure"))
            } else {
                self.toolbox.call(function, &words)
            };
            match call {
                Ok(call) => {
                    self.transcript
                        .result(function, Some(call.id), self.toolbox.unfinished());
                    self.dispatched.push((call.id, words.clone()));
                    host.call(turn, call);
                }
                Err(report) => {
                    is_void = true;
                    self.transcript.result(function, None, report);
                }
            }
        }
        self.take_next_step(host);
    }

    pub(super) fn report(&mut self, outcome: &Outcome, host: &mut Host<Self>) {
        let Some(index) = self.dispatched.iter().position(|(id, _)| *id == outcome.call.id) else {
            return;
        };
        let (id, words) = self.dispatched.remove(index);
        self.transcript.revise(id, self.toolbox.report(outcome, &words));
        if let Some(ambiguity) = outcome.detail.ambiguity() {
            host.await_answer(words.turn, Some(ambiguity.labels()));
        }
        let done = Some(outcome.text.clone()).filter(|text| outcome.status == Status::Done && !text.is_empty());
        match self.task.as_mut().filter(|task| task.words.turn == words.turn) {
            Some(task) => (task.next, task.unreported) = (task.next.after(outcome.status), done),
            // The model has no turn in which to report it.
            None => done.into_iter().for_each(|text| _ = host.say(words.turn, text)),
        }
        self.take_next_step(host);
    }
}
