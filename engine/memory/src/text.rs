//! Which text may be kept, how a person is written, and whether a text mentions a name.

use sayso_language::mask::{MASK, secrets_in};
use sayso_language::words::plain;

/// Of any one text, in characters.
const KEPT_LENGTH: usize = 500;

/// `None` for a text that is blank or holds a secret, hidden or not.
pub fn keepable(text: &str) -> Option<String> {
    let text = text.trim();
    let is_safe = !text.is_empty() && !text.contains(MASK) && secrets_in(text).is_empty();
    is_safe.then(|| text.chars().take(KEPT_LENGTH).collect())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contact {
    /// The address, if no name was given.
    pub name: String,
    pub address: Option<String>,
}

impl Contact {
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let (name, address) = match text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) {
            Some((name, address)) => (name, Some(address)),
            None if text.contains('@') && !text.contains(' ') => ("", Some(text)),
            None => (text, None),
        };
        let address = address.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
        let name = name
            .trim()
            .trim_matches('"')
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        Self {
            name: address.clone().filter(|_| name.is_empty()).unwrap_or(name),
            address,
        }
    }

    pub fn may_be(&self, other: &Self) -> bool {
        match (&self.address, &other.address) {
            (Some(own), Some(other)) => own == other,
            _ => self.name.to_lowercase() == other.name.to_lowercase(),
        }
    }

    /// What to greet them by: "Ann" for "Ann Lee" and for "Lee, Ann". `None` where that would be a wild guess.
    pub fn first_name(&self) -> Option<&str> {
        let given = self.name.rsplit(',').next()?.split_whitespace().next()?;
        Some(given).filter(|given| !given.contains(['@', '.']))
    }
}

/// Words to look for, whatever their case and accents.
#[derive(Clone, Debug)]
pub struct KeyPhrase(String);

impl KeyPhrase {
    /// `None` if it has no letter or digit, since that would be found everywhere.
    pub fn new(text: &str) -> Option<Self> {
        Some(Self(spaced(text))).filter(|phrase| !phrase.0.trim().is_empty())
    }

    pub fn is_in(&self, text: &str) -> bool {
        // Scripts from Thai on may be written with no spaces between words.
        let is_unspaced = self.0.chars().any(|letter| letter >= '\u{e00}');
        spaced(text).contains(if is_unspaced { self.0.trim() } else { &self.0 })
    }

    pub fn is(&self, text: &str) -> bool {
        self.0 == spaced(text)
    }
}

fn spaced(text: &str) -> String {
    let words = plain(text);
    let parts = words
        .iter()
        .flat_map(|word| word.split(|it: char| !it.is_alphanumeric()))
        .filter(|it| !it.is_empty());
    parts.fold(" ".to_owned(), |joined, part| joined + part + " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_as_whole_words_in_any_spelling() {
        let zoe = KeyPhrase::new("zoe").unwrap();
        for text in ["Zoë", "ask ZOE's team", "<zoe@example.com>", "notes/zoe_2027.txt"] {
            assert!(zoe.is_in(text), "{text}");
        }
        assert!(!zoe.is_in("a zoetrope"));
        assert!(KeyPhrase::new("山田").unwrap().is_in("山田さんへ"));
        assert!(KeyPhrase::new(" ?! ").is_none());
    }

    #[test]
    fn a_contact_is_read_as_mail_apps_write_it() {
        let contact = Contact::parse(r#""Lee, Ann" <Ann@Example.com>"#);
        assert_eq!(
            (contact.first_name(), contact.address.as_deref()),
            (Some("Ann"), Some("ann@example.com"))
        );
        assert_eq!(Contact::parse("ann@example.com").first_name(), None);
    }
}
