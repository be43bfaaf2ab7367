//! `sayso say`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use sayso_audio::tts::SPEEDS;
use sayso_audio::{Voice, VoiceName, device, sound_file};
use sayso_pipeline::Ending;
use sayso_pipeline::data::Problem;

use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// What to say
    #[arg(required = true)]
    text: Vec<String>,
    /// Which voice speaks
    #[arg(long, value_name = "ljspeech|john|cori", default_value = "ljspeech")]
    voice: VoiceName,
    /// How fast, from 0.5 to 2.5
    #[arg(long, default_value = "1", value_parser = parse_speed)]
    speed: f32,
    /// Leave out the voice's randomness, so that the same text always gives the same sound
    #[arg(long)]
    steady: bool,
    /// Save the speech instead of playing it
    #[arg(long, value_name = "FILE.wav", value_parser = parse_output)]
    output: Option<PathBuf>,
}

fn parse_speed(text: &str) -> Result<f32, String> {
    let speed = text.parse().ok().filter(|speed| SPEEDS.contains(speed));
    speed.ok_or_else(|| format!("choose from {} to {}", SPEEDS.start(), SPEEDS.end()))
}

fn parse_output(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase()
        .ends_with(".wav")
        .then(|| text.into())
        .ok_or("choose a file name that ends in .wav")
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let voice = Voice::load(args.voice, &program.folders.models)?;
    let speech = if args.steady { voice.steady() } else { voice }.speak(&args.text.join(" "), args.speed)?;
    if speech.samples.is_empty() {
        return Err(Problem::new("the text has nothing to say")
            .help("give it a word or a number")
            .into());
    }
    match args.output {
        Some(path) => sound_file::write(&path, &speech)?,
        None => device::play(None, &speech)
            .map_err(|cause| anyhow!("I can't open a speaker: {cause}. Connect one, or use `--output FILE.wav`."))?,
    }
    Ok(Ending::AllWentWell)
}
