//! From the first unfinished instruction to one call: where it ends, which tool it needs, and with what.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{ReadLimits, Screen};
use sayso_tools::call::Call;
use sayso_tools::tool::{Parameter, ParameterKind, Tool};
use serde_json::{Value, json};

use super::chooser::{Ballot, Pick};
use super::context::ModelContext;
use super::options::{OfferedOption, OptionSource, WordOptions, offers};
use super::task::{CandidateCall, ModelQuery, NextMove, OpenParameter, Task, TaskInstruction, TaskStep};
use crate::link::Fault;
use crate::screen::describe;

/// Ids that no tool can have.
const NO_ACTION: &str = "(no action)";
const ALREADY_SO: &str = "(already so)";
/// An option less likely than this is not worth putting to the person.
const WORTH_ASKING: f64 = 0.1;
const CANDIDATES_ASKED: usize = 3;
/// A window that has just opened, or a page that is loading, gets this long to show the rest of its controls.
const RECOVERY_WAIT: Duration = Duration::from_millis(400);
const RECOVERY_READ: ReadLimits = ReadLimits {
    nodes: 30_000,
    time: Duration::from_secs(5),
    out_of_sight: usize::MAX,
};
const NO_TARGET: &str = "no_target";
const NO_TOOL: &str = "no_tool";
const EARLIER_STEPS_SHOWN: usize = 4;

/// What a pick comes to.
enum Filling {
    Sure(Value),
    Between(Vec<CandidateCall>),
    Nothing,
}

