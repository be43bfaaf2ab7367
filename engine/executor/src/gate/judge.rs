//! Whether a proposal may pass, needs a yes, or may not happen at all. It reads the desktop, so it runs on a worker.

use std::sync::Arc;

use sayso_desktop::{Chord, Control, Key, Modifiers, Window};
use sayso_language::numbers;
use sayso_pipeline::Services;
use sayso_risk::words::words;
use sayso_risk::{Harm, Risks, closing};
use sayso_shell::{Decision, Policy};
use sayso_tools::action::{Effect, Refusal};
use sayso_tools::call::Proposal;
use sayso_tools::tool::Risk;
use sayso_tools::world::World;
use serde_json::{Value, json};

use super::own_terminal::OwnTerminal;
use super::wording::QuestionText;

#[derive(Debug, PartialEq)]
pub enum GateRuling {
    Allow,
    Ask { question: String, rule: String },
    Refuse(Refusal),
}

pub(super) struct Judge {
    pub risks: Arc<Risks>,
    policy: Arc<Policy>,
    world: Arc<World>,
    services: Arc<Services>,
    own_terminal: OwnTerminal,
}

/// What the person said in a turn.
#[derive(Clone, Default)]
pub(super) struct Said {
    pub text: String,
    /// It was spoken without the wake phrase.
    pub is_unaddressed: bool,
}

impl Said {
    /// Anyone in the room may say a number, and mean nothing by it.
    fn is_stray_number(&self, proposal: &Proposal) -> bool {
        let picks_a_mark = proposal.tool.only_while.is_some();
        self.is_unaddressed && (picks_a_mark || numbers::digits(&words(&self.text)).is_some())
    }
}

/// The prompt that asks, and its values.
type Ask = (String, Value);

fn refusal(prompt: &str) -> Refusal {
    Refusal::new(prompt, json!({}))
}

/// The control that an effect's keys go to.
pub(super) fn focus_of(effect: &Effect) -> Option<&Control> {
    match effect {
        Effect::Type { field: Some(field), .. } | Effect::SetValue { control: field, .. } => Some(field),
        Effect::Type { screen, .. } | Effect::Keys { screen, .. } => screen.focused(),
        _ => None,
    }
}

pub(super) fn window_of(effect: &Effect) -> Option<&Window> {
    match effect {
        Effect::CloseWindow { window } | Effect::Navigate { window } => Some(window),
        _ => effect.screen().map(|screen| &screen.window),
    }
}

impl Judge {
    pub fn new(services: &Arc<Services>) -> anyhow::Result<Self> {
        Ok(Self {
            risks: Risks::shared(services)?,
            policy: Policy::shared(services)?,
            world: World::shared(services)?,
            own_terminal: OwnTerminal::find(&services.session.input),
            services: Arc::clone(services),
        })
    }

    /// `said` is of the proposal's turn.
    pub fn judge(&self, proposal: &Proposal, said: &Said) -> GateRuling {
        let mut asks = Vec::new();
        for effect in &proposal.effects {
            match self.admit(effect).and_then(|()| self.ask_about(effect, proposal, said)) {
                Ok(ask) => asks.extend(ask.filter(|ask| !asks.contains(ask))),
                Err(refusal) => return GateRuling::Refuse(refusal),
            }
        }
        let is_irreversible = proposal.tool.risk == Risk::Irreversible;
        let rule = match asks.first() {
            Some((prompt, _)) => prompt.trim_start_matches("gate."),
            None if is_irreversible => "irreversible",
            None if proposal.effects.is_empty() => "undeclared",
            None if proposal.call.doubted => "doubted",
            None if proposal.call.is_guess => "guess",
            None => return GateRuling::Allow,
        };
        let prompts = &self.services.prompts;
        let own = proposal.tool.say.ask.as_ref().filter(|_| is_irreversible);
        let question = own
            .and_then(|ask| ask.render(&proposal.facts.clone().into()).ok())
            .unwrap_or_else(|| {
                let general = asks.is_empty().then(|| match rule {
                    "guess" => ("gate.guess".to_owned(), QuestionText::of_guess(proposal)),
                    _ => ("gate.tool".to_owned(), QuestionText::of_call(proposal)),
                });
                let sentences = asks
                    .iter()
                    .chain(&general)
                    .map(|(prompt, values)| prompts.render(prompt, values.clone()));
                sentences.collect::<Vec<_>>().join(" ")
            });
        GateRuling::Ask {
            question: question.split_whitespace().collect::<Vec<_>>().join(" "),
            rule: rule.to_owned(),
        }
    }

