//! What new words mean for unfinished work. Planning is a separate request, where the old goal cannot mislead it.

use sayso_tools::tool::Risk;
use serde_json::{Value, json};

use super::context::ModelContext;
use super::options::WordOptions;
use super::passage::IndexedTranscript;
use super::task::{ModelQuery, NextMove, Relation, Task};
use crate::link::Fault;

const RELATIONS: [&str; 5] = ["replace", "revise", "resume", "append", "cancel"];

impl ModelContext<'_> {
    pub async fn relate(
        &self,
        task: &Task,
        query: Option<&ModelQuery>,
        said: &IndexedTranscript,
    ) -> Result<Relation, Fault> {
        let unfinished = WordOptions::of(task.todo.iter().map(|instruction| &instruction.words));
        let mut state = json!({
            "new_words": said.shown(),
            "unfinished": task.todo.iter().map(|instruction| instruction.words.shown()).collect::<Vec<_>>(),
            "finished": task.done,
        });
        query
            .iter()
            .for_each(|query| state["question_asked"] = query.text.as_str().into());
        let candidates = query.map_or(&[][..], |query| &query.candidates);
        let numbered = candidates
            .iter()
            .zip(1..)
            .map(|(it, number)| (format!("choice {number}"), json!(it.label)));
        let ballots = [
            self.fixed_ballot("relation", &RELATIONS),
            self.ballot("corrected_word", unfinished.options()),
            self.ballot("added_work", WordOptions::of([said]).options()),
            self.ballot("answer", numbered.collect::<Vec<(_, Value)>>()),
        ];
        let picks = self.chooser.choose(&state, &ballots).await?;
        let least = self.settings.min_confidence;
        if let Some((query, choice)) = query.zip(picks[3].sure(least)) {
            return Ok(Relation::Answer(
                Box::new(query.clone()),
                candidates[choice].value.clone(),
            ));
        }
        Ok(match picks[0].sure(least).map(|option| RELATIONS[option]) {
            Some("replace") | None if task.pending.as_ref().is_some_and(|it| it.is_at_gate) => {
                self.relate_at_gate(task, said).await?
            }
            Some("replace") => Relation::Replace,
            Some("revise") => {
                // Any word of the corrected part will do, so its probability is spread over them all.
                let word = picks[1]
                    .chosen()
                    .or(query.map(|_| 0))
                    .and_then(|word| unfinished.0.get(word));
                Relation::Revise(word.map(|(passage, index)| passage.id(*index)))
            }
            Some("resume") => Relation::Resume,
            Some("append") => Relation::Append(picks[2].sure(least).unwrap_or_default()),
            Some("cancel") => Relation::Cancel,
            _ => Relation::Unclear,
        })
    }

    /// Only a request that would change something takes the place of the gate's question.
    async fn relate_at_gate(&self, task: &Task, said: &IndexedTranscript) -> Result<Relation, Fault> {
        let step = self.plan(&Task::new(task.turn, said.clone())).await?;
        let only_reads = |tool: &str| self.catalog.get(tool).is_some_and(|tool| tool.risk == Risk::Read);
        Ok(match step.next {
            NextMove::Call(call) if only_reads(&call.tool) && step.length == Some(said.len()) => {
                Relation::Aside(Some(call))
            }
            NextMove::Skip | NextMove::Unclear(_) => Relation::Aside(None),
            _ => Relation::Replace,
        })
    }
}
