//! Bytes from a phone, and from a recording.

use std::io::Write;

use sayso_audio::sound_file;
use sayso_console::phone::protocol::{UPLINK_RATE, Up};
use sayso_pipeline::frames::Audio;

use super::{Target, examples};

/// As a text frame and as a binary frame, what is accepted survives being written again.
pub const PHONE: Target = Target {
    name: "phone",
    seeds: || {
        examples(&[
            r#"{"type":"mode","hands_free":true}"#,
            r#"{"type":"talk","open":true}"#,
            r#"{"type":"talk","open":false}"#,
            r#"{"type":"played","frames":57}"#,
            r#"{"type":"no_photo","id":3}"#,
            r#"{"type":"ping","id":18446744073709551615}"#,
            r#"{"type":"flush"}"#,
            r#"{"type":"stop"}"#,
            r#"{"type":"gap"}"#,
        ])
    },
    check: |input| {
        assert_eq!(
            Audio::from_pcm16(UPLINK_RATE, input).to_pcm16(),
            input[..input.len() / 2 * 2]
        );
        let Ok(message) = serde_json::from_slice::<Up>(input) else {
            return false;
        };
        assert_eq!(
            serde_json::from_str::<Up>(&serde_json::to_string(&message).unwrap()).unwrap(),
            message
        );
        true
    },
};

/// A WAV file yields no more samples than it has bytes.
pub const SOUND_FILE: Target = Target {
    name: "sound_file",
    seeds: || {
        let file = |(channels, bits_per_sample, sample_format)| {
            let spec = hound::WavSpec {
                channels,
                sample_rate: 16_000,
                bits_per_sample,
                sample_format,
            };
            [spec.into_header_for_infinite_file(), (0..48).collect()].concat()
        };
        use hound::SampleFormat::{Float, Int};
        [(1, 8, Int), (2, 16, Int), (1, 24, Int), (3, 32, Float)]
            .map(file)
            .into()
    },
    check: |input| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(input).unwrap();
        let Ok(audio) = sound_file::read(file.path()) else {
            return false;
        };
        assert!(input.starts_with(b"fLaC") || audio.samples.len() <= input.len());
        true
    },
};
