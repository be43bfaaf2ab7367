//! How easily one run of sounds is taken for another. A sound that is plainly different costs 1.

use std::sync::LazyLock;

use super::Phone;
use super::Sound::{self, *};

/// Sounds that a listener mixes up, with the cost of hearing one for another of its group.
const ALIKE: &[(&[Sound], f32)] = &[
    (&[AA, AO], 0.15),
    (&[AH, IH], 0.4),
    (&[AH, AA, AO, UH], 0.45),
    (&[AE, EH], 0.4),
    (&[EH, IH], 0.45),
    (&[IH, IY], 0.45),
    (&[EH, EY], 0.5),
    (&[AO, OW], 0.45),
    (&[UH, UW], 0.35),
    (&[AE, AA, AW], 0.55),
    (&[ER, R], 0.3),
    (&[IY, Y], 0.4),
    (&[UW, W], 0.5),
    (&[S, Z], 0.25),
    (&[T, D], 0.4),
    (&[P, B], 0.45),
    (&[K, G], 0.45),
    (&[F, V], 0.4),
    (&[TH, DH], 0.25),
    (&[SH, ZH, CH, JH], 0.45),
    (&[M, N, NG], 0.45),
    (&[F, TH], 0.45),
    (&[S, SH, TH, F], 0.65),
    (&[B, V, DH, D], 0.65),
    (&[P, T, K], 0.65),
    (&[B, D, G], 0.65),
    (&[L, R, W], 0.65),
    (&[L, OW], 0.65),
    (&[T, CH], 0.65),
];
const OTHER_VOWEL: f32 = 0.75;
const WEAK_VOWELS: f32 = 0.2;

static SWAPS: LazyLock<[[f32; 39]; 39]> = LazyLock::new(|| {
    Sound::ALL.map(|one| {
        Sound::ALL.map(|other| {
            let unlike = if one.is_vowel() && other.is_vowel() {
                OTHER_VOWEL
            } else {
                1.0
            };
            let groups = ALIKE
                .iter()
                .filter(|(group, _)| group.contains(&one) && group.contains(&other));
            if one == other {
                0.0
            } else {
                groups.map(|(_, cost)| *cost).fold(unlike, f32::min)
            }
        })
    })
});

/// The cost of hearing `one` for `other`.
pub(crate) fn swap(one: Phone, other: Phone) -> f32 {
    let cost = SWAPS[one.sound as usize][other.sound as usize];
    let is_weak = |phone: Phone| phone.stress != 1 && matches!(phone.sound, AH | IH | EH | AE | IY | UH);
    if cost > WEAK_VOWELS && is_weak(one) && is_weak(other) {
        WEAK_VOWELS
    } else {
        cost
    }
}

/// The cost of missing a sound, or of hearing one that was not there.
pub(crate) fn gap(phone: Phone) -> f32 {
    match phone.sound {
        AH | IH if phone.stress == 0 => 0.45,
        // Many accents have no R after a vowel.
        R => 0.5,
        HH | T | D | Y => 0.55,
        S | Z => 0.65,
        sound if sound.is_vowel() => 1.0,
        _ => 0.8,
    }
}

/// The cheapest way to turn one run into the other, if that costs no more than `limit`.
pub fn distance(one: &[Phone], other: &[Phone], limit: f32) -> Option<f32> {
    if one.len().abs_diff(other.len()) as f32 * 0.45 > limit {
        return None;
    }
    let mut row = vec![0.0; other.len() + 1];
    for (index, phone) in other.iter().enumerate() {
        row[index + 1] = row[index] + gap(*phone);
    }
    for &said in one {
        let mut diagonal = row[0];
        row[0] += gap(said);
        for (index, &heard) in other.iter().enumerate() {
            let best = (diagonal + swap(said, heard))
                .min(row[index] + gap(heard))
                .min(row[index + 1] + gap(said));
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
        if row.iter().all(|cost| *cost > limit) {
            return None;
        }
    }
    row.pop().filter(|cost| *cost <= limit)
}