impl ModelContext<'_> {
    pub async fn plan(&self, task: &Task) -> Result<TaskStep, Fault> {
        let mut instruction = task
            .todo
            .front()
            .expect("a task is planned only while it has work")
            .clone();
        let screen = self.look(|world| world.screen().ok()).await;
        let mut step = self.plan_on(task, &mut instruction, screen).await?;
        if let NextMove::Unclear(why) = step.next
            && (why == NO_TARGET || (why == NO_TOOL && !task.done.is_empty()))
            && let Some(fuller) = self.recovery_read().await.filter(|it| Some(it) != step.screen.as_ref())
        {
            step = self.plan_on(task, &mut instruction, Some(fuller)).await?;
        }
        Ok(step)
    }

    async fn recovery_read(&self) -> Option<Arc<Screen>> {
        tokio::time::sleep(RECOVERY_WAIT).await;
        self.look(|world| {
            world.outdate();
            let window = world.sight().front_window().ok()??;
            world.sight().read(&window, RECOVERY_READ).ok().map(Arc::new)
        })
        .await
    }

    async fn plan_on(
        &self,
        task: &Task,
        it: &mut TaskInstruction,
        screen: Option<Arc<Screen>>,
    ) -> Result<TaskStep, Fault> {
        let next = match self.pick_tool(task, it, screen.as_deref()).await? {
            Ok(tool) => self.fill_in(task, it, &tool, screen.as_deref()).await?,
            Err(next) => next,
        };
        Ok(TaskStep {
            length: it.is_single.then(|| it.words.len()),
            screen,
            next,
        })
    }

    fn state(&self, task: &Task, instruction: &TaskInstruction, screen: Option<&Screen>) -> Value {
        let mut state = instruction.describe();
        if !task.done.is_empty() {
            state["finished_earlier"] = json!(task.done[task.done.len().saturating_sub(EARLIER_STEPS_SHOWN)..]);
        }
        if let Some(screen) = screen {
            let (request, limit) = (instruction.words.shown(), self.settings.screen_controls);
            state["screen"] = describe(screen, &request, limit, &self.wording.prompts).into();
        }
        state
    }

    /// Finds where the instruction ends and the tool for it; or else what is to happen in place of a call.
    async fn pick_tool(
        &self,
        task: &Task,
        instruction: &mut TaskInstruction,
        screen: Option<&Screen>,
    ) -> Result<Result<Arc<Tool>, NextMove>, Fault> {
        let tools = self.catalog.tools().map(|tool| self.tool_offer(tool));
        let others = [(NO_ACTION, "tool_no_action"), (ALREADY_SO, "tool_already_so")];
        let offered: Vec<_> = tools
            .chain(others.map(|(id, it)| OfferedOption::new(id, self.wording.text(it).into(), id)))
            .collect();
        let mut early_pick = None;
        if !instruction.is_single {
            let mut ballots =
                vec![self.ballot("boundary", WordOptions::of([&instruction.words]).options().split_off(1))];
            // A correction may be about a later instruction, so it is kept back until the boundary is known.
            if instruction.corrections.is_empty() {
                ballots.push(self.ballot("tool", listed(&offered)));
            }
            let state = self.state(task, &TaskInstruction::new(instruction.words.clone()), screen);
            let mut picks = self.chooser.choose(&state, &ballots).await?.into_iter();
            let boundary = picks
                .next()
                .filter(|pick| pick.probability() >= self.settings.min_confidence);
            let Some(boundary) = boundary else {
                return Ok(Err(NextMove::Unclear("no_boundary")));
            };
            instruction.end_at(boundary.chosen().map_or(instruction.words.len(), |option| option + 1));
            early_pick = picks.next();
        }
        let filling = match (&instruction.tool, early_pick) {
            (Some(tool), _) => Filling::Sure(tool.as_str().into()),
            (None, Some(pick)) => self.weigh(&pick, &offered),
            (None, None) => {
                let (state, ballot) = (
                    self.state(task, instruction, screen),
                    self.ballot("tool", listed(&offered)),
                );
                self.weigh(&self.chooser.choose_one(&state, ballot).await?, &offered)
            }
        };
        let tool = |value: &Value| self.catalog.get(value.as_str()?).cloned();
        Ok(match filling {
            Filling::Sure(id) if id == NO_ACTION => Err(NextMove::Skip),
            Filling::Sure(id) if id == ALREADY_SO => Err(self.check_already_so(instruction).await?),
            Filling::Sure(id) => tool(&id).ok_or(NextMove::Unclear(NO_TOOL)),
            Filling::Between(mut candidates) => {
                candidates.retain(|candidate| tool(&candidate.value).is_some());
                let first = candidates.first().and_then(|it| it.value.as_str()).map(str::to_owned);
                Err(first.map_or(NextMove::Unclear(NO_TOOL), |first| {
                    self.ask_which(&first, OpenParameter::Tool, candidates)
                }))
            }
            Filling::Nothing => Err(NextMove::Unclear(NO_TOOL)),
        })
    }

    fn tool_offer(&self, tool: &Tool) -> OfferedOption {
        let mut offer = OfferedOption::new(&tool.name, tool.description.trim().into(), tool.name.as_str());
        offer.candidate.label = tool.name.replace(['_', '-'], " ");
        offer
    }

    /// Doing nothing is a claim about the screen too, so it gets a fresh read and a judgement of its own.
    async fn check_already_so(&self, instruction: &TaskInstruction) -> Result<NextMove, Fault> {
        let Ok(screen) = self.look(|world| world.fresh_screen()).await else {
            return Ok(NextMove::Unclear(NO_TOOL));
        };
        let mut state = instruction.describe();
        let (request, limit) = (instruction.words.shown(), self.settings.screen_controls);
        state["screen"] = describe(&screen, &request, limit, &self.wording.prompts).into();
        let pick = self
            .chooser
            .choose_one(&state, self.fixed_ballot("already", &["yes", "no"]))
            .await?;
        Ok(if pick.sure(self.settings.min_confidence) == Some(0) {
            NextMove::AlreadySo
        } else {
            NextMove::Unclear(NO_TOOL)
        })
    }

    async fn fill_in(
        &self,
        task: &Task,
        it: &TaskInstruction,
        tool: &Tool,
        screen: Option<&Screen>,
    ) -> Result<NextMove, Fault> {
        let open: Vec<_> = tool
            .parameters
            .iter()
            .filter(|(name, _)| !it.args.contains_key(*name))
            .collect();
        let needs_apps = open.iter().any(|(_, parameter)| parameter.kind == ParameterKind::App);
        let apps = if needs_apps {
            self.look(|world| world.apps().unwrap_or_default()).await
        } else {
            Arc::default()
        };
        let (scene, words) = (
            OptionSource {
                resolver: self.resolver,
                tool,
                instruction: it,
                apps: &apps,
                screen,
            },
            WordOptions::of(it.passages()),
        );
        let lists: Vec<_> = open
            .iter()
            .map(|(name, parameter)| offers(name, parameter, &scene))
            .collect();
        let mut ballots = Vec::new();
        for ((name, parameter), list) in open.iter().zip(&lists) {
            let about = json!({
                "tool": tool.name, "does": tool.description.trim(), "name": name, "holds": parameter.description.trim(),
            });
            let ballot = |prompt: &str, options| Ballot {
                name: format!("{prompt}.{name}"),
                instructions: self.wording.fill(prompt, about.clone()),
                options,
            };
            match list {
                Some(offered) => ballots.push(ballot("argument", listed(offered))),
                None => ballots.extend(["first_word", "last_word"].map(|end| ballot(end, words.options()))),
            }
        }
        let mut picks = self
            .chooser
            .choose(&self.state(task, it, screen), &ballots)
            .await?
            .into_iter();
        let mut next_pick = || picks.next().expect("the chooser gives a pick for each ballot");
        let mut args = it.args.clone();
        for ((name, parameter), list) in open.into_iter().zip(lists) {
            let pick = next_pick();
            let filling = match list {
                Some(offered) => self.weigh(&pick, &offered),
                None => match self.weigh_span(&pick, &next_pick(), &words, parameter.kind) {
                    Some(filling) => filling,
                    None => return Ok(self.ask_for(tool, name)),
                },
            };
            match filling {
                Filling::Sure(value) => _ = args.insert(name.clone(), value),
                Filling::Between(these) => {
                    return Ok(self.ask_which(&tool.name, OpenParameter::Parameter(name.clone()), these));
                }
                Filling::Nothing if !parameter.is_required() => {}
                Filling::Nothing if is_on_the_desktop(parameter) => return Ok(NextMove::Unclear(NO_TARGET)),
                Filling::Nothing => return Ok(self.ask_for(tool, name)),
            }
        }
        Ok(NextMove::Call(Call::new(&tool.name, args)))
    }

    fn weigh(&self, pick: &Pick, offered: &[OfferedOption]) -> Filling {
        if let Some(option) = pick.sure(self.settings.min_confidence) {
            return Filling::Sure(offered[option].candidate.value.clone());
        }
        self.unsure(
            pick,
            pick.contenders(WORTH_ASKING)
                .map(|option| offered[option].candidate.clone()),
        )
    }

    /// `None` for a span that cannot be: it has one end only, runs backwards, or crosses from one turn to another.
    fn weigh_span(&self, first: &Pick, last: &Pick, words: &WordOptions, kind: ParameterKind) -> Option<Filling> {
        let signs = (kind == ParameterKind::Command).then_some(self.resolver);
        if (first.chosen(), last.chosen()) == (None, None) {
            return Some(Filling::Nothing);
        }
        let span = words.span(first.chosen()?, last.chosen()?, signs)?;
        if first.probability().min(last.probability()) >= self.settings.min_confidence {
            return Some(Filling::Sure(span.value));
        }
        let ends = |start| {
            last.contenders(WORTH_ASKING)
                .filter_map(move |end| words.span(start, end, signs))
        };
        match self.unsure(first, first.contenders(WORTH_ASKING).flat_map(ends)) {
            Filling::Nothing => None,
            between => Some(between),
        }
    }

    fn unsure(&self, pick: &Pick, contenders: impl Iterator<Item = CandidateCall>) -> Filling {
        let candidates: Vec<_> = contenders.take(CANDIDATES_ASKED).collect();
        let is_surely_none = pick.chosen().is_none() && pick.probability() >= self.settings.min_confidence;
        if is_surely_none || candidates.is_empty() {
            Filling::Nothing
        } else {
            Filling::Between(candidates)
        }
    }

    fn ask_which(&self, tool: &str, slot: OpenParameter, candidates: Vec<CandidateCall>) -> NextMove {
        let labels: Vec<_> = candidates.iter().map(|candidate| &candidate.label).collect();
        let text = self.wording.fill("ask_which", json!({ "choices": labels }));
        NextMove::Ask(ModelQuery {
            text,
            tool: tool.to_owned(),
            slot,
            candidates,
        })
    }

    fn ask_for(&self, tool: &Tool, name: &str) -> NextMove {
        let text = self.wording.fill("ask_for", json!({ "name": name.replace('_', " ") }));
        NextMove::Ask(ModelQuery {
            text,
            tool: tool.name.clone(),
            slot: OpenParameter::Parameter(name.to_owned()),
            candidates: Vec::new(),
        })
    }
}

fn listed(offered: &[OfferedOption]) -> Vec<(String, Value)> {
    offered
        .iter()
        .map(|offer| (offer.id.clone(), offer.description.clone()))
        .collect()
}

fn is_on_the_desktop(parameter: &Parameter) -> bool {
    matches!(
        parameter.kind,
        ParameterKind::App | ParameterKind::Control | ParameterKind::Field
    )
}
