//! `sayso enrol`: learns what the recogniser takes the wake phrase for in the owner's voice, or a sound for any words.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use sayso_audio::device::{Devices, SystemDevices};
use sayso_audio::hearing::recognition::{BiasingPhrases, Clip};
use sayso_audio::hearing::taught::TaughtSounds;
use sayso_audio::hearing::{Enrolment, Lesson, ListenSettings, RATE, utterances};
use sayso_audio::resample::{Converter, to_rate};
use sayso_audio::sound_file;
use sayso_pipeline::Ending;
use sayso_pipeline::data::Problem;

use crate::program::Program;

const SAMPLES: usize = 5;
const MOST_SAMPLES: usize = 50;
const LONGEST_RECORDING: Duration = Duration::from_secs(45);

#[derive(clap::Args)]
pub struct Args {
    /// WAV or FLAC recordings of the wake phrase or the sound alone, once or with pauses between [default: the microphone]
    files: Vec<PathBuf>,
    /// The wake phrase [default: `wake:` in config.yaml, else Harness]
    #[arg(long, value_name = "PHRASE")]
    wake: Option<String>,
    /// Learn the sound as these words, such as a command, from three or more takes
    #[arg(long = "as", value_name = "WORDS")]
    words: Option<String>,
    /// Part of the microphone's name [default: the system's microphone]
    #[arg(long, value_name = "NAME", conflicts_with = "files")]
    device: Option<String>,
    /// Forget what was learnt about the wake phrase, or about the words
    #[arg(long, conflicts_with = "files")]
    forget: bool,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    if let Some(words) = &args.words {
        return teach(words, &args, program);
    }
    let (session, settings) = (program.session(), ListenSettings::default());
    let phrase = args.wake.as_ref().unwrap_or(&session.wake_phrase);
    ListenSettings::check_wake_phrase(phrase)?;
    let mut enrolment = Enrolment::load_or_empty(&session.data_folder);
    if args.forget {
        enrolment.set(phrase, Vec::new());
        enrolment.save(&session.data_folder)?;
        show!("Forgot how you say \"{phrase}\".");
        return Ok(Ending::AllWentWell);
    }
    let model = settings.load_model(&session)?;
    let samples = takes(phrase, &args)?;
    let samples: Vec<&[f32]> = samples.iter().map(Vec::as_slice).collect();
    let mut spellings = Vec::new();
    for (number, sample) in (1..).zip(&samples) {
        match Lesson::from_sample(&model, settings.cues(phrase, &[]), sample)? {
            Lesson::Wakes => show!("{number}: wakes Sayso as it is"),
            Lesson::Unlike(text) => show!("{number}: left out, since \"{text}\" is too unlike \"{phrase}\""),
            Lesson::SoundsLike(spelling) => {
                show!("{number}: sounds like \"{spelling}\", which will now wake Sayso too");
                spellings.push(spelling);
            }
        }
    }
    spellings.extend_from_slice(enrolment.spellings(phrase));
    enrolment.set(phrase, spellings);
    let woken = Lesson::count_waking(&model, settings.cues(phrase, enrolment.spellings(phrase)), &samples)?;
    if woken == 0 {
        bail!(
            "None of that sounded like \"{phrase}\". Move nearer the microphone, or choose another phrase with --wake."
        );
    }
    enrolment.save(&session.data_folder)?;
    show!(
        "{woken} of {} samples wake Sayso. This holds from its next start.",
        samples.len()
    );
    Ok(Ending::AllWentWell)
}

fn teach(words: &str, args: &Args, program: &Program) -> Result<Ending> {
    if TaughtSounds::key(words).is_empty() {
        return Err(Problem::new("`--as` has no words")
            .help("give a command, such as `--as \"scroll down\"`")
            .into());
    }
    let services = program.services(program.session())?;
    let sounds = TaughtSounds::shared(&services);
    if args.forget {
        sounds.forget(words)?;
        show!("Forgot how you say \"{words}\".");
        return Ok(Ending::AllWentWell);
    }
    let recogniser = ListenSettings::default()
        .load_model(&services.session)?
        .recogniser(BiasingPhrases::default());
    let mut features = Vec::new();
    for samples in takes(words, args)? {
        let reading = recogniser.read(&Clip {
            samples,
            ..Clip::default()
        })?;
        features.extend(reading.acoustics.and_then(|acoustics| acoustics.features()));
    }
    if let Err(rejection) = sounds.teach(words, &features) {
        bail!(rejection.sentence(words, &services.prompts));
    }
    show!("Learnt how you say \"{words}\". This holds from Sayso's next start.");
    Ok(Ending::AllWentWell)
}

fn takes(phrase: &str, args: &Args) -> Result<Vec<Vec<f32>>> {
    let recordings = match &args.files[..] {
        [] => vec![record(phrase, args.device.as_deref())?],
        files => files.iter().map(|path| read(path)).collect::<Result<_, _>>()?,
    };
    let takes: Vec<_> = recordings
        .iter()
        .flat_map(|it| utterances(it))
        .map(<[f32]>::to_vec)
        .collect();
    if !(1..=MOST_SAMPLES).contains(&takes.len()) {
        bail!(
            "I heard {} utterances. Say \"{phrase}\" about {SAMPLES} times, with a pause after each.",
            takes.len()
        );
    }
    Ok(takes)
}

fn read(path: &Path) -> Result<Vec<f32>, Problem> {
    let audio = sound_file::read(path).map_err(|cause| Problem::new(format!("{}: {cause}", path.display())))?;
    Ok(to_rate(&audio, RATE).samples)
}

/// Ends by itself after enough utterances, so that no key is needed.
fn record(phrase: &str, device: Option<&str>) -> Result<Vec<f32>> {
    const NO_SOUND: &str = "I can't hear the microphone. Run `sayso doctor`, or give recordings as files";
    let (sender, buffers) = mpsc::channel();
    let hear = Box::new(move |audio| drop(sender.send(audio)));
    let _line = SystemDevices
        .open_microphone(device, Arc::default(), hear)
        .context(NO_SOUND)?;
    show!("Say \"{phrase}\" {SAMPLES} times in your usual voice, with a second's pause after each.");
    let (mut converter, mut recording, second) = (Converter::new(RATE), Vec::new(), RATE as usize);
    for elapsed in 1..=LONGEST_RECORDING.as_secs() as usize {
        while recording.len() < elapsed * second {
            let audio = buffers.recv_timeout(Duration::from_secs(5)).context(NO_SOUND)?;
            recording.extend(converter.convert(&audio).samples);
        }
        if utterances(&recording[..recording.len() - second]).len() >= SAMPLES {
            break;
        }
    }
    Ok(recording)
}
