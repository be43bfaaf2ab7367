//! From the dictionary's American sounds to the British-style IPA that the voices were trained on.

use sayso_language::sounds::{self, Phone, Sound};

/// Where the dictionary's first reading is not the one that talk about a desktop needs, or lacks its stress.
#[rustfmt::skip]
const EXCEPTIONS: [(&str, &str); 8] = [
    ("close", "klˈəʊz"), ("read", "ɹˈiːd"), ("use", "jˈuːz"), ("undo", "ˌʌndˈuː"), ("no", "nˈəʊ"), ("not", "nˈɒt"),
    ("of", "ɒv"), ("what", "wˈɒt"),
];

/// `spoken` is what [`super::spoken_form::of`] gives.
pub(super) fn transcribe(spoken: &str) -> String {
    let words: Vec<(&str, &str, Vec<Phone>)> = spoken
        .split(' ')
        .flat_map(|marked| {
            let (word, mark) = marked.split_at(marked.trim_end_matches([',', '.', '!', '?']).len());
            halves(word).map_or(vec![(word, mark)], |(head, tail)| vec![(head, ""), (tail, mark)])
        })
        .map(|(word, mark)| (word, mark, phones(word)))
        .collect();
    let mut ipa = String::new();
    for (at, (word, mark, phones)) in words.iter().enumerate() {
        let next = words
            .get(at + 1)
            .filter(|_| mark.is_empty())
            .and_then(|(.., phones)| phones.first());
        match (*word, next.map(|phone| phone.sound.is_vowel())) {
            ("the", Some(true)) => ipa.push_str("ðɪ"),
            ("to", Some(false)) => ipa.push_str("tə"),
            ("a", Some(_)) => ipa.push('ɐ'),
            _ if let Some((_, sounds)) = EXCEPTIONS.iter().find(|(exception, _)| exception == word) => {
                ipa.push_str(sounds)
            }
            (_, vowel_follows) => write_word(word, phones, vowel_follows == Some(true), &mut ipa),
        }
        ipa.extend([mark, " "]);
    }
    if ipa.starts_with('h') {
        // The voices swallow an h that opens a clause.
        ipa.insert(0, 'h');
    }
    ipa.trim_end().to_owned()
}

/// The two words of a compound. Said as one, "mousepad" loses its p to the s.
fn halves(word: &str) -> Option<(&str, &str)> {
    let whole = sounds::pronounce(word);
    (3..word.len().saturating_sub(2))
        .map(|cut| word.split_at(cut))
        .find(|(head, tail)| {
            sounds::is_known(head) && sounds::is_known(tail) && {
                let (first, second) = (sounds::pronounce(head), sounds::pronounce(tail));
                let is_full =
                    |phone: &Phone| phone.stress == 1 && !matches!(phone.sound, Sound::AH | Sound::IH | Sound::ER);
                whole.starts_with(&first)
                    && whole[first.len()..]
                        .iter()
                        .map(|phone| phone.sound)
                        .eq(second.iter().map(|phone| phone.sound))
                    && second
                        .first()
                        .is_some_and(|phone| matches!(phone.sound, Sound::P | Sound::T | Sound::K))
                    && second.iter().any(is_full)
            }
        })
}

fn phones(word: &str) -> Vec<Phone> {
    match word {
        // The dictionary has the article.
        "A" => vec![Phone {
            sound: Sound::EY,
            stress: 1,
        }],
        _ => sounds::pronounce(word),
    }
}

fn write_word(spelling: &str, phones: &[Phone], vowel_follows: bool, ipa: &mut String) {
    use Sound::*;
    let spelt = |patterns: &[&str]| patterns.iter().any(|pattern| spelling.contains(pattern));
    for (at, phone) in phones.iter().enumerate() {
        let next = phones.get(at + 1).map(|next| next.sound);
        let before_vowel = next.map_or(vowel_follows, Sound::is_vowel);
        // "Very" keeps its short vowel, and "there" does not.
        let before_r = next == Some(R) && !phones.get(at + 2).is_some_and(|after| after.sound.is_vowel());
        let is_weak = phone.stress == 0;
        ipa.push_str(["", "ˈ", "ˌ"][usize::from(phone.stress.min(2))]);
        let letter = phone.sound.name().to_ascii_lowercase();
        ipa.push_str(match phone.sound {
            AA if !before_r && spelt(&["o", "wa", "wha", "qua"]) => "ɒ",
            AA => "ɑː",
            AO if next != Some(R) && !spelt(&["a", "ough"]) => "ɒ",
            AO => "ɔː",
            AE => "a",
            AH if is_weak && at == 0 => "ɐ",
            AH if is_weak => "ə",
            AH => "ʌ",
            AW => "aʊ",
            AY => "aɪ",
            EH if before_r => "eə",
            EH => "ɛ",
            ER if is_weak => "ə",
            ER => "ɜː",
            EY => "eɪ",
            IH | IY if before_r => "iə",
            IH => "ɪ",
            IY if is_weak && phones.len() > 2 => "ɪ",
            IY => "iː",
            OW => "əʊ",
            OY => "ɔɪ",
            UH if before_r => "ʊə",
            UH => "ʊ",
            UW => "uː",
            // Without it, the American voices say "harness" as "highness".
            R if before_vowel || at > 0 && phones[at - 1].sound == AA => "ɹ",
            R if at > 0 && matches!(phones[at - 1].sound, AY | AW) => "ə",
            R => "",
            CH => "tʃ",
            DH => "ð",
            G => "ɡ",
            HH => "h",
            JH => "dʒ",
            NG => "ŋ",
            SH => "ʃ",
            TH => "θ",
            Y => "j",
            ZH => "ʒ",
            B | D | F | K | L | M | N | P | S | T | V | W | Z => &letter,
        });
        if phone.sound == ER && before_vowel {
            ipa.push('ɹ');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_get_british_sounds_and_compounds_are_split() {
        assert_eq!(
            transcribe("stop the door, close a mousepad letter A."),
            "stˈɒp ðə dˈɔː, klˈəʊz ɐ mˈaʊs pˈad lˈɛtəɹ ˈeɪ."
        );
    }
}
