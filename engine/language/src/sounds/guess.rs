//! Sounds for a word that is not in the dictionary: by its parts where it has any, else by its letters.

use super::Phone;
use super::dictionary::{fit_ending, look_up};

const LETTER_NAMES: &str = "EY1,B IY1,S IY1,D IY1,IY1,EH1 F,JH IY1,EY1 CH,AY1,JH EY1,K EY1,EH1 L,EH1 M,EH1 N,OW1,P IY1,\
    K Y UW1,AA1 R,EH1 S,T IY1,Y UW1,V IY1,D AH1 B AH0 L Y UW0,EH1 K S,W AY1,Z IY1";

#[rustfmt::skip]
const PREFIXES: &[(&str, &str)] = &[
    ("un", "AH0 N"), ("re", "R IY0"), ("de", "D IY0"), ("pre", "P R IY0"), ("dis", "D IH0 S"), ("mis", "M IH0 S"),
    ("multi", "M AH2 L T IY0"),
];

#[rustfmt::skip]
const SUFFIXES: &[(&str, &str)] = &[
    ("'s", "Z"), ("s", "Z"), ("ed", "D"), ("r", "ER0"), ("ing", "IH0 NG"), ("able", "AH0 B AH0 L"), ("less", "L AH0 S"),
    ("ness", "N AH0 S"), ("ment", "M AH0 N T"), ("ful", "F AH0 L"), ("ize", "AY2 Z"), ("ise", "AY2 Z"),
    ("ify", "AH0 F AY2"), ("ium", "IY0 AH0 M"), ("ish", "IH0 SH"),
];

/// Groups of letters, longest first. `^` and `$` stand for the ends of the word.
#[rustfmt::skip]
const GROUPS: &[(&str, &str)] = &[
    ("ation", "EY SH AH N"), ("ator$", "EY T ER"), ("tion", "SH AH N"), ("sion", "ZH AH N"), ("ture", "CH ER"),
    ("ough", "OW"), ("augh", "AO"), ("eigh", "EY"), ("ous$", "AH S"), ("que$", "K"), ("igh", "AY"), ("tch", "CH"),
    ("dge", "JH"), ("sch", "S K"), ("chr", "K R"), ("air", "EH R"), ("ear", "IH R"), ("all", "AO L"), ("ium", "IY AH M"),
    ("ed$", "D"), ("^kn", "N"), ("^wr", "R"), ("^ps", "S"), ("^gn", "N"), ("bre$", "B R AH"), ("mb$", "M"), ("ey$", "IY"), ("ie$", "IY"), ("^x", "Z"),
    ("^y", "Y"), ("a$", "AH"), ("i$", "IY"), ("o$", "OW"), ("u$", "UW"), ("y$", "IY"), ("ch", "CH"), ("sh", "SH"),
    ("th", "TH"), ("ph", "F"), ("wh", "W"), ("gh", "G"), ("ck", "K"), ("ng", "NG"), ("nk", "NG K"), ("qu", "K W"),
    ("ee", "IY"), ("ea", "IY"), ("oo", "UW"), ("ou", "AW"), ("ow", "OW"), ("oa", "OW"), ("oe", "OW"), ("oi", "OY"),
    ("oy", "OY"), ("ai", "EY"), ("ay", "EY"), ("ei", "EY"), ("ey", "EY"), ("au", "AO"), ("aw", "AO"), ("ew", "UW"),
    ("eu", "UW"), ("ue", "UW"), ("ui", "UW"), ("ie", "IY"), ("ia", "IY AH"), ("io", "IY OW"), ("ar", "AA R"),
    ("or", "AO R"), ("er", "ER"), ("ir", "ER"), ("ur", "ER"),
];

const SHORT_LETTERS: &str = "AE,B,K,D,EH,F,G,HH,IH,JH,K,L,M,N,AA,P,K,R,S,T,AH,V,W,K S,IH,Z";

/// Letter by letter.
pub(super) fn spell(word: &str) -> Vec<Phone> {
    word.bytes()
        .flat_map(|letter| Phone::parse_all(entry(LETTER_NAMES, letter)))
        .collect()
}

/// `word` is in lower-case ASCII.
pub(super) fn guess(word: &str) -> Vec<Phone> {
    if word.len() <= 2 || !word.bytes().any(is_vowel) {
        return spell(word);
    }
    by_parts(word, 2).unwrap_or_else(|| by_letters(&word.replace('\'', "")))
}

