//! The `overlay` stage: keeps the strip up to date, and lends the agent something to draw its marks with.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_pipeline::{Blueprint, Context, InputChoice, Port, Record, Services, Signal, SignalKind, Source, Stage};
use sayso_skills::pointer::MarkState;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::painter::Painter;
use crate::status::{StripButton, StripStatus, StripView};

/// How long the strip shows that Sayso listens after the Listen button, if nobody speaks.
const LISTENS_FOR: Duration = Duration::from_secs(5);

/// Draws the status strip, numbers and the grid. It never takes the focus.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OverlaySettings {
    /// Show the status strip while listening to a microphone or a phone.
    strip: bool,
    /// How large the strip and the marks are drawn: 2 is twice as large.
    #[schemars(range(min = 0.5, max = 3))]
    size: f32,
}

impl Default for OverlaySettings {
    fn default() -> Self {
        Self { strip: true, size: 1.0 }
    }
}

impl Blueprint for OverlaySettings {
    const KIND: &'static str = "overlay";
    type Stage = OverlayStage;

    fn ports(&self) -> Vec<Port> {
        Vec::new()
    }

    fn build(&self, services: &Arc<Services>) -> Result<OverlayStage> {
        Ok(OverlayStage {
            settings: self.clone(),
            services: Arc::clone(services),
            status: StripStatus::new(services.session.mode),
            done: services.prompts.render("overlay.done", json!({})),
            strip: None,
            shown: None,
            listens_until: None,
        })
    }
}

/// Opens the console for the person's own click on the strip, which needs no permit. The program provides it.
#[derive(Clone)]
pub struct ConsoleOpener(pub Arc<dyn Fn() -> sayso_desktop::Result<()> + Send + Sync>);

pub struct OverlayStage {
    settings: OverlaySettings,
    services: Arc<Services>,
    status: StripStatus,
    done: String,
    /// `None` in a run that shows no strip.
    strip: Option<Arc<Painter>>,
    shown: Option<StripView>,
    listens_until: Option<Duration>,
}

impl OverlayStage {
    fn refresh(&mut self, cx: &mut Context<Self>) {
        let Some(strip) = &self.strip else { return };
        let (prompts, values) = (
            &self.services.prompts,
            json!({ "wake_phrase": self.services.session.wake_phrase }),
        );
        let view = self.status.view(|name| match format!("overlay.{name}") {
            key if prompts.contains(&key) => prompts.render(&key, values.clone()),
            _ => name.to_owned(),
        });
        if self.shown.as_ref() != Some(&view) {
            strip.show_strip(self.shown.insert(view).clone());
        }
        cx.wake_at(self.status.deadline().into_iter().chain(self.listens_until).min());
    }

    fn listen_until(&mut self, until: Option<Duration>) {
        (self.listens_until, self.status.is_invited) = (until, until.is_some());
    }
}

impl Stage for OverlayStage {
    type Message = StripButton;
    const SENDS: &[SignalKind] = &[SignalKind::Invite];
    const HEARS: &[SignalKind] = &[
        SignalKind::Addressed,
        SignalKind::Dismissed,
        SignalKind::Expecting,
        SignalKind::Resume,
        SignalKind::Settled,
        SignalKind::SpeechEnded,
    ];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let input = &self.services.session.input;
        if *input == InputChoice::Scripted {
            return Ok(());
        }
        let mailbox = cx.mailbox();
        let painter = Arc::new(Painter::start(self.settings.size, move |button| {
            _ = mailbox.try_send(button)
        }));
        MarkState::shared(&self.services).draw_with(painter.clone());
        let is_live = matches!(input, InputChoice::Microphone | InputChoice::Phone);
        self.strip = (is_live && self.settings.strip).then_some(painter);
        self.refresh(cx);
        Ok(())
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        if !matches!(record.event, sayso_pipeline::Event::Hop { .. }) {
            self.status.observe(&record.event, &self.done, cx.now());
            self.refresh(cx);
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        if let Signal::Addressed(_) = signal {
            self.listen_until(None);
        }
        self.status.signal(signal);
        self.refresh(cx);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.status.tick(cx.now());
        self.listen_until(self.listens_until.filter(|until| *until > cx.now()));
        self.refresh(cx);
        Ok(())
    }

    fn message(&mut self, button: StripButton, cx: &mut Context<Self>) -> Result<()> {
        match button {
            StripButton::Listen => {
                // A second press gives up listening.
                self.listen_until(self.listens_until.is_none().then(|| cx.now() + LISTENS_FOR));
                cx.signal(Signal::Invite(Source::Desk));
            }
            StripButton::Console => {
                let ConsoleOpener(open) = self.services.get()?;
                std::thread::spawn(move || {
                    if let Err(error) = open() {
                        log::warn!("the console could not be opened: {error}");
                    }
                });
            }
            // The same way out as any other request to quit, so that a service manager does not start Sayso again.
            StripButton::Quit => {
                rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::TERM)?
            }
        }
        self.refresh(cx);
        Ok(())
    }
}
