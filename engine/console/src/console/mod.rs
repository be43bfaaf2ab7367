//! The `console` stage: serves the debug page, the memory viewer and the SPARQL endpoint, on loopback alone.

mod api;
mod history;
mod sparql;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use sayso_memory::WorkingFiles;
use sayso_pipeline::data::{Problem, Problems, StateFile};
use sayso_pipeline::frames::Typed;
use sayso_pipeline::{
    Blueprint, ConsoleUrl, Context, Event, InputChoice, Output, Port, Record, Services, Signal, SignalKind, Source,
    Stage, Turn,
};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::watch;

use crate::capture::Workspace;
use crate::{secret, web};
use history::History;

const TYPED: Output<Typed> = Output::new("typed");
const PORTS_TRIED: usize = 100;
const SAVE_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Serve {
    /// Under `sayso run`.
    Auto,
    /// Under `sayso do`, scenarios and benchmarks too.
    Always,
    Never,
}

/// The web console, and the folder that pictures are saved in.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ConsoleSettings {
    serve: Serve,
    /// The next free port is used if this one is taken.
    port: u16,
    /// Keeps the last turns, with their words, in the data folder from one run to the next.
    save_history: bool,
    /// Where `capture_to_workspace` saves: a full path, or one that starts with `~/`. By default, `workspace` in the data folder.
    workspace: Option<PathBuf>,
}

impl Default for ConsoleSettings {
    fn default() -> Self {
        Self {
            serve: Serve::Auto,
            port: 8799,
            save_history: false,
            workspace: None,
        }
    }
}

/// The full path that a setting means. One that depended on the working folder would move from run to run.
pub fn full_path(setting: &str, path: &std::path::Path) -> Result<PathBuf, Problem> {
    let in_home = path
        .strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map(|(rest, home)| home.join(rest));
    let problem = || Problem::new(format!("`{setting}` is not a full path")).help("start it with `/` or `~/`");
    in_home
        .or_else(|| path.is_absolute().then(|| path.to_owned()))
        .ok_or_else(problem)
}

/// What outlives a restart of the stage, so that an open page goes on working.
struct Site {
    listener: TcpListener,
    token: String,
    history: watch::Sender<History>,
    saved_at: Option<StateFile>,
    files: WorkingFiles,
}

impl ConsoleSettings {
    fn workspace(&self) -> Result<Option<PathBuf>, Problems> {
        Ok(self
            .workspace
            .as_deref()
            .map(|path| full_path("workspace", path))
            .transpose()?)
    }

    fn open(&self, services: &Services) -> Result<Arc<Site>> {
        let mut ports = (self.port..=u16::MAX).take(PORTS_TRIED);
        let listener = ports.find_map(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok());
        let listener = listener.with_context(|| format!("no port is free from {} on; set console.port", self.port))?;
        listener.set_nonblocking(true)?;
        let session = &services.session;
        let files = WorkingFiles::at(&session.data_folder);
        let saved_at = (self.save_history && !session.dry_run).then(|| files.history());
        let history = saved_at
            .as_ref()
            .map(|file| file.load(services))
            .transpose()?
            .flatten()
            .unwrap_or_default();
        let token = secret::generate()?;
        services.provide(ConsoleUrl(format!("http://{}/?token={token}", listener.local_addr()?)));
        Ok(Arc::new(Site {
            listener,
            token,
            history: watch::Sender::new(history),
            saved_at,
            files,
        }))
    }
}

impl Blueprint for ConsoleSettings {
    const KIND: &'static str = "console";
    type Stage = Console;

    fn ports(&self) -> Vec<Port> {
        vec![TYPED.port()]
    }

    fn check(&self, _: &Arc<Services>) -> Result<(), Problems> {
        self.workspace().map(drop)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Console> {
        let is_wanted = match self.serve {
            Serve::Auto => !matches!(services.session.input, InputChoice::Typed(_) | InputChoice::Scripted),
            Serve::Always => true,
            Serve::Never => false,
        };
        // Someone who works by voice must not lose Sayso for want of its console.
        let opened = is_wanted.then(|| services.shared(|| self.open(services)));
        let site = opened.and_then(|site| site.inspect_err(|error| log::error!("no console: {error:#}")).ok());
        let workspace = Workspace::shared(services, self.workspace()?)?;
        Ok(Console {
            site,
            workspace,
            services: Arc::clone(services),
        })
    }
}

pub struct Console {
    site: Option<Arc<Site>>,
    workspace: Arc<Workspace>,
    services: Arc<Services>,
}

impl Site {
    /// Without what the person has asked any process to forget.
    fn remembered(&self) -> History {
        if let Some(time) = self.files.last_forgetting() {
            self.history.send_if_modified(|history| history.forget_before(time));
        }
        self.history.borrow().clone()
    }

    fn save(&self) {
        let Some(file) = &self.saved_at else { return };
        file.write(&self.remembered())
            .unwrap_or_else(|error| log::error!("{error:#}"));
    }

    async fn keep_saving(self: Arc<Self>) {
        let mut changes = self.history.subscribe();
        while changes.changed().await.is_ok() {
            let site = Arc::clone(&self);
            let _ = web::blocking(move || site.save()).await;
            tokio::time::sleep(SAVE_EVERY).await;
        }
    }
}

impl Stage for Console {
    type Message = Typed;
    const HEARS: &[SignalKind] = &[SignalKind::SpeechEnded, SignalKind::SpeechStarted];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let Some(site) = &self.site else { return Ok(()) };
        let listener = tokio::net::TcpListener::from_std(site.listener.try_clone()?)?;
        let router = api::router(site, &self.services, cx.mailbox())?;
        cx.spawn_service(async move { _ = axum::serve(listener, router).await });
        if site.saved_at.is_some() {
            cx.spawn_service(Arc::clone(site).keep_saving());
        }
        Ok(())
    }

    fn message(&mut self, typed: Typed, cx: &mut Context<Self>) -> Result<()> {
        cx.send(&TYPED, Turn::outside(Source::Console), typed);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        if let Some(site) = &self.site {
            site.history
                .send_if_modified(|history| history.signal(signal, cx.now()));
        }
        Ok(())
    }

    fn observe(&mut self, record: &Record, _: &mut Context<Self>) -> Result<()> {
        if let Event::Heard { text } = &record.event {
            self.workspace.heard(record.turn, text);
        }
        if let Some(site) = &self.site {
            site.history.send_if_modified(|history| history.observe(record));
        }
        Ok(())
    }

    fn stop(&mut self, _: &mut Context<Self>) -> Result<()> {
        self.site.iter().for_each(|site| site.save());
        Ok(())
    }
}