    /// What no yes can allow.
    fn admit(&self, effect: &Effect) -> Result<(), Refusal> {
        if effect.touches_desktop() && self.world.sight().is_locked()? {
            return Err(refusal("actions.locked"));
        }
        let Some(window) = window_of(effect) else { return Ok(()) };
        let is_terminal = effect
            .screen()
            .is_some_and(|screen| self.risks.is_terminal(screen, focus_of(effect)));
        // The console is one tab of someone's browser, and they must be able to get away from it.
        let may_reach_page = match effect {
            Effect::Keys { chord, .. } => !self.risks.leaves_tab(*chord),
            _ => effect.screen().is_some(),
        };
        if window.pid == std::process::id() || (may_reach_page && self.risks.own_titles.is_in(&window.title)) {
            Err(refusal("gate.own_window"))
        } else if self.own_terminal.may_be(window.pid, is_terminal) {
            Err(refusal("gate.own_terminal"))
        } else {
            Ok(())
        }
    }

    fn ask_about(&self, effect: &Effect, proposal: &Proposal, said: &Said) -> Result<Option<Ask>, Refusal> {
        if let Effect::Shell { command } = effect {
            return self.ask_about_command(command, proposal);
        }
        let wording = QuestionText::new(effect, &self.risks, &self.world);
        let is_secret = focus_of(effect).is_some_and(|field| field.secure) || wording.is_at_password_prompt;
        let is_unsaid = is_secret && !self.was_asked_for(effect, &said.text)?;
        let touches_settings = self
            .risks
            .touches_settings(effect, &self.services.session.config_folder);
        let hazard = self
            .risks
            .hazard(effect)
            .or_else(|| touches_settings.then(|| Harm::Settings.into()));
        let hazard = hazard.or_else(|| closing(effect).filter(|_| said.is_stray_number(proposal)));
        let Some(hazard) = hazard else {
            return Ok(is_unsaid.then(|| ("gate.password".to_owned(), wording.values(None, true))));
        };
        if hazard.harm == Harm::Run && !is_secret && !wording.text.is_empty() {
            self.judge_line(&wording.text)?;
        }
        Ok(Some(wording.question(&hazard, is_secret)))
    }

    fn judge_line(&self, line: &str) -> Result<sayso_shell::Ruling, Refusal> {
        let ruling = self.policy.judge(line);
        match ruling.decision {
            Decision::Forbid => Err(Refusal::new("shell.forbidden", json!(ruling.findings[0]))),
            _ => Ok(ruling),
        }
    }

    fn ask_about_command(&self, command: &str, proposal: &Proposal) -> Result<Option<Ask>, Refusal> {
        let ruling = self.judge_line(command)?;
        let (is_read_only, doubted) = (ruling.decision == Decision::Allow, proposal.call.doubted);
        if is_read_only && sayso_shell::has_sandbox() && !doubted {
            return Ok(None);
        }
        let findings = if is_read_only { Vec::new() } else { ruling.findings };
        let files = proposal.action.facts()["files"].take();
        let values = json!({ "command": command, "findings": findings, "files": files, "doubted": doubted });
        Ok(Some(("shell.ask".to_owned(), values)))
    }

    /// For input to a password field. It is refused unless the person's words name such a field, and is not what they
    /// asked for unless they also hold the text.
    fn was_asked_for(&self, effect: &Effect, said: &str) -> Result<bool, Refusal> {
        let squeezed = |text: &str| words(text).concat();
        let text = match effect {
            Effect::Type { text, .. } => text.trim_end_matches('\n'),
            Effect::Keys { chord, .. } if !self.writes(*chord) => return Ok(true),
            _ => "",
        };
        // The field must be named outside the text itself, or dictating the word "password" would do.
        let around = words(said).join(" ").replacen(&words(text).join(" "), "", 1);
        if !self.risks.password_words.is_in(&around) {
            return Err(refusal("gate.password_field"));
        }
        Ok(!squeezed(text).is_empty() && squeezed(said).contains(&squeezed(text)))
    }

    fn writes(&self, chord: Chord) -> bool {
        let is_plain = Modifiers {
            shift: false,
            ..chord.modifiers
        } == Modifiers::default();
        (is_plain && matches!(chord.key, Key::Character(_) | Key::Space)) || self.risks.pastes(chord)
    }
}