fn by_parts(word: &str, depth: usize) -> Option<Vec<Phone>> {
    // The dictionary is full of short surnames, which would split almost anything.
    let listed = |part: &str| if part.len() >= 3 { look_up(part) } else { None };
    let stem = |part: &str| listed(part).or_else(|| by_parts(part, depth.checked_sub(1)?));
    let suffixed = || {
        SUFFIXES.iter().find_map(|(suffix, sounds)| {
            let mut phones = stem(
                word.strip_suffix(suffix)
                    .filter(|stem| *suffix != "r" || stem.ends_with('e'))?,
            )?;
            phones.extend(Phone::parse_all(sounds));
            fit_ending(&mut phones);
            Some(phones)
        })
    };
    let prefixed = || {
        PREFIXES.iter().find_map(|(prefix, sounds)| {
            let rest = word.strip_prefix(prefix).filter(|rest| rest.len() >= 4)?;
            Some(Phone::parse_all(sounds).chain(stem(rest)?).collect())
        })
    };
    let compound = || {
        let mut cuts: Vec<usize> = (3..word.len().saturating_sub(2)).collect();
        cuts.sort_by_key(|cut| (2 * cut).abs_diff(word.len() + 1));
        let (head, tail) = cuts
            .into_iter()
            .find_map(|cut| Some((listed(&word[..cut])?, listed(&word[cut..])?)))?;
        let weaken = |phone: Phone| Phone {
            stress: if phone.stress == 1 { 2 } else { phone.stress },
            ..phone
        };
        Some(head.into_iter().chain(tail.into_iter().map(weaken)).collect())
    };
    // Programs are often named with a letter before a word, as "xterm" and "gedit" are.
    let lettered = || {
        let rest = word
            .strip_prefix(['x', 'k', 'g', 'q', 'i'])
            .filter(|rest| rest.len() >= 4)?;
        Some([spell(&word[..1]), listed(rest)?].concat())
    };
    let half_listed = || {
        (3..word.len().saturating_sub(5))
            .find_map(|cut| Some([by_letters(&word[..cut]), listed(&word[cut..])?].concat()))
    };
    prefixed()
        .or_else(suffixed)
        .or_else(compound)
        .or_else(lettered)
        .or_else(half_listed)
}

fn by_letters(word: &str) -> Vec<Phone> {
    let marked = format!("^{word}$");
    let (letters, mut phones, mut index) = (marked.as_bytes(), Vec::<Phone>::new(), 0);
    while index < letters.len() {
        let rest = &marked[index..];
        let (length, sounds) = match GROUPS.iter().find(|(group, _)| rest.starts_with(group)) {
            Some((group, sounds)) => (group.len(), *sounds),
            None => (1, one_letter(&letters[..index], &letters[index..])),
        };
        phones.extend(Phone::parse_all(sounds));
        index += length;
        phones.dedup_by(|next, last| next.sound == super::Sound::R && matches!(last.sound.name(), "R" | "ER"));
    }
    let mut vowels = phones.iter_mut().filter(|phone| phone.sound.is_vowel());
    vowels.next().into_iter().for_each(|first| first.stress = 1);
    for later in vowels.filter(|vowel| matches!(vowel.sound.name(), "AE" | "AA" | "EH")) {
        later.sound = super::Sound::AH;
    }
    phones
}

fn one_letter(before: &[u8], rest: &[u8]) -> &'static str {
    match rest {
        [letter, next, ..] if letter == next && !is_vowel(*letter) => "",
        [b'l', b'e', b'$'] if before.last().is_some_and(|last| !is_vowel(*last)) => "AH L",
        [b'e', b'$'] | [b'e', b's', b'$'] if before.iter().copied().any(is_vowel) => "",
        [b'c', b'e' | b'i' | b'y', ..] => "S",
        [b'g', b'e' | b'y', ..] => "JH",
        [vowel, middle, b'e', b'$' | b's', ..] if is_vowel(*vowel) && !is_vowel(*middle) => match vowel {
            b'a' => "EY",
            b'e' => "IY",
            b'o' => "OW",
            b'u' => "UW",
            _ => "AY",
        },
        [b'u', middle, next, ..] if !is_vowel(*middle) && is_vowel(*next) => "UW",
        [b'o', middle, next, ..] if !is_vowel(*middle) && is_vowel(*next) => "OW",
        [letter, ..] => entry(SHORT_LETTERS, *letter),
        [] => "",
    }
}

fn entry(table: &'static str, letter: u8) -> &'static str {
    table
        .split(',')
        .nth(usize::from(letter.wrapping_sub(b'a')))
        .unwrap_or("")
}

fn is_vowel(letter: u8) -> bool {
    b"aeiouy".contains(&letter)
}
