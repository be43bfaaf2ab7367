//! The short sounds that mark a change of state. They differ in shape as well as in pitch, so that none depends on a
//! good ear, and all fit through an 8 kHz headset.

use std::f32::consts::{PI, TAU};

use sayso_pipeline::frames::{Audio, Tone};

const RATE: u32 = 22_050;
const LOUDNESS: f32 = 0.18;

pub(super) fn sound_of(tone: Tone) -> Audio {
    // Hertz and seconds; 0 Hz is a rest.
    let notes: &[(f32, f32)] = match tone {
        Tone::Ready => &[(523.0, 0.07), (659.0, 0.07), (784.0, 0.10)],
        Tone::Wake => &[(880.0, 0.08)],
        Tone::Done => &[(784.0, 0.05), (1047.0, 0.08)],
        Tone::Refused => &[(392.0, 0.10), (0.0, 0.03), (311.0, 0.14)],
    };
    let note = |&(pitch, seconds): &(f32, f32)| {
        (0..(seconds * RATE as f32) as usize).map(move |at| {
            let time = at as f32 / RATE as f32;
            LOUDNESS * (PI * time / seconds).sin().max(0.0).sqrt() * (TAU * pitch * time).sin()
        })
    };
    Audio {
        rate: RATE,
        samples: notes.iter().chain(&[(0.0, 0.03)]).flat_map(note).collect(),
    }
}
