use sayso_pipeline::{Source, Verdict};
use sayso_tools::call::{Outcome, Status};
use serde_json::Map;

use super::*;
use crate::system_one::task::{CandidateCall, NextMove, OpenParameter};

/// Plays the model and the rest of the graph, and keeps the conductor's orders in few words.
struct Bench {
    conductor: TaskMachine,
    now: Duration,
    job: Option<(JobId, ModelJob)>,
    call: Option<(Turn, Call)>,
}

fn turn(number: u64) -> Turn {
    Turn {
        number,
        source: Source::Desk,
    }
}

fn call(tool: &str) -> NextMove {
    NextMove::Call(Call::new(tool, Map::new()))
}

impl Bench {
    fn new() -> Self {
        let conductor = TaskMachine::new(TaskLimits {
            instructions: 3,
            attempts: 2,
        });
        Self {
            conductor,
            now: Duration::ZERO,
            job: None,
            call: None,
        }
    }

    /// With "a" sent for the first of three instructions.
    fn acting() -> Self {
        let mut bench = Self::new();
        bench.hear(1, "a b c", true);
        assert_eq!(bench.planned(call("a")), "Resume 1, call a");
        bench
    }

    fn orders(&mut self) -> String {
        let orders = self.conductor.advance(self.now).into_iter().map(|order| match order {
            TaskEffect::Think(id, _, job) => match &self.job.insert((id, *job)).1 {
                ModelJob::Plan(task) => {
                    format!(
                        "plan {}",
                        task.todo[0]
                            .passages()
                            .map(IndexedTranscript::shown)
                            .collect::<Vec<_>>()
                            .join(" / ")
                    )
                }
                ModelJob::Judge(..) => "judge".into(),
                ModelJob::Relate(..) => "relate".into(),
            },
            TaskEffect::Abandon(_) => "abandon".into(),
            TaskEffect::Call(turn, call) => format!("call {}", self.call.insert((turn, call)).1.tool),
            TaskEffect::Resume(turn) => format!("Resume {}", turn.number),
            TaskEffect::Withdraw(turn) => format!("Withdraw {}", turn.number),
            TaskEffect::Listen(..) => "listen".into(),
            TaskEffect::StopListening => "settled".into(),
            TaskEffect::Say(_, prompt, _) | TaskEffect::GiveUp(_, prompt, _) => prompt.into(),
            TaskEffect::Ask(..) => "ask".into(),
            TaskEffect::Fail(..) => "fail".into(),
        });
        orders.collect::<Vec<_>>().join(", ")
    }

    fn hear(&mut self, number: u64, text: &str, is_final: bool) -> String {
        self.conductor
            .hear(turn(number), IndexedTranscript::new(number, text, &[], false), is_final);
        self.orders()
    }

    fn thought(&mut self, thought: Result<ModelMessage, Fault>) -> String {
        self.conductor.thought(self.job.take().unwrap().0, thought);
        self.orders()
    }

    fn planned(&mut self, next: NextMove) -> String {
        self.thought(Ok(ModelMessage::Planned(TaskStep {
            length: Some(1),
            screen: None,
            next,
        })))
    }

    fn judged(&mut self, judgement: StepJudgement) -> String {
        self.thought(Ok(ModelMessage::Judged(judgement, None)))
    }

    fn interrupt(&mut self, number: u64, text: &str, relation: Relation) -> String {
        assert!(self.hear(number, text, true).ends_with("relate"));
        self.thought(Ok(ModelMessage::Related(relation)))
    }

    fn ended(&mut self, status: Status, verdict: Option<Verdict>) -> String {
        let (turn, call) = self.call.take().unwrap();
        verdict
            .into_iter()
            .for_each(|verdict| self.conductor.verified(turn, verdict));
        let outcome = Outcome {
            call,
            status,
            text: String::new(),
            facts: Map::new(),
            detail: Default::default(),
            approved: false,
        };
        self.conductor.outcome(&outcome, false, self.now);
        self.orders()
    }

    fn done(&mut self) -> String {
        assert_eq!(self.ended(Status::Done, Some(Verdict::Done)), "judge");
        self.judged(StepJudgement::Complete)
    }
}

fn revising(word: usize) -> Relation {
    Relation::Revise(Some(IndexedTranscript::new(1, "a b c", &[], false).id(word)))
}

#[test]
fn each_instruction_waits_until_the_last_has_been_judged() {
    let mut bench = Bench::acting();
    assert_eq!(bench.done(), "plan b c");
    assert_eq!(bench.planned(call("b")), "call b");
    assert_eq!(bench.done(), "plan c");
    bench.planned(call("c"));
    assert_eq!(bench.done(), "");
    assert_eq!(bench.hear(2, "d", true), "plan d");
}

#[test]
fn a_preparation_is_used_only_once_the_same_text_is_final() {
    let mut bench = Bench::new();
    assert_eq!(bench.hear(1, "a", false), "plan a");
    assert_eq!(bench.planned(call("a")), "");
    assert_eq!(bench.hear(1, "a", true), "Resume 1, call a");
}

#[test]
fn a_preparation_is_discarded_by_other_text_and_by_resumed_speech() {
    let mut bench = Bench::new();
    bench.hear(1, "a", false);
    bench.planned(call("a"));
    assert_eq!(bench.hear(1, "a.", false), "plan a.");
    assert_eq!(bench.hear(1, "", false), "abandon");
    assert_eq!(bench.planned(call("a")), "");
    assert_eq!(bench.hear(1, "a.", true), "plan a.");
}

