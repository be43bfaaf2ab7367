//! What the pronouncing dictionary tells of a word. It also holds many foreign names, but not their English forms.

use sayso_language::sounds;

/// A word or a name. The dictionary would also take "envoyer" for a form of "envoy".
pub(super) fn is_known(word: &str) -> bool {
    word.len() > 2
        && if word.ends_with("er") {
            is_entry(word)
        } else {
            sounds::is_known(word)
        }
}

/// A word that takes English endings, or has one.
pub(super) fn is_word(word: &str) -> bool {
    let inflects = |word: &str| {
        let plural = word
            .strip_suffix('y')
            .map_or_else(|| format!("{word}s"), |stem| format!("{stem}ies"));
        is_entry(word) && (is_entry(&plural) || is_entry(&format!("{word}ly")) || is_verb(word))
    };
    word.len() > 2 && (inflects(word) || singulars(word).any(|singular| inflects(&singular)))
}

pub(super) fn is_verb(word: &str) -> bool {
    let doubled = word.chars().last().map(|last| format!("{word}{last}"));
    let stems = [
        Some(word.to_owned()),
        word.strip_suffix('e').map(str::to_owned),
        doubled,
    ];
    word.len() > 2 && stems.iter().flatten().any(|stem| is_entry(&format!("{stem}ing")))
}

/// What the word may be the plural of.
pub(super) fn singulars(word: &str) -> impl Iterator<Item = String> {
    let endings = [("s", ""), ("xes", "x"), ("hes", "h"), ("sses", "ss"), ("ies", "y")];
    let stems = endings
        .into_iter()
        .filter_map(|(plural, singular)| Some(word.strip_suffix(plural)?.to_owned() + singular));
    stems.filter(|stem| stem.len() > 2)
}

/// The dictionary also knows any entry with one common ending, so only an entry is still known with "-ly" added.
fn is_entry(word: &str) -> bool {
    sounds::is_known(&format!("{word}ly"))
}
