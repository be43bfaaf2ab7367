//! The rest of a sentence whose start was a whole command, and was carried out at the speaker's breath.

use sayso_dialogue::interpreting::EarlierCommand;
use sayso_dialogue::sentence::Sentence;
use sayso_pipeline::frames::Request;

use super::decider::{Decider, TemplateDecision};
use super::meaning::{First, MatchedChain};

impl Decider {
    /// Words in the same breath as `start` complete it or are dropped, unless they open a command of their own.
    pub fn decide_after(&self, start: Option<&EarlierCommand>, request: &Request) -> TemplateDecision {
        let mut alone = self.decide(request);
        let Some(start) = start.filter(|start| start.was_hurried || alone.meaning.is_err()) else {
            return alone;
        };
        let (lexicon, speech) = (&self.grammar.lexicon, &self.grammar.resolver.wording.speech);
        let heard = Sentence::new(&request.text, lexicon);
        if alone
            .meaning
            .as_ref()
            .is_ok_and(|plan| request.woke || self.stands_alone(&heard, plan))
        {
            return alone;
        }
        self.completed(start, request).unwrap_or_else(|| {
            if let Ok(plan) = &mut alone.meaning
                && let First::Command(reading) = &mut plan.first
                && !(heard.opens_with(&speech.and) || heard.opens_with(&speech.then))
            {
                reading.steps.clear();
                (plan.rest, plan.certainty) = (None, None);
            }
            alone
        })
    }

    fn stands_alone(&self, heard: &Sentence, plan: &MatchedChain) -> bool {
        let First::Command(reading) = &plan.first else {
            return true;
        };
        // A mark answers the command that put the marks up.
        if reading.steps.iter().all(|step| step.tool.only_while.is_some()) {
            return true;
        }
        let lexicon = &self.grammar.lexicon;
        let taken = Sentence::new(plan.certainty.as_ref().map_or(heard.text, |it| &it.wording), lexicon);
        let first = taken.words.get(taken.core().start).map_or("", |word| &word.text);
        // "Next tab" has no verb, and is no end of another command. One misheard word is no evidence of a verb.
        let opens_phrase =
            lexicon.verbs.0.contains(first) || (lexicon.starts_a_phrase(first) && reading.words_used > 1);
        let leads = reading.verb.is_some() || reading.kinds.iter().all(|kind| kind.is_free());
        opens_phrase && leads && (heard.words.len() > 1 || taken.text == heard.text)
    }

    /// The whole sentence, without the steps that were done.
    fn completed(&self, start: &EarlierCommand, request: &Request) -> Option<TemplateDecision> {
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
            return None;
        };
        match (&start.steps[..], &reading.steps[..]) {
            (done, meant) if meant.starts_with(done) => drop(reading.steps.drain(..done.len())),
            // "Scroll down ... a little" has had its scroll.
            ([done], [meant]) if done.tool.eager && done.tool.name == meant.tool.name => reading.steps.clear(),
            ([done], _) if done.tool.eager => {}
            _ => return None,
        }
        Some(whole)
    }
}
