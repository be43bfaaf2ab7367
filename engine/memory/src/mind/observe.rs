//! Turns an outcome into an observation, and decides which of its text is kept. No model is involved.

use jiff::Timestamp;
use sayso_language::mask::{MASK, announces_secret};
use sayso_language::words::{plain, split, starts_with};
use sayso_tools::call::{Outcome, Status};
use serde_json::{Value, json};

use super::style::WritingStyle;
use super::{Decided, MemoryService};
use crate::record::{Observation, SentReply};
use crate::text::{Contact, keepable};

/// What is known of an outcome from outside itself.
#[derive(Clone, Debug, Default)]
pub struct TurnContext {
    /// What the person said, if that was a request and this call took no free text from it.
    pub request: Option<String>,
    pub asked_at: Option<Timestamp>,
    /// It was the person who said no, and not a rule or a silence.
    pub is_declined: bool,
}

impl MemoryService {
    /// Returns at once.
    pub fn observe(&self, outcome: &Outcome, occasion: &TurnContext) {
        let is_verified = match outcome.status {
            Status::Done | Status::Failed | Status::Unknown => true,
            Status::Interrupted => outcome.facts.contains_key("app"),
            _ => false,
        };
        let is_ruled_on = outcome.approved || outcome.status == Status::Denied;
        if (is_verified || is_ruled_on) && !self.rules().asides.contains(&outcome.call.tool) {
            self.remember(self.observation(outcome, occasion));
        }
    }

    fn observation(&self, outcome: &Outcome, occasion: &TurnContext) -> Observation {
        // A call that was denied has no facts.
        let fact = |name: &str| outcome.facts.get(name).or(outcome.call.args.get(name));
        let text = |name: &str| fact(name).and_then(Value::as_str);
        let kept = |name: &str| -> Vec<String> {
            let all = fact(name).map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
            all.into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .filter_map(keepable)
                .collect()
        };
        let is_secret = fact("secret") == Some(&json!(true)) || outcome.call.args.values().any(|arg| arg == MASK);
        let request = occasion
            .request
            .as_deref()
            .filter(|_| !is_secret)
            .and_then(|said| self.public_part(said));
        let clues: Vec<_> = [request.as_deref(), text("command"), text("control")]
            .into_iter()
            .flatten()
            .collect();
        let topics = kept("topic")
            .into_iter()
            .chain(self.rules().topics_in(&clues.join(" ")).cloned())
            .collect();

        let (people, reply) = (kept("person"), text("reply").map(str::trim).filter(|_| !is_secret));
        let is_carried_out = |decided: &Decided| {
            let is_for_them = people
                .iter()
                .any(|person| Contact::parse(person).may_be(&decided.person));
            let is_the_draft = reply.is_some() && decided.draft.as_ref().map(|draft| &*draft.0) == reply;
            let is_of_this_request = occasion.asked_at.is_some_and(|asked_at| asked_at <= decided.at);
            is_the_draft || (is_for_them && is_of_this_request)
        };
        let decided = self.decided.lock().clone().filter(is_carried_out);
        let draft = decided.as_ref().and_then(|decided| decided.draft.as_ref());
        let dictated = draft.filter(|draft| Some(&*draft.0) == reply).map(|draft| &*draft.1);
        Observation {
            tool: outcome.call.tool.clone(),
            outcome: json!(outcome.status).as_str().unwrap_or_default().to_owned(),
            approved: (outcome.approved || occasion.is_declined).then_some(outcome.approved),
            // Among the arguments, an app is only what was said.
            app: outcome.facts.get("app").and_then(Value::as_str).and_then(keepable),
            workflow: kept("workflow").pop(),
            reply: reply.map(|reply| self.reply(reply, dictated.unwrap_or(reply), outcome.status, occasion)),
            asked_at: occasion.asked_at,
            followed: decided.map(|decided| decided.node),
            topics,
            people,
            request,
        }
    }

    /// A request up to where text to be typed may begin: not every field that takes a secret says so.
    fn public_part(&self, said: &str) -> Option<String> {
        let (words, cues) = (split(said), self.rules().private_after.iter().map(|cue| plain(cue)));
        let after = |cue: Vec<String>| Some((0..words.len()).find(|at| starts_with(&words[*at..], &cue))? + cue.len());
        let public = match cues.filter(|cue| !cue.is_empty()).filter_map(after).min() {
            Some(count) if count < words.len() => format!("{} …", &said[..words[count - 1].span.end]),
            _ => said.to_owned(),
        };
        keepable(&public).filter(|public| !announces_secret(public))
    }

    /// What Sayso itself added is no evidence for a habit, or every guess would prove itself. A no counts against it.
    fn reply(&self, reply: &str, dictated: &str, status: Status, occasion: &TurnContext) -> SentReply {
        let (whole, own) = (
            WritingStyle::of(reply, self.rules()),
            WritingStyle::of(dictated, self.rules()),
        );
        let is_sent = matches!(status, Status::Done | Status::Unknown);
        let shown =
            |whole: String, own: String| if whole == own { is_sent } else { occasion.is_declined }.then_some(own);
        SentReply {
            text: keepable(reply).filter(|_| is_sent),
            words: dictated.split_whitespace().count(),
            greeting: shown(whole.greeting, own.greeting),
            sign_off: shown(whole.sign_off, own.sign_off),
        }
    }
}
