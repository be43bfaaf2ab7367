//! Words a reply as the person would.

use sayso_tools::recall::{Draft, Writer};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::MemoryService;
use super::style::WritingStyle;
use crate::error::Result;
use crate::record::RecordedDecision;
use crate::rules::Stance;
use crate::schema::{iri, values};
use crate::text::{Contact, keepable};

/// How many characters a model may add to what was dictated. All of it has to be read back aloud.
const MODEL_ADDS_AT_MOST: usize = 1_000;

#[derive(Deserialize)]
struct Habit {
    r#trait: String,
    kind: String,
    value: String,
    name: String,
    confidence: f64,
    /// It holds for this recipient, and not for just anyone.
    personal: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenDraft {
    text: String,
    /// Each thing in the text that the person did not say.
    guesses: Vec<String>,
}

impl MemoryService {
    pub(super) fn draft_reply(&self, to: &str, topic: &str, words: &str) -> Draft {
        let (contact, own) = (Contact::parse(to), WritingStyle::of(words, self.rules()));
        let (habits, earlier) = self.way_of_writing(to).unwrap_or_else(|error| {
            log::warn!("the draft follows no habits: {error}");
            Default::default()
        });
        let stance = |habit: &Habit| self.autonomy.stance(habit.confidence, &contact);
        let (mut followed, mut remarks) = (Vec::new(), Vec::new());
        for (kind, said) in [("greeting", &own.greeting), ("sign_off", &own.sign_off)] {
            let surest = |personal| {
                habits
                    .iter()
                    .find(|habit| habit.kind == kind && habit.personal == personal)
            };
            let habit = surest(true)
                .filter(|habit| stance(habit) != Stance::Ask)
                .or(surest(false));
            let Some(habit) = habit.filter(|habit| said.is_empty() && !habit.value.is_empty()) else {
                continue;
            };
            match stance(habit) {
                Stance::Act => followed.push(habit),
                Stance::Offer => remarks.push(self.say("offer", json!({ "kind": kind, "value": habit.value }))),
                Stance::Ask => remarks.push(self.say("ask", json!({ "kind": kind }))),
            }
        }
        let (mut text, mut guesses) = (self.dress(words, &contact, &followed), followed.len());

        if let Some(writer) = self.writer().filter(|_| keepable(words).is_some()) {
            let is_for_model =
                |it: &&Habit| !["greeting", "sign_off"].contains(&&*it.kind) && stance(it) == Stance::Act;
            let shown: Vec<_> = followed
                .iter()
                .copied()
                .chain(habits.iter().filter(is_for_model))
                .collect();
            let material = json!({
                "to": contact.name,
                "subject": keepable(topic),
                "dictated": words,
                "habits": shown.iter().map(|habit| &habit.name).collect::<Vec<_>>(),
                "earlier_replies": earlier,
            });
            match self.reword(&*writer, &material, words) {
                Ok(written) => {
                    guesses = written.guesses.len().max(usize::from(written.text != words));
                    (text, followed) = (written.text, shown);
                }
                Err(why) => remarks.push(self.say("model_failed", json!({ "why": why }))),
            }
        }

        let because = followed.iter().map(|habit| habit.r#trait.clone()).collect();
        let decision = RecordedDecision {
            kind: "draft".to_owned(),
            person: to.to_owned(),
            because,
            guesses,
        };
        Draft {
            decision: self.decide(decision, Some((text.clone(), words.to_owned()))),
            text,
            guesses,
            remarks,
        }
    }

    /// The habits that bear on a reply to this person, and the latest replies to them.
    fn way_of_writing(&self, to: &str) -> Result<(Vec<Habit>, Vec<Value>)> {
        let node = self.up_to_date().identify(&[to.to_owned()])?.pop().flatten();
        let recipient = values([("recipient", iri(node.as_deref().unwrap_or("urn:sayso:nobody")))]);
        let earlier = self
            .memory
            .traverse("phrasing", &recipient)?
            .into_iter()
            .filter_map(|mut row| row.remove("reply"));
        Ok((self.rows("style", &recipient)?, earlier.collect()))
    }

    fn dress(&self, words: &str, contact: &Contact, habits: &[&Habit]) -> String {
        let value = |kind: &str| habits.iter().find(|habit| habit.kind == kind).map(|habit| &habit.value);
        let parts = json!({
            "greeting": value("greeting"),
            "name": contact.first_name(),
            "words": words,
            "needs_stop": words.ends_with(char::is_alphanumeric),
            "sign_off": value("sign_off"),
        });
        self.say("reply", parts)
    }

    fn reword(&self, writer: &dyn Writer, material: &Value, words: &str) -> Result<WrittenDraft, String> {
        let written: WrittenDraft = self.ask_model(writer, "draft", material)?;
        // A typed line break counts as Return.
        let text = written
            .text
            .replace(char::is_control, " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let fits = (1..=words.chars().count() + MODEL_ADDS_AT_MOST).contains(&text.chars().count());
        if fits {
            Ok(WrittenDraft { text, ..written })
        } else {
            Err(self.say("model_garbled", json!({})))
        }
    }
}
