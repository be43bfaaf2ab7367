use super::*;

/// A stereo file at 8 kHz with a chunk of odd length before its data.
fn wav_bytes(tag: u16, width: u16, length: Option<u32>, data: &[u8]) -> Vec<u8> {
    let format = [tag, 2, 8000, 0, 0, 0, 2 * width, 8 * width]
        .map(u16::to_le_bytes)
        .concat();
    let length = length.unwrap_or(data.len() as u32).to_le_bytes();
    [
        b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0",
        &format[..],
        b"LIST\x01\0\0\0x\0data",
        &length,
        data,
    ]
    .concat()
}

fn read_bytes(bytes: &[u8]) -> Result<Audio> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    read(file.path())
}

#[test]
fn every_kind_of_pcm_and_float_gives_the_same_sound() {
    // A half on the left and nothing on the right.
    let kinds: [(u16, Vec<u8>); 6] = [
        (1, vec![192, 128]),
        (1, vec![0, 64, 0, 0]),
        (1, vec![0, 0, 64, 0, 0, 0]),
        (1, vec![0, 0, 0, 64, 0, 0, 0, 0]),
        (3, [0.5f32, 0.0].map(f32::to_le_bytes).concat()),
        (3, [0.5f64, 0.0].map(f64::to_le_bytes).concat()),
    ];
    for (tag, instant) in kinds {
        for length in [None, Some(0), Some(u32::MAX)] {
            let audio = read_bytes(&wav_bytes(tag, instant.len() as u16 / 2, length, &instant.repeat(600))).unwrap();
            assert_eq!(
                audio,
                Audio {
                    rate: 8000,
                    samples: vec![0.25; 600]
                },
                "{instant:?} {length:?}"
            );
        }
    }
}

#[test]
fn an_extensible_header_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let spec = hound::WavSpec {
        channels: 6,
        sample_rate: 96_000,
        bits_per_sample: 24,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(file.path(), spec).unwrap();
    (0..60).for_each(|_| writer.write_sample(-1 << 22).unwrap());
    writer.finalize().unwrap();
    assert_eq!(
        read(file.path()).unwrap(),
        Audio {
            rate: 96_000,
            samples: vec![-0.5; 10]
        }
    );
}

#[test]
fn floats_that_are_no_sound_are_tamed() {
    let data = [f32::NAN, 0.0, f32::INFINITY, 0.0].map(f32::to_le_bytes).concat();
    assert_eq!(read_bytes(&wav_bytes(3, 4, None, &data)).unwrap().samples, [0.0, 1.0]);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    for (bytes, cause) in [
        (Vec::new(), "empty"),
        (b"ID3 an MP3 file".to_vec(), "neither WAV nor FLAC"),
        (b"RIFF\0\0\0\0WAVEfm".to_vec(), "ends before any sound"),
        (b"RIFF\0\0\0\0WAVEdata\0\0\0\0".to_vec(), "header is damaged"),
        (wav_bytes(2, 2, None, &[0; 8]), "neither PCM nor floating point"),
        (wav_bytes(1, 2, Some(800), &[0; 8]), "cut short"),
    ] {
        let error = format!("{:#}", read_bytes(&bytes).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn flac_is_read_whole() {
    let corpus = sayso_pipeline::corpus();
    let audio = read(&corpus.join("speech/accented/000360034.flac")).unwrap();
    assert!((audio.duration().as_secs_f32() - 4.22).abs() < 0.01 && crate::peak(&audio.samples) > 0.05);
}
