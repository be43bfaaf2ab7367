//! Brings one file over HTTP, going on from wherever an earlier try stopped.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::header::RANGE;
use reqwest::{Client, StatusCode};

use super::ModelFile;

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
const STALL_LIMIT: Duration = Duration::from_secs(60);
/// A broken connection is taken up again this often, as long as each try brings something.
const TRIES: usize = 20;

/// Stages fetch side by side, and their bars must not draw over each other.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Leaves the whole, checked file at `partial`.
pub(super) fn verified(url: &str, file: &ModelFile, partial: &Path) -> Result<()> {
    // What an earlier run left may be the fault, so a resumed file gets a second go from the start.
    let rounds = if partial.exists() { 2 } else { 1 };
    for _ in 0..rounds {
        // What did arrive is kept to go on from.
        let is_empty = || partial.metadata().is_ok_and(|about| about.len() == 0);
        complete(url, file, partial).inspect_err(|_| _ = is_empty().then(|| fs::remove_file(partial)))?;
        if file.matches(partial)? {
            return Ok(());
        }
        fs::remove_file(partial)?;
    }
    bail!("{} arrived with the wrong checksum", file.name())
}

fn complete(url: &str, file: &ModelFile, partial: &Path) -> Result<()> {
    let out = File::options().create(true).append(true).open(partial)?;
    let style = ProgressStyle::with_template("{msg:38} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}")?;
    let bar = ProgressBar::new(file.size).with_style(style).with_message(file.name());
    let bar = BARS.add(bar.with_finish(ProgressFinish::AndClear));
    if BARS.is_hidden() {
        let _ = writeln!(
            std::io::stderr(),
            "Downloading {} ({:.1} MB)",
            file.name(),
            file.size as f64 / 1e6
        );
    }
    // An error means that a provider is installed already.
    #[expect(
        deprecated,
        reason = "ring needs no CMake, and the files are checked by their hashes"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let work = async {
        let client = Client::builder()
            .connect_timeout(CONNECT_LIMIT)
            .read_timeout(STALL_LIMIT)
            .build()?;
        let mut tries = 1..;
        loop {
            let before = out.metadata()?.len();
            match append(&client, url, file.size, &out, &bar).await {
                Err(_) if out.metadata()?.len() > before && tries.next() < Some(TRIES) => {}
                result => return result,
            }
        }
    };
    // A thread of its own, because the caller may be inside another runtime.
    std::thread::scope(|scope| {
        let thread = scope.spawn(|| {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?
                .block_on(work)
        });
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

async fn append(client: &Client, url: &str, size: u64, mut out: &File, bar: &ProgressBar) -> Result<()> {
    let mut have = out.metadata()?.len();
    if have >= size {
        return Ok(());
    }
    let request = if have == 0 {
        client.get(url)
    } else {
        client.get(url).header(RANGE, format!("bytes={have}-"))
    };
    let mut response = request.send().await?;
    ensure!(
        response.status().is_success(),
        "the server answered {}",
        response.status()
    );
    if response.status() != StatusCode::PARTIAL_CONTENT {
        out.set_len(0)?;
        have = 0;
    }
    // Stopping at the known size keeps a wrong server from filling the disk; the checksum then refuses the file.
    while have < size {
        let Some(chunk) = response.chunk().await? else {
            bail!("the file ended after {have} of {size} bytes")
        };
        out.write_all(&chunk)?;
        have += chunk.len() as u64;
        bar.set_position(have);
    }
    Ok(out.sync_all()?)
}
