//! The `chat` stage's place in the graph.

mod task;

use std::sync::Arc;

use anyhow::Result;
use sayso_dialogue::host::{self, Host, Hosted, Planner};
use sayso_dialogue::toolbox::{MaskedRequest, Toolbox};
use sayso_dialogue::turns::TurnNotice;
use sayso_pipeline::data::{Problem, Problems};
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Blueprint, Port, Services, Turn, Upload};
use sayso_tools::call::{CallId, Outcome};
use sayso_tools::tool::Catalog;
use sayso_tools::world::World;

use super::client::Completion;
use super::settings::ChatSettings;
use super::transcript::Transcript;
use crate::costs::Costs;
use crate::link::{Endpoint, Fault, Vendor};
use crate::look::Vision;
use task::ChatTask;

impl Blueprint for ChatSettings {
    const KIND: &'static str = "chat";
    type Stage = Hosted<Chat>;

    fn ports(&self) -> Vec<Port> {
        host::remote_ports()
    }

    fn uploads(&self) -> Vec<Upload> {
        let screenshots = self.vision_model.as_ref().map(|_| Vision::UPLOAD);
        self.address().uploads(
            [
                "the text of requests",
                "the tool definitions",
                "the results of calls, with text from the screen",
            ]
            .into_iter()
            .chain(screenshots),
        )
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(self.address().check());
        problems.keep(services.prompts.require(&self.prompts, "chat"));
        if let Some(catalog) = problems.keep(Catalog::shared(services)) {
            for name in self.tools.iter().flatten().filter(|name| catalog.get(name).is_none()) {
                let problem = Problem::new(format!("`tools` names the unknown tool `{name}`"));
                problems.push(problem.suggest(name, catalog.tools().map(|tool| &tool.name)));
            }
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Self::Stage> {
        let endpoint = self.endpoint();
        Vision::provide(self.vision_model.as_deref(), &endpoint, &self.prices, services);
        let chat = Chat {
            name: endpoint
                .as_ref()
                .map_or(Vendor::OpenAi.name(), Endpoint::name)
                .to_owned(),
            endpoint,
            settings: self.clone(),
            services: Arc::clone(services),
            world: World::shared(services)?,
            toolbox: Toolbox::new(services)?,
            costs: Costs::of(services),
            transcript: Transcript::default(),
            newest: None,
            task: None,
            dispatched: Vec::new(),
            tries: 0,
        };
        Ok(Hosted::new(chat, services)?)
    }
}

pub struct Chat {
    settings: ChatSettings,
    services: Arc<Services>,
    /// A missing or refused key is told only to a request that needs it, so the rest of the pipeline still works.
    endpoint: Result<Endpoint, Fault>,
    name: String,
    world: Arc<World>,
    toolbox: Toolbox,
    costs: Costs,
    transcript: Transcript,
    /// The request whose words are being masked.
    newest: Option<Turn>,
    task: Option<ChatTask>,
    /// Calls with no outcome yet, also those of earlier requests.
    dispatched: Vec<(CallId, MaskedRequest)>,
    /// Numbers the tries, so that late news of an old one is known.
    tries: u64,
}

pub enum ChatMessage {
    Masked { words: MaskedRequest, announced: bool },
    Sentence(u64, String),
    Answered(u64, Result<Completion, Fault>),
}

impl Chat {
    fn is_current(&self, try_number: u64) -> bool {
        try_number == self.tries && self.task.as_ref().is_some_and(ChatTask::is_asking)
    }
}

impl Planner for Chat {
    type Message = ChatMessage;

    fn request(&mut self, turn: Turn, request: Arc<Request>, host: &mut Host<Self>) {
        if request.is_final {
            let (world, toolbox) = (Arc::clone(&self.world), self.toolbox.clone());
            self.newest = Some(turn);
            host.graph().spawn_blocking(move || {
                let words = toolbox.words(turn, &request.text, world.screen().ok().as_deref());
                ChatMessage::Masked {
                    words,
                    announced: request.announced,
                }
            });
        }
    }

    fn outcome(&mut self, _: Turn, outcome: &Outcome, host: &mut Host<Self>) {
        self.report(outcome, host);
    }

    fn notice(&mut self, notice: &TurnNotice, _: &mut Host<Self>) {
        if notice.ends_work() {
            self.end_task();
            self.newest = None;
        }
        match notice {
            TurnNotice::NewScene => {
                self.transcript = Transcript::default();
                self.toolbox.forget_conversation();
            }
            TurnNotice::Restarted => self.dispatched.clear(),
            TurnNotice::GateAsks(_) => {
                self.dispatched
                    .iter()
                    .take(1)
                    .for_each(|(id, _)| self.transcript.revise(*id, self.toolbox.waiting()));
            }
            TurnNotice::ReplyCutOff(reply) => self.task.iter_mut().for_each(|task| task.was_cut_off(*reply)),
            // Another stage has settled a later request, so the screen is no longer as the model left it.
            TurnNotice::Proposed { turn, .. } if self.task.iter().any(|it| it.words.turn.number < turn.number) => {
                self.end_task();
            }
            _ => {}
        }
    }

    fn message(&mut self, news: ChatMessage, host: &mut Host<Self>) {
        match news {
            ChatMessage::Masked { words, announced } if self.newest == Some(words.turn) => {
                host.turns.announce(words.turn, announced, words.shown());
                self.begin(words, host);
            }
            ChatMessage::Sentence(number, _) | ChatMessage::Answered(number, _) if !self.is_current(number) => {}
            ChatMessage::Sentence(_, text) => self.task.iter_mut().for_each(|task| task.speak(text.clone(), host)),
            ChatMessage::Answered(_, Ok(answer)) => self.answered(answer, host),
            ChatMessage::Answered(_, Err(fault)) => self.failed(fault, host),
            ChatMessage::Masked { .. } => {}
        }
    }

    fn finish(&mut self) {
        self.end_task();
        self.costs.flush();
    }
}
