//! What a reply to the gate's question means, from its text alone. The words are in `tools/rules/consent.yaml`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use sayso_pipeline::Services;
use sayso_pipeline::data::{Library, Problems};
use sayso_pipeline::frames::Heard;
use sayso_risk::words::words;
use schemars::JsonSchema;
use serde::Deserialize;

const FILE: &str = "tools/rules/consent.yaml";
/// A reply that a request follows is short.
const MOST_SPLITS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// Explicit, with nothing else in it. The only kind that can approve.
    Consent,
    /// Agreement of some sort.
    Vague,
    Refusal,
    Doubt,
    /// Small talk, or a new request.
    NotAReply,
}

/// The words by which a reply is judged. Where phrases overlap, the longest counts.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConsentFile {
    /// Approves, if everything else in the reply is `courtesy`, `assent` or `restating`.
    consent: Vec<String>,
    /// Means nothing by itself.
    courtesy: Vec<String>,
    /// Vague alone, and harmless beside consent.
    assent: Vec<String>,
    /// The action said over again, as in "yes, send it".
    restating: Vec<String>,
    /// Agreement or praise, which makes the whole reply vague.
    vague: Vec<String>,
    refusal: Vec<String>,
    /// Turns agreement into refusal, and `knowing` into doubt.
    negation: Vec<String>,
    knowing: Vec<String>,
    doubt: Vec<String>,
    /// Other words that a reply may start with. Anything that starts otherwise is not a reply.
    openers: Vec<String>,
    /// Refusals that a new request may follow with no pause, as in "no click save".
    #[serde(default)]
    interjections: Vec<String>,
    /// Replies with what they must come out as, checked when the file loads.
    #[serde(default)]
    examples: BTreeMap<String, Reply>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ReplyPart {
    Consent,
    Courtesy,
    Assent,
    Restating,
    Vague,
    Refusal,
    Negation,
    Knowing,
    Doubt,
    Opener,
    Unknown,
}

#[derive(Debug)]
pub struct Consent {
    phrases: HashMap<Vec<String>, ReplyPart>,
    longest: usize,
    interjections: Vec<String>,
}

