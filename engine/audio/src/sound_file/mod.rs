//! WAV and FLAC files, as mono.

#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use sayso_pipeline::frames::Audio;

use crate::{mix_down, samples_in};

const RATES: RangeInclusive<u32> = 1_000..=768_000;

/// Gives the next few milliseconds with the channels interleaved, and nothing at the end.
type Decoder = Box<dyn FnMut() -> Result<Vec<f32>> + Send>;

/// Reads a piece at a time, so that a recording of any length takes little memory.
pub struct SoundReader {
    decode: Decoder,
    rate: u32,
    channels: usize,
    decoded: Vec<f32>,
}

/// The whole file, at its own rate.
pub fn read(path: &Path) -> Result<Audio> {
    let whole = SoundReader::open(path).and_then(|mut reader| reader.next(Duration::MAX));
    whole.with_context(|| format!("cannot read {}", path.display()))
}

/// Saves 16-bit WAV.
pub fn write(path: &Path, audio: &Audio) -> Result<()> {
    SoundWriter::create(path, audio.rate)?.append(&audio.samples)
}

impl SoundReader {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        let (decode, rate, channels) = match file.fill_buf()? {
            [] => bail!("it is empty"),
            [b'f', b'L', b'a', b'C', ..] => flac(file)?,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => wav(file)?,
            _ => bail!("it is neither WAV nor FLAC"),
        };
        ensure!(
            RATES.contains(&rate),
            "its rate of {rate} Hz is outside {} to {}",
            RATES.start(),
            RATES.end()
        );
        Ok(Self {
            decode,
            rate,
            channels,
            decoded: Vec::new(),
        })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Shorter than `length` only at the end of the file.
    pub fn next(&mut self, length: Duration) -> Result<Audio> {
        let wanted = samples_in(length, self.rate);
        while self.decoded.len() < wanted {
            let block = (self.decode)()?;
            if block.is_empty() {
                break;
            }
            self.decoded.extend(mix_down(&block, self.channels));
        }
        let rest = self.decoded.split_off(wanted.min(self.decoded.len()));
        Ok(Audio {
            rate: self.rate,
            samples: std::mem::replace(&mut self.decoded, rest),
        })
    }
}

fn flac(file: BufReader<File>) -> Result<(Decoder, u32, usize)> {
    let mut reader = claxon::FlacReader::new(file)?;
    let about = reader.streaminfo();
    let full_scale = (1u64 << (about.bits_per_sample - 1)) as f32;
    let decode = move || {
        let Some(block) = reader.blocks().read_next_or_eof(Vec::new())? else {
            return Ok(Vec::new());
        };
        let instants = (0..block.duration()).flat_map(|at| (0..block.channels()).map(move |channel| (channel, at)));
        Ok(instants
            .map(|(channel, at)| block.sample(channel, at) as f32 / full_scale)
            .collect())
    };
    Ok((Box::new(decode), about.sample_rate, about.channels as usize))
}

/// hound refuses two kinds that people do make: 64-bit floats from NumPy, and files written to a pipe.
fn wav(mut file: BufReader<File>) -> Result<(Decoder, u32, usize)> {
    const EXTENSIBLE: u16 = 0xfffe;
    /// A writer that cannot go back to fill in the length leaves zero there, or a number at least this big.
    const UNKNOWN_LENGTH: u32 = 0x7fff_0000;

    file.seek_relative(12)?;
    let mut format = Vec::new();
    let length = loop {
        let mut head = [0; 8];
        file.read_exact(&mut head).ok().context("it ends before any sound")?;
        let length = u32::from_le_bytes([head[4], head[5], head[6], head[7]]);
        let mut rest = i64::from(length) + i64::from(length % 2);
        match &head[..4] {
            b"data" => break length,
            b"fmt " => rest -= file.by_ref().take(length.min(40).into()).read_to_end(&mut format)? as i64,
            _ => {}
        }
        file.seek_relative(rest)?;
    };
    let field = |at: usize| {
        format
            .get(at..at + 2)
            .map_or(0, |pair| u16::from_le_bytes([pair[0], pair[1]]))
    };
    let (rate, channels) = (u32::from(field(4)) | u32::from(field(6)) << 16, usize::from(field(2)));
    let width = usize::from(field(12))
        .checked_div(channels)
        .context("its header is damaged")?;
    let sample: fn(&[u8]) -> f32 = match (field(if field(0) == EXTENSIBLE { 24 } else { 0 }), width) {
        (1, 1) => |b| (f32::from(b[0]) - 128.0) / 128.0,
        (1, 2) => |b| f32::from(i16::from_le_bytes([b[0], b[1]])) / 32768.0,
        (1, 3) => |b| i32::from_le_bytes([0, b[0], b[1], b[2]]) as f32 / 2_147_483_648.0,
        (1, 4) => |b| i32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32 / 2_147_483_648.0,
        (3, 4) => |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]),
        (3, 8) => |b| f64::from_le_bytes([b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]]) as f32,
        _ => bail!("its samples are neither PCM nor floating point"),
    };
    let is_known = (1..UNKNOWN_LENGTH).contains(&length);
    let mut data = file.take(if is_known { length.into() } else { u64::MAX });
    let decode = move || {
        let mut bytes = Vec::new();
        data.by_ref()
            .take((256 * width * channels) as u64)
            .read_to_end(&mut bytes)?;
        ensure!(!(is_known && bytes.is_empty() && data.limit() > 0), "it is cut short");
        Ok(bytes.chunks_exact(width).map(sample).collect())
    };
    Ok((Box::new(decode), rate, channels))
}

/// A 16-bit WAV file that is valid after every append.
pub(crate) struct SoundWriter(hound::WavWriter<BufWriter<File>>);

impl SoundWriter {
    pub fn create(path: &Path, sample_rate: u32) -> Result<Self> {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let writer = hound::WavWriter::create(path, spec).map_err(|cause| {
            anyhow::anyhow!(
                "I can't write {}: {cause}. Choose a file in a folder that you can write to.",
                path.display()
            )
        })?;
        let mut file = Self(writer);
        file.append(&[]).map(|()| file)
    }

    pub fn append(&mut self, samples: &[f32]) -> Result<()> {
        samples
            .iter()
            .try_for_each(|sample| self.0.write_sample((sample * 32768.0) as i16))?;
        Ok(self.0.flush()?)
    }
}