#[test]
fn no_call_is_made_while_new_words_are_being_understood() {
    let mut bench = Bench::acting();
    bench.done();
    let planning = bench.job.take();
    bench.hear(2, "never mind", true);
    let relating = std::mem::replace(&mut bench.job, planning);
    assert_eq!(bench.planned(call("b")), "");
    bench.job = relating;
    assert_eq!(
        bench.thought(Ok(ModelMessage::Related(Relation::Cancel))),
        "cancelled, Resume 2"
    );
}

#[test]
fn old_work_is_withdrawn_before_input_resumes() {
    assert_eq!(
        Bench::acting().interrupt(2, "d", Relation::Replace),
        "Withdraw 1, Resume 2, plan d"
    );
    assert_eq!(
        Bench::acting().interrupt(2, "no", Relation::Cancel),
        "Withdraw 1, cancelled, Resume 2"
    );
    assert_eq!(
        Bench::acting().interrupt(2, "eh", Relation::Unclear),
        "ask_relation, Withdraw 1, listen, Resume 2"
    );
    let mut bench = Bench::acting();
    bench.hear(2, "no", true);
    assert_eq!(bench.thought(Err(Fault::Silent)), "Withdraw 1, fail, Resume 2");
}

#[test]
fn resuming_and_appending_leave_the_call_that_is_out_alone() {
    let mut bench = Bench::new();
    bench.hear(1, "a", true);
    bench.planned(call("a"));
    assert_eq!(bench.interrupt(2, "go on", Relation::Resume), "Resume 2");
    assert_eq!(bench.interrupt(3, "and also d", Relation::Append(2)), "Resume 3");
    assert_eq!(bench.done(), "plan d");
}

#[test]
fn a_correction_goes_to_the_instruction_that_it_is_about() {
    let mut bench = Bench::acting();
    assert_eq!(bench.interrupt(2, "not c", revising(2)), "Resume 2");
    bench.done();
    bench.planned(call("b"));
    assert_eq!(bench.done(), "plan c / not c");

    let mut bench = Bench::acting();
    assert_eq!(bench.interrupt(2, "not a", revising(0)), "Withdraw 1, Resume 2");
    assert_eq!(bench.ended(Status::Interrupted, None), "plan a / not a");
}

#[test]
fn a_correction_of_finished_work_is_done_first_and_the_rest_is_kept() {
    let mut bench = Bench::acting();
    bench.interrupt(2, "d", Relation::Revise(None));
    assert_eq!(bench.ended(Status::Interrupted, None), "plan d");
    bench.planned(call("d"));
    assert_eq!(bench.done(), "plan a");
}

#[test]
fn an_action_that_was_cut_off_is_settled_by_looking_and_never_sent_again() {
    let mut bench = Bench::acting();
    bench.interrupt(2, "eh", Relation::Unclear);
    assert_eq!(bench.ended(Status::Interrupted, Some(Verdict::Unknown)), "");
    assert_eq!(bench.interrupt(3, "continue", Relation::Resume), "Resume 3, judge");
    assert_eq!(bench.judged(StepJudgement::Unsure), "in_doubt, listen");
    assert_eq!(bench.interrupt(4, "continue", Relation::Resume), "Resume 4, plan b c");
}

#[test]
fn progress_plans_again_but_never_the_same_call_and_not_for_ever() {
    for (second, ending) in [("a", "not_twice"), ("other", "call other")] {
        let mut bench = Bench::acting();
        bench.ended(Status::Done, None);
        assert_eq!(bench.judged(StepJudgement::Progress), "plan a");
        assert_eq!(bench.planned(call(second)), ending);
        if bench.call.is_some() {
            bench.ended(Status::Done, None);
            assert_eq!(bench.judged(StepJudgement::Progress), "too_many_actions");
        }
    }
}

#[test]
fn a_failure_or_a_no_ends_the_request_without_asking_the_model() {
    for status in [Status::Failed, Status::Denied, Status::Refused] {
        assert_eq!(Bench::acting().ended(status, None), "rest_dropped");
    }
}

#[test]
fn a_question_is_answered_or_lapses() {
    let candidates = vec![CandidateCall {
        label: "a".into(),
        value: "a".into(),
    }];
    let query = ModelQuery {
        text: "Which?".into(),
        tool: "a".into(),
        slot: OpenParameter::Tool,
        candidates,
    };
    let asked = || {
        let mut bench = Bench::new();
        bench.hear(1, "a", true);
        assert_eq!(bench.planned(NextMove::Ask(query.clone())), "Resume 1, ask, listen");
        bench
    };
    let mut bench = asked();
    assert_eq!(
        bench.interrupt(2, "yes", Relation::Answer(Box::new(query.clone()), "a".into())),
        "Resume 2, plan a"
    );
    assert!(matches!(&bench.job, Some((_, ModelJob::Plan(task))) if task.todo[0].tool.as_deref() == Some("a")));

    let mut bench = asked();
    bench.now = bench.conductor.deadline().unwrap();
    assert_eq!(bench.orders(), "settled");
    assert_eq!(bench.hear(2, "yes", true), "plan yes");
}

#[test]
fn stop_drops_the_task_and_its_late_answers() {
    let mut bench = Bench::acting();
    bench.done();
    bench.conductor.stop();
    assert_eq!(bench.orders(), "abandon");
    assert_eq!(bench.planned(call("b")), "");
}

#[test]
fn a_call_from_another_stage_sets_the_task_aside() {
    let mut bench = Bench::acting();
    bench.conductor.overtaken(turn(1), bench.now);
    assert_eq!(bench.orders(), "");
    bench.conductor.overtaken(turn(2), bench.now);
    assert_eq!(bench.orders(), "Withdraw 1, set_aside");
}
