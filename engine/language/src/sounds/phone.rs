//! The 39 sounds of ARPAbet.

use std::fmt;

macro_rules! sounds {
    ($($name:ident)*) => {
        /// Vowels come first.
        #[allow(clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Sound { $($name),* }

        impl Sound {
            pub const ALL: [Self; 39] = [$(Self::$name),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),* }
            }
        }
    };
}

sounds!(AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH);

impl Sound {
    pub fn is_vowel(self) -> bool {
        self <= Self::UW
    }

    pub(super) fn is_voiceless(self) -> bool {
        use Sound::*;
        matches!(self, CH | F | HH | K | P | S | SH | T | TH)
    }
}

/// Printed as CMUdict writes it: `OW1`, `P`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phone {
    pub sound: Sound,
    /// 1 is primary and 2 secondary; 0 is none, as for every consonant.
    pub stress: u8,
}

impl Phone {
    pub(super) const fn plain(sound: Sound) -> Self {
        Self { sound, stress: 0 }
    }

    /// Reads this module's own tables.
    pub(super) fn parse_all(arpabet: &str) -> impl Iterator<Item = Self> {
        arpabet.split_whitespace().map(|written| {
            let name = written.trim_end_matches(['0', '1', '2']);
            let sound = Sound::ALL
                .into_iter()
                .find(|sound| sound.name() == name)
                .expect("the tables hold ARPAbet");
            Self {
                sound,
                stress: written[name.len()..].parse().unwrap_or(0),
            }
        })
    }
}

impl fmt::Display for Phone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.sound.name())?;
        if self.sound.is_vowel() {
            write!(out, "{}", self.stress)
        } else {
            Ok(())
        }
    }
}
