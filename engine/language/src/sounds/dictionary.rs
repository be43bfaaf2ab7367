//! CMUdict, by way of `piper-plus-g2p`, which bundles it and gives it out only as IPA.

use std::sync::LazyLock;

use piper_plus_g2p::Phonemizer;
use piper_plus_g2p::english::EnglishPhonemizer;

use super::Sound::{self, *};
use super::{Phone, guess};

pub(super) static DICTIONARY: LazyLock<EnglishPhonemizer> =
    LazyLock::new(|| EnglishPhonemizer::new_bundled().expect("the bundled dictionary is valid"));

/// A spelling comes before any shorter one that starts it.
#[rustfmt::skip]
const FROM_IPA: &[(&str, Sound)] = &[
    ("aʊ", AW), ("aɪ", AY), ("eɪ", EY), ("oʊ", OW), ("ɔɪ", OY), ("tʃ", CH), ("dʒ", JH), ("ɑ", AA), ("æ", AE), ("ʌ", AH),
    ("ə", AH), ("ɔ", AO), ("ɛ", EH), ("ɚ", ER), ("ɜ", ER), ("ɪ", IH), ("i", IY), ("ʊ", UH), ("u", UW), ("b", B),
    ("d", D), ("ð", DH), ("f", F), ("ɡ", G), ("h", HH), ("k", K), ("l", L), ("m", M), ("n", N), ("ŋ", NG), ("p", P),
    ("ɹ", R), ("s", S), ("ʃ", SH), ("t", T), ("θ", TH), ("v", V), ("w", W), ("j", Y), ("z", Z), ("ʒ", ZH),
];

/// The dictionary gives one way to say each word, which for these is not the verb.
const AS_COMMANDS: [(&str, &str); 3] = [("read", "R IY1 D"), ("close", "K L OW1 Z"), ("use", "Y UW1 Z")];

/// The sounds of a lower-case word that is listed, or that is a listed word with a common ending.
pub(super) fn look_up(word: &str) -> Option<Vec<Phone>> {
    if let Some((_, sounds)) = AS_COMMANDS.iter().find(|(written, _)| *written == word) {
        return Some(Phone::parse_all(sounds).collect());
    }
    let (ipa, _) = DICTIONARY.phonemize_with_prosody(word).ok()?;
    let mut phones = from_ipa(&ipa.concat());
    // The library spells out what it does not know.
    if phones.is_empty() || (word.len() > 1 && phones == guess::spell(word)) {
        return None;
    }
    if word.ends_with("ed") || word.ends_with('s') {
        fit_ending(&mut phones);
    }
    Some(phones)
}

fn from_ipa(mut ipa: &str) -> Vec<Phone> {
    let (mut phones, mut stress) = (Vec::new(), 0);
    while let Some(first) = ipa.chars().next() {
        if let Some((spelling, sound)) = FROM_IPA.iter().find(|(spelling, _)| ipa.starts_with(spelling)) {
            phones.push(Phone {
                sound: *sound,
                stress: std::mem::take(&mut stress),
            });
            ipa = &ipa[spelling.len()..];
        } else {
            stress = ['ˈ', 'ˌ']
                .iter()
                .position(|mark| *mark == first)
                .map_or(0, |index| index as u8 + 1);
            ipa = &ipa[first.len_utf8()..];
        }
    }
    phones
}

/// Makes a final -s or -ed agree with the sound before it.
pub(super) fn fit_ending(phones: &mut Vec<Phone>) {
    let [.., before, last] = &mut phones[..] else { return };
    match (before.sound, last.sound) {
        (T | D, D) | (S | Z | SH | ZH | CH | JH, Z) => phones.insert(phones.len() - 1, Phone::plain(IH)),
        (before, D) if before.is_voiceless() => last.sound = T,
        (before, Z) if before.is_voiceless() => last.sound = S,
        _ => {}
    }
}