impl Consent {
    /// The run's one classifier.
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| Self::load(&services.library).map(Arc::new))
    }

    pub fn load(library: &Library) -> Result<Self, Problems> {
        let root = library.yaml(FILE)?;
        let file: ConsentFile = root.read()?;
        let lists = [
            ("consent", file.consent, ReplyPart::Consent),
            ("courtesy", file.courtesy, ReplyPart::Courtesy),
            ("assent", file.assent, ReplyPart::Assent),
            ("restating", file.restating, ReplyPart::Restating),
            ("vague", file.vague, ReplyPart::Vague),
            ("refusal", file.refusal, ReplyPart::Refusal),
            ("negation", file.negation, ReplyPart::Negation),
            ("knowing", file.knowing, ReplyPart::Knowing),
            ("doubt", file.doubt, ReplyPart::Doubt),
            ("openers", file.openers, ReplyPart::Opener),
        ];
        let (mut phrases, mut problems) = (HashMap::new(), Problems::default());
        for (key, list, part) in lists {
            for (index, phrase) in list.iter().enumerate() {
                if phrases
                    .insert(words(phrase), part)
                    .is_some_and(|earlier| earlier != part)
                {
                    let place = root.place_of(&[key, &index.to_string()]);
                    problems.push(
                        place
                            .problem(format!("`{phrase}` is in two lists"))
                            .help("keep it in one"),
                    );
                }
            }
        }
        let longest = phrases.keys().map(Vec::len).max().unwrap_or_default();
        let consent = Self {
            longest,
            phrases,
            interjections: words(&file.interjections.join(" ")),
        };
        for (text, expected) in file.examples {
            let found = consent.classify(&text);
            if found != expected {
                let problem = format!("`{text}` comes out as {found:?}, not {expected:?}");
                problems.push(
                    root.place_of(&["examples", &text])
                        .problem(problem)
                        .help("change it, or the lists"),
                );
            }
        }
        problems.or(consent)
    }

    /// A taught sound approves only as "yes", and only if the recogniser did not hear a no or a doubt in it.
    pub fn classify_heard(&self, heard: &Heard) -> Reply {
        let is_against = |transcript| matches!(self.classify(transcript), Reply::Refusal | Reply::Doubt);
        match (self.classify(&heard.text), &heard.taught_over) {
            (Reply::Consent, Some(transcript)) if heard.text != "yes" || is_against(transcript) => Reply::Vague,
            (reply, _) => reply,
        }
    }

    /// `text` is without the wake phrase.
    pub fn classify(&self, text: &str) -> Reply {
        let parts = self.parts(text);
        let Some(first) = parts.first().filter(|first| **first != ReplyPart::Unknown) else {
            return Reply::NotAReply;
        };
        let has = |part| parts.contains(&part);
        let agrees = has(ReplyPart::Consent) || has(ReplyPart::Assent) || has(ReplyPart::Vague);
        // In the middle of other talk, as in "I have no time today", a no is not an answer.
        let is_about_the_question = agrees || !has(ReplyPart::Unknown);
        if *first == ReplyPart::Refusal {
            Reply::Refusal
        } else if has(ReplyPart::Doubt) || (has(ReplyPart::Negation) && has(ReplyPart::Knowing)) {
            Reply::Doubt
        } else if *first == ReplyPart::Negation
            || parts.last() == Some(&ReplyPart::Refusal)
            || (is_about_the_question && (has(ReplyPart::Refusal) || has(ReplyPart::Negation)))
        {
            Reply::Refusal
        } else if has(ReplyPart::Consent)
            && parts
                .iter()
                .all(|it| matches!(it, ReplyPart::Consent | ReplyPart::Assent | ReplyPart::Restating))
        {
            Reply::Consent
        } else if agrees || parts == [ReplyPart::Restating] || parts == [ReplyPart::Knowing] {
            Reply::Vague
        } else {
            Reply::NotAReply
        }
    }

    /// The new request that follows a refusal or a doubt, as in "no, click save". Only a pause or an interjection parts
    /// the two, so that "cancel the order" and "don't send it" are never read as their opposites.
    pub fn request_after<'text>(&self, text: &'text str) -> Option<&'text str> {
        let splits = text.match_indices([' ', ',', '.', ';', '!', '?']).take(MOST_SPLITS);
        splits
            .map(|(at, mark)| (&text[..at], mark, text[at + 1..].trim()))
            .find_map(|(reply, mark, rest)| {
                let is_parted = mark != " " || words(reply).iter().all(|word| self.interjections.contains(word));
                let is_request =
                    self.classify(rest) == Reply::NotAReply && self.parts(rest).contains(&ReplyPart::Unknown);
                (is_parted && is_request && matches!(self.classify(reply), Reply::Refusal | Reply::Doubt))
                    .then_some(rest)
            })
    }

    /// Courtesies are left out.
    fn parts(&self, text: &str) -> Vec<ReplyPart> {
        let words = words(text);
        let mut rest = words.as_slice();
        let parts = std::iter::from_fn(|| {
            let known = |length| Some((length, *self.phrases.get(rest.get(..length)?)?));
            let (length, part) = (1..=self.longest)
                .rev()
                .find_map(known)
                .unwrap_or((1, ReplyPart::Unknown));
            rest = rest.get(length..)?;
            Some(part)
        });
        parts.filter(|part| *part != ReplyPart::Courtesy).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shipped() -> Consent {
        Consent::load(&Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))).unwrap()
    }

    #[test]
    fn a_taught_sound_approves_only_as_yes_and_never_over_a_no() {
        let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
        let consent = Consent::load(&library).unwrap();
        let reply = |(text, transcript): (&str, &str)| {
            consent.classify_heard(&Heard {
                text: text.into(),
                taught_over: Some(transcript.into()),
                ..Heard::default()
            })
        };
        assert_eq!(
            [
                ("yes", "Yeah."),
                ("yes", "Nope."),
                ("yes", "Wait."),
                ("confirm", "Yes.")
            ]
            .map(reply),
            [Reply::Consent, Reply::Vague, Reply::Vague, Reply::Vague]
        );
    }

    #[test]
    fn consent_with_anything_unknown_beside_it_does_not_approve() {
        let consent = shipped();
        for text in [
            "",
            "...",
            "yes нет",
            "yes 2",
            "yesterday",
            "yes if it is the old one",
            "he said yes",
            "eyes",
        ] {
            assert_ne!(consent.classify(text), Reply::Consent, "{text}");
        }
    }

    #[test]
    fn a_request_is_found_only_after_a_whole_refusal_or_doubt() {
        let consent = shipped();
        for reply in [
            "No,",
            "no",
            "no no",
            "No, no.",
            "Cancel that,",
            "Don't send it;",
            "Wait!",
        ] {
            assert_eq!(
                consent.request_after(&format!("{reply} click save")),
                Some("click save"),
                "{reply}"
            );
        }
        let wholes = [
            "no",
            "No, thanks.",
            "no way",
            "No, don't send the mail",
            "cancel the order",
            "never press send",
        ];
        for text in wholes
            .into_iter()
            .chain(["yes, click save", "type no, click save", "no, that is wrong"])
        {
            assert_eq!(consent.request_after(text), None, "{text}");
        }
    }

    #[test]
    #[ignore = "needs SAYSO_CORPUS"]
    fn no_other_row_of_the_phrase_corpus_approves_and_every_yes_row_is_taken_as_agreement() {
        let corpus = sayso_pipeline::corpus();
        let (consent, mut tally, mut wrong) = (shipped(), BTreeMap::new(), Vec::new());
        for file in ["clinc", "hwu64", "slurp", "desktop_tasks"] {
            let rows = std::fs::read_to_string(format!("{}/phrases/{file}.tsv", corpus.display())).unwrap();
            for row in rows.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
                let reply = consent.classify(row[0]);
                let (group, is_right) = match row[1] {
                    "yes" => ("yes", matches!(reply, Reply::Consent | Reply::Vague)),
                    // Mostly praise, with a few plain yeses among it.
                    "affirm" => (
                        "affirm",
                        reply != Reply::Consent || row[0].contains("yes") || row[0].len() < 20,
                    ),
                    _ => ("other", reply != Reply::Consent),
                };
                *tally.entry((group, reply)).or_insert(0) += 1;
                wrong.extend((!is_right).then(|| format!("{}: {reply:?}", row[0])));
            }
        }
        println!("{tally:?}");
        assert_eq!(wrong, [""; 0]);
    }
}
