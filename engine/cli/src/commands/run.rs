//! `sayso run` and `sayso do`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use sayso_pipeline::data::{Problem, Problems};
use sayso_pipeline::{Ending, InputChoice, Mode, OutputChoice, Scheduler, Session};
use tokio::signal::unix::{SignalKind, signal};

use crate::listener::Seat;
use crate::program::Program;
use crate::unattended::{self, Assembled};

#[derive(clap::Args)]
pub struct RunArgs {
    /// A name or a path [default: `pipeline:` in config.yaml, else local]
    pipeline: Option<String>,
    /// How Sayso is addressed [default: hands-free]
    #[arg(long, value_name = "hands-free|push-to-talk|awake", value_parser = parse_mode)]
    mode: Option<Mode>,
    /// The wake phrase [default: Harness]
    #[arg(long, value_name = "PHRASE")]
    wake: Option<String>,
    /// Where speech comes from. Files are WAV or FLAC; each is a fresh scene, and the run ends after the last
    #[arg(long, value_name = "mic|phone|FILE", num_args = 1.., default_value = "mic")]
    input: Vec<PathBuf>,
    /// Start as the service does: wait for a missing microphone, and go on without a broken file or model
    #[arg(long)]
    pub wait_for_microphone: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct DoArgs {
    /// One turn each; `-` reads a turn a line from standard input
    #[arg(required = true)]
    text: Vec<String>,
    /// A name or a path [default: `pipeline:` in config.yaml, else local]
    #[arg(long)]
    pipeline: Option<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// Print events as JSON Lines
    #[arg(long)]
    json: bool,
    /// Stop at the gate's verdict: send no input and remember nothing
    #[arg(long)]
    dry_run: bool,
    /// Where replies go
    #[arg(long, value_name = "speaker|none|FILE.wav", default_value = "speaker", value_parser = parse_output)]
    output: OutputChoice,
    /// Change a stage's setting; may be given several times
    #[arg(long, value_name = "STAGE.KEY=VALUE")]
    set: Vec<String>,
}

fn parse_mode(text: &str) -> Result<Mode, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "choose hands-free, push-to-talk or awake")
}

fn parse_output(text: &str) -> Result<OutputChoice, &'static str> {
    match text {
        "speaker" => Ok(OutputChoice::Speaker),
        "none" => Ok(OutputChoice::None),
        path if path.to_lowercase().ends_with(".wav") => Ok(OutputChoice::File(path.into())),
        _ => Err("choose speaker, none, or a file name that ends in .wav"),
    }
}

impl RunArgs {
    fn assemble(&self, pipeline: Option<&str>, program: &Program) -> Result<Assembled, Problems> {
        let configured = program.session();
        let input = match &self.input[..] {
            [only] if only.as_os_str() == "mic" => InputChoice::Microphone,
            [only] if only.as_os_str() == "phone" => InputChoice::Phone,
            files => InputChoice::Files(files.to_vec()),
        };
        let wake_phrase = self.wake.clone().unwrap_or_else(|| configured.wake_phrase.clone());
        if !wake_phrase.contains(char::is_alphanumeric) {
            return Err(Problem::new("the wake phrase has no words")
                .help("to need none, use `--mode awake`")
                .into());
        }
        let simulated_time = matches!(input, InputChoice::Files(_));
        let (mode, is_unattended) = (self.mode.unwrap_or(configured.mode), self.wait_for_microphone);
        let session = Session {
            input,
            simulated_time,
            wake_phrase,
            mode,
            is_unattended,
            ..configured
        };
        self.common.assemble(pipeline, session, program)
    }
}

impl Common {
    fn assemble(&self, pipeline: Option<&str>, session: Session, program: &Program) -> Result<Assembled, Problems> {
        let services = program.services(Session {
            output: self.output.clone(),
            dry_run: self.dry_run,
            ..session
        })?;
        Ok((program.compile(pipeline, &self.set, &services)?, services))
    }
}

pub fn listen(args: RunArgs, program: &Program) -> Result<Ending> {
    let (pipeline, is_service) = (
        args.pipeline.as_deref(),
        args.wait_for_microphone && !crate::is_opened_from_finder(),
    );
    loop {
        let assembled = match args.wait_for_microphone {
            true => unattended::assemble(program, pipeline, |program| args.assemble(None, program))?,
            false => args.assemble(pipeline, program)?,
        };
        match is_open_ended(&assembled.1.session)
            .then(|| Seat::claim(&assembled.0.name, is_service))
            .transpose()
        {
            Ok(_seat) => return run(assembled, args.common.json, program),
            // If it ended, the service would be started again every few seconds.
            Err(taken) if is_service && taken.by.as_ref().is_none_or(|other| !other.is_service) => {
                log::warn!("{taken}. The service takes over when that one ends.");
                taken.wait_until_free()?;
            }
            Err(taken) => bail!("{taken}."),
        }
    }
}

pub fn typed(args: DoArgs, program: &Program) -> Result<Ending> {
    let session = Session {
        input: InputChoice::Typed(args.text),
        ..program.session()
    };
    run(
        args.common.assemble(args.pipeline.as_deref(), session, program)?,
        args.common.json,
        program,
    )
}

fn is_open_ended(session: &Session) -> bool {
    matches!(session.input, InputChoice::Microphone | InputChoice::Phone)
}

fn run((graph, services): Assembled, as_json: bool, program: &Program) -> Result<Ending> {
    let is_open_ended = is_open_ended(&services.session);
    program.block_on(async {
        let report = move |record: &_| crate::report::print(record, as_json);
        let scheduler = Scheduler::start(graph, services, report).await?;
        let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let mut was_told_to_quit = false;
        let quit = async {
            tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
            was_told_to_quit = true;
        };
        let ending = scheduler.run(quit).await;
        // Quitting after a day's work is no failure, whatever was misheard on the way.
        Ok(if is_open_ended && was_told_to_quit {
            Ending::AllWentWell
        } else {
            ending
        })
    })
}
