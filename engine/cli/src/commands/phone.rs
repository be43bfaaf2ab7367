//! `sayso phone`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sayso_audio::resample::to_rate;
use sayso_audio::sound_file;
use sayso_console::phone::Pairing;
use sayso_console::phone::protocol::Down;
use sayso_console::phone::simulated::{Credentials, SimulatedPhone};
use sayso_pipeline::Ending;
use sayso_pipeline::data::Problem;
use sayso_pipeline::frames::Audio;

use crate::program::Program;

/// A turn is over when it has been answered and nothing has come for this long.
const SETTLE: Duration = Duration::from_millis(700);
const GIVE_UP: Duration = Duration::from_secs(20);
const ROUND_TRIPS: usize = 200;
const OUTPUT_RATE: u32 = 24_000;

#[derive(clap::Args)]
pub struct Args {
    /// WAV or FLAC files to say, each after the reply to the last. The events of its turns are printed as JSON Lines
    files: Vec<PathBuf>,
    /// Pair first, with the address that `sayso pair` prints
    #[arg(long, value_name = "LINK")]
    pair: Option<String>,
    /// The authority to trust, in PEM [default: that of the Sayso on this machine]
    #[arg(long, value_name = "FILE", requires = "pair")]
    authority: Option<PathBuf>,
    /// Use the wake phrase instead of holding the talk button
    #[arg(long)]
    hands_free: bool,
    /// What its camera sees: a JPEG or PNG
    #[arg(long, value_name = "FILE")]
    photo: Option<PathBuf>,
    /// Save the replies
    #[arg(long, value_name = "FILE.wav")]
    output: Option<PathBuf>,
    /// Time the round trip through the link
    #[arg(long)]
    latency: bool,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let clips = args
        .files
        .iter()
        .map(|file| sound_file::read(file))
        .collect::<Result<Vec<_>>>()?;
    let photo = args.photo.as_deref().map(read).transpose()?;
    program.block_on(async {
        let mut phone =
            SimulatedPhone::connect(&credentials(&args, &program.folders.data).await?, args.hands_free).await?;
        phone.photo = photo;
        if args.latency {
            time(&mut phone).await?;
        }
        let mut went_well = true;
        for clip in &clips {
            went_well &= converse(&mut phone, clip).await?;
        }
        if let Some(path) = &args.output {
            let samples = phone
                .received
                .iter()
                .flat_map(|run| to_rate(run, OUTPUT_RATE).samples)
                .collect();
            sound_file::write(
                path,
                &Audio {
                    rate: OUTPUT_RATE,
                    samples,
                },
            )?;
        }
        Ok(if went_well {
            Ending::AllWentWell
        } else {
            Ending::FellShort
        })
    })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

async fn credentials(args: &Args, folder: &Path) -> Result<Credentials> {
    let Some(link) = &args.pair else {
        let problem = Problem::new("the simulated phone is not paired")
            .help("run `sayso pair`, and give its address to `--pair`");
        return Ok(Credentials::load(folder)?.ok_or(problem)?);
    };
    let authority = match &args.authority {
        Some(file) => Some(String::from_utf8(read(file)?).context("the authority is not in PEM form")?),
        None => Pairing::in_folder(folder)
            .read()?
            .endpoint
            .and_then(|it| it.authority().map(str::to_owned)),
    };
    let credentials = Credentials::pair(link, authority).await?;
    credentials.save(folder).map(|()| credentials)
}

/// Says the clip and hears the reply out. False if something failed or was not understood.
async fn converse(phone: &mut SimulatedPhone, clip: &Audio) -> Result<bool> {
    phone.speak(clip).await?;
    let (mut last_news, mut is_answered, mut went_well) = (Instant::now(), false, true);
    while last_news.elapsed() < if is_answered { SETTLE } else { GIVE_UP } {
        if let Some(Down::Event { event }) = phone
            .step()
            .await?
            .filter(|it| matches!(it, Down::Event { event } if event["event"] != "hearing"))
        {
            show!("{event}");
            let name = event["event"].as_str().unwrap_or_default();
            is_answered = ["said", "ignored"].contains(&name);
            went_well &= !["error", "unclear"].contains(&name) && event["outcome"] != "failed";
            last_news = Instant::now();
        } else if phone.is_busy() {
            last_news = Instant::now();
        }
    }
    Ok(went_well)
}

async fn time(phone: &mut SimulatedPhone) -> Result<()> {
    let mut times = Vec::new();
    for _ in 0..ROUND_TRIPS {
        times.push(phone.round_trip().await?);
    }
    times.sort();
    let [median, high] = [50, 95].map(|percent| times[ROUND_TRIPS * percent / 100].as_secs_f64() * 1000.0);
    show!("{ROUND_TRIPS} round trips into the pipeline and back: median {median:.2} ms, 95th percentile {high:.2} ms");
    Ok(())
}
