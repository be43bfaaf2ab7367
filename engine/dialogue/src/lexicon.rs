//! What every part of the dialogue knows about words: `tools/rules/wording.yaml`, and what the tools' phrases start with.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use sayso_language::CommandVerbs;
use sayso_language::template::{self, Pattern};
use sayso_pipeline::Services;
use sayso_pipeline::data::Problems;
use sayso_tools::resolve::{Resolver, Wording};
use sayso_tools::tool::{Catalog, Phrase};

pub struct Lexicon {
    pub resolver: Arc<Resolver>,
    pub wake_phrase: String,
    /// The first words that tell of a command by themselves.
    pub verbs: CommandVerbs,
    first_words: HashSet<String>,
}

impl Lexicon {
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            let (resolver, catalog) = (Resolver::shared(services)?, Catalog::shared(services)?);
            let wording = &resolver.wording;
            let (mut first_words, mut verbs) = (HashSet::new(), BTreeSet::new());
            for tool in catalog.tools() {
                // The grammar reports a phrase that does not parse.
                for pattern in tool.phrases.iter().filter_map(|phrase| pattern_of(phrase, wording)) {
                    first_words.extend(words_of(pattern.first_leaves()));
                    verbs.extend(
                        tool.only_while
                            .is_none()
                            .then(|| leading_verbs(&pattern))
                            .into_iter()
                            .flatten(),
                    );
                }
            }
            verbs.retain(|word| !is_function_word(word, wording));
            let (wake_phrase, verbs) = (services.session.wake_phrase.clone(), CommandVerbs(Arc::new(verbs)));
            Ok(Arc::new(Self {
                resolver,
                wake_phrase,
                verbs,
                first_words,
            }))
        })
    }

    pub fn starts_a_phrase(&self, word: &str) -> bool {
        self.first_words.contains(word)
    }
}

fn pattern_of(phrase: &Phrase, wording: &Wording) -> Option<Pattern> {
    let list = |name: &str| {
        let entries = wording
            .lists
            .get(name)?
            .iter()
            .filter_map(|entry| template::parse(entry).ok());
        Some(Pattern::Either(entries.collect()))
    };
    let (Phrase::Plain(source) | Phrase::Preset { say: source, .. }) = phrase;
    template::parse(source).ok()?.expand(&list).ok()
}

fn words_of(leaves: Vec<&Pattern>) -> Vec<String> {
    leaves
        .into_iter()
        .filter_map(|leaf| {
            if let Pattern::Word(word) = leaf {
                Some(word.clone())
            } else {
                None
            }
        })
        .collect()
}

/// Where a verb may be left out, as in "[go to] next tab", the word that then comes first is none.
fn leading_verbs(pattern: &Pattern) -> Vec<String> {
    match pattern {
        Pattern::Word(word) => vec![word.clone()],
        Pattern::Sequence(parts) => parts.first().map(leading_verbs).unwrap_or_default(),
        Pattern::Either(parts) => parts.iter().flat_map(leading_verbs).collect(),
        Pattern::Slot(_) | Pattern::List(_) => Vec::new(),
    }
}

fn is_function_word(word: &str, wording: &Wording) -> bool {
    let (names, speech) = (&wording.names, &wording.speech);
    [&names.small, &speech.openings, &speech.negations, &speech.not_verbs]
        .iter()
        .any(|set| set.has(word))
}
