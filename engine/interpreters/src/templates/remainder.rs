//! The rest of a sentence whose start was a whole command, and was carried out at the speaker's breath.

use sayso_dialogue::interpreting::EarlierCommand;
use sayso_pipeline::frames::Request;

use super::decider::{Decider, TemplateDecision};
use super::meaning::{First, MatchedChain};

impl Decider {
    /// Reads `request` by itself, or failing that as the end of `start`. Steps that were done are not done again.
    pub fn decide_after(&self, start: Option<&EarlierCommand>, request: &Request) -> TemplateDecision {
        let alone = self.decide(request);
        let Some(start) = start.filter(|_| alone.meaning.is_err()) else {
            return alone;
        };
        let text = format!("{} {}", start.text.trim_end_matches(['.', ',', '?', '!']), request.text);
        let mut whole = self.decide(&Request {
            text,
            acoustics: None,
            ..request.clone()
        });
        let Ok(MatchedChain {
            first: First::Command(reading),
            rest: None,
            has_free_text: false,
            ..
        }) = &mut whole.meaning
        else {
            return alone;
        };
        match (&start.steps[..], &reading.steps[..]) {
            (done, meant) if done == meant => reading.steps.clear(),
            // "Scroll down ... a little" has had its scroll.
            ([done], [meant]) if done.tool.eager && done.tool.name == meant.tool.name => reading.steps.clear(),
            ([done], _) if done.tool.eager => {}
            _ => return alone,
        }
        whole
    }
}
