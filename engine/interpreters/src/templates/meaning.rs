//! What a whole request asks for: one command or a chain, perhaps corrected, repeated or misheard.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use sayso_dialogue::interpreting::repeat;
use sayso_dialogue::sentence::Sentence;
use sayso_language::names::cost;
use sayso_tools::action::Refusal;
use sayso_tools::tool::ParameterKind;
use serde_json::json;

use super::decoding::Certainty;
use super::phonetic_correction::PhoneticCorrector;
use super::reading::{CommandMatch, Readings, Verb};
use super::slots::{SlotView, When};

const MOST_TIMES: usize = 50;
/// Anything longer is dictation, and is not searched for a second command.
const LONGEST_CHAIN: usize = 150;
/// In a request that is longer than that.
const MOST_COMMANDS: usize = 50;
/// The most words in a false start, or in a command that the next follows with no "and".
const SHORT: usize = 6;

/// The part of a chain that waits for the screen to change.
#[derive(Clone, Debug)]
pub struct Rest {
    pub text: String,
    pub verb: Option<Verb>,
}

#[derive(Clone, Debug)]
pub struct MatchedChain {
    /// What to do now.
    pub first: First,
    pub rest: Option<Rest>,
    /// More words could change it.
    pub may_grow: bool,
    pub has_free_text: bool,
    /// `None` for words that came with no sound.
    pub certainty: Option<Certainty>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every one is a command")]
pub enum First {
    Command(CommandMatch),
    /// The last command, this many times.
    Again(usize),
}

/// Why a request leads to nothing.
#[derive(Clone, Debug)]
pub struct MatchFailure {
    pub why: Refusal,
    /// It may yet become a command.
    pub is_begun: bool,
    /// The command that it would be, if what it names were there.
    pub missed: Option<CommandMatch>,
}

impl MatchFailure {
    pub fn new(prompt: &str) -> Self {
        Self {
            why: Refusal::new(format!("phrases.{prompt}"), json!({})),
            is_begun: false,
            missed: None,
        }
    }

    /// No command that sounds like the words may be taken for them.
    pub fn forbids_correction(&self) -> bool {
        matches!(&*self.why.prompt, "phrases.negated" | "phrases.unexplained")
    }
}

pub type Meaning = Result<MatchedChain, Box<MatchFailure>>;

impl From<CommandMatch> for MatchedChain {
    fn from(reading: CommandMatch) -> Self {
        Self {
            may_grow: reading.may_grow,
            has_free_text: reading.has_free_text(),
            rest: None,
            certainty: None,
            first: First::Command(reading),
        }
    }
}

/// Where one command may end and the next begin.
struct Joint {
    words: Range<usize>,
    is_then: bool,
    is_marked: bool,
}

type MatchKey = (String, Option<Verb>, When);

pub struct Matcher<'a> {
    pub view: &'a SlotView<'a>,
    pub corrector: PhoneticCorrector<'a>,
    /// The end of a long chain is reached along many paths.
    known: RefCell<HashMap<MatchKey, Meaning>>,
    /// How many commands of a chain have been gone into.
    links: Cell<usize>,
    /// What a rewording gives is not reworded again, so two of them cannot go round in a circle.
    is_rewording: Cell<bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(view: &'a SlotView<'a>) -> Self {
        Self {
            view,
            corrector: PhoneticCorrector::new(view),
            known: RefCell::default(),
            links: Cell::new(0),
            is_rewording: Cell::new(false),
        }
    }

    pub fn interpret(&self, text: &str, verb: Option<&Verb>, when: When) -> Meaning {
        let sentence = Sentence::new(text, &self.view.grammar.lexicon);
        let correct_chain = |plan: MatchedChain| {
            self.may_be_one_command(&sentence, &plan, when)
                .then(|| self.corrector.correct(&sentence, when))
                .flatten()
                .map_or(plan, MatchedChain::from)
        };
        self.as_heard(text, verb, when).map(correct_chain).or_else(|doubt| {
            if doubt.forbids_correction() {
                return Err(doubt);
            }
            let corrected = self.corrector.correct(&sentence, when).map(MatchedChain::from);
            let is_too_long = || self.links.get() > MOST_COMMANDS;
            let chained = || {
                self.links.update(|links| links + 1);
                (!is_too_long()).then(|| self.chain(&sentence, verb, when, true))?
            };
            let why = Refusal::new("phrases.too_many_commands", json!({ "limit": MOST_COMMANDS }));
            corrected.or_else(chained).ok_or_else(|| {
                if is_too_long() {
                    Box::new(MatchFailure { why, ..*doubt })
                } else {
                    doubt
                }
            })
        })
    }

    /// Whether a chain may be one command misheard: "Press right, parentheses", or "tab escape" for "tap escape".
    pub fn may_be_one_command(&self, sentence: &Sentence, plan: &MatchedChain, when: When) -> bool {
        let Some(rest) = &plan.rest else { return false };
        let is_absent = || rest.verb.is_some() && self.as_heard(&rest.text, rest.verb.as_ref(), when).is_err();
        let second = sentence.core().start + 1;
        let follows_lone_word = sentence.from(second) == rest.text && !sentence.has_break_before(second);
        (follows_lone_word && !self.view.typed) || is_absent()
    }

    /// Takes the words at face value.
    pub fn as_heard(&self, text: &str, verb: Option<&Verb>, when: When) -> Meaning {
        let key = (text.to_owned(), verb.cloned(), when);
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        let meaning = self.work_out(&Sentence::new(text, &self.view.grammar.lexicon), verb, when);
        self.known.borrow_mut().insert(key, meaning.clone());
        meaning
    }

    fn work_out(&self, sentence: &Sentence, verb: Option<&Verb>, when: When) -> Meaning {
        let whole = self.view.read_after(sentence, verb, when);
        let is_plain = |best: &&CommandMatch| !best.has_free_text() && best.cost < cost::PART;
        let plain = whole.best.as_ref().filter(is_plain);
        let counted = || self.again(sentence).or_else(|| self.repeated(sentence, verb, when));
        // "Seven three times" is a count, though a keypad has all three words.
        if let Some(meaning) = plain
            .is_none_or(|best| best.steps.len() > 1 || best.literals == 0)
            .then(counted)
            .flatten()
        {
            return meaning;
        }
        if let Some(best) = plain {
            return Ok(best.clone().into());
        }
        if sentence.words.len() <= LONGEST_CHAIN {
            if let Some(meaning) = whole
                .best
                .is_none()
                .then(|| self.corrected(sentence, verb, when))
                .flatten()
            {
                return meaning;
            }
            if let Some(plan) = self.chain(sentence, verb, when, false) {
                return Ok(plan);
            }
        }
        // Each false start goes one call deeper.
        let restarted = || (sentence.words.len() <= LONGEST_CHAIN).then(|| self.restarted(sentence, when))?;
        let plan = whole.best.clone().map(MatchedChain::from).or_else(restarted);
        if plan.is_none()
            && let Some(words) = self.unexplained(sentence)
        {
            let why = Refusal::new("phrases.unexplained", json!({ "words": words }));
            return Err(Box::new(MatchFailure {
                why,
                is_begun: false,
                missed: None,
            }));
        }
        plan.map_or_else(|| self.reworded(sentence, when), Ok)
            .map_err(|is_begun| {
                Box::new(self.doubt(
                    sentence,
                    Readings {
                        is_begun: whole.is_begun || is_begun,
                        ..whole
                    },
                ))
            })
    }

    /// The end of a name that is a place or a format, which the rewording that takes the name has no use for.
    fn unexplained<'s>(&self, sentence: &Sentence<'s>) -> Option<&'s str> {
        let wording = &self.view.resolver.wording;
        let rewordings = self
            .view
            .grammar
            .rewordings
            .iter()
            .filter(|_| sentence.words.len() <= LONGEST_CHAIN);
        let name = rewordings
            .flat_map(|rewording| rewording.apply(sentence).0)
            .find_map(|way| way.name)?;
        // In a rewording of a menu or a dialog, the name is looked for on the screen.
        if name.end < sentence.core().end {
            return None;
        }
        let is_format = match wording.names.articles.trim_start(&sentence.words[name.clone()]) {
            [only] => wording.file_endings.contains(&only.text),
            _ => false,
        };
        let starts_place = |at: &usize| {
            wording
                .speech
                .not_in_names
                .at_start(&sentence.words[*at..name.end])
                .is_some()
                && !sentence.is_quoted(*at)
        };
        let start = if is_format {
            name.start
        } else {
            (name.start + 1..name.end).find(starts_place)?
        };
        Some(sentence.written(start..name.end))
    }

    /// By the first rewording that leads to a command. Otherwise, whether the words are the start of one.
    fn reworded(&self, sentence: &Sentence, when: When) -> Result<MatchedChain, bool> {
        if sentence.words.len() > LONGEST_CHAIN || self.is_rewording.replace(true) {
            return Err(false);
        }
        let mut is_begun = false;
        let plan = self.view.grammar.rewordings.iter().find_map(|rewording| {
            let (ways, is_start) = rewording.apply(sentence);
            is_begun |= is_start;
            ways.into_iter().find_map(|way| {
                let plan = self
                    .work_out(&Sentence::new(&way.text, &self.view.grammar.lexicon), None, when)
                    .ok()?;
                Some(MatchedChain {
                    may_grow: way.is_open,
                    ..plan
                })
            })
        });
        self.is_rewording.set(false);
        plan.ok_or(is_begun)
    }

    fn doubt(&self, sentence: &Sentence, whole: Readings) -> MatchFailure {
        let speech = &self.view.resolver.wording.speech;
        let is_begun = whole.is_begun || sentence.core().is_empty();
        let is_negated = sentence.opens_with(&speech.negations)
            || speech
                .negations
                .occurs_in(&sentence.words[1.min(sentence.words.len())..]);
        let doubt = match whole.miss.as_ref().and_then(|reading| reading.miss.clone()) {
            Some(why) if !is_negated => MatchFailure {
                why,
                is_begun,
                missed: whole.miss,
            },
            _ if is_negated => MatchFailure::new("negated"),
            _ if sentence.opens_with(&speech.questions) && !is_begun => MatchFailure::new("question"),
            _ => MatchFailure::new(if is_begun { "unfinished" } else { "unknown" }),
        };
        MatchFailure { is_begun, ..doubt }
    }

    /// "Again", "do that three times".
    fn again(&self, sentence: &Sentence) -> Option<Meaning> {
        let speech = &self.view.resolver.wording.speech;
        let (count, end) = sentence
            .final_count()
            .map_or((None, sentence.words.len()), |(count, at)| (Some(count), at));
        let is_again = |start: &usize| {
            let said = speech.again_padding.trim_start(sentence.words.get(*start..end)?);
            let rest = speech.again.trim_start(said);
            let is_said = rest.len() < said.len() || count.is_some() || speech.again.is(&sentence.words[*start..end]);
            let rest = if speech.again.is(&sentence.words[*start..end]) {
                &[]
            } else {
                rest
            };
            (is_said && speech.closings.trim_start(rest).is_empty()).then_some(())
        };
        sentence.starts.iter().find_map(is_again)?;
        let plan = |count| MatchedChain {
            first: First::Again(count),
            rest: None,
            may_grow: false,
            has_free_text: false,
            certainty: None,
        };
        Some(within_limit(count.unwrap_or(1)).map(plan))
    }

    /// "Press tab three times".
    fn repeated(&self, sentence: &Sentence, verb: Option<&Verb>, when: When) -> Option<Meaning> {
        let (count, at) = sentence.final_count()?;
        let head = Sentence::new(sentence.before(at), &self.view.grammar.lexicon);
        let once = self
            .view
            .read_after(&head, verb, when)
            .best
            .filter(|it| it.steps.len() == 1 && !it.has_free_text())?;
        let plan = |count| {
            CommandMatch {
                steps: repeat(&once.steps, count),
                may_grow: false,
                ..once.clone()
            }
            .into()
        };
        Some(within_limit(count).map(plan))
    }

    /// "Click seven, no, eight". Once something is taken back it is never done, whatever follows.
    fn corrected(&self, sentence: &Sentence, verb: Option<&Verb>, when: When) -> Option<Meaning> {
        let corrections = &self.view.resolver.wording.speech.corrections;
        (0..sentence.words.len()).find_map(|at| {
            let after = sentence.words.len() - corrections.trim_start(&sentence.words[at..]).len();
            if after == at || after == sentence.words.len() {
                return None;
            }
            if at == 0 {
                return sentence
                    .has_break_before(after)
                    .then(|| self.as_heard(sentence.from(after), verb, when));
            }
            let head = self.view.read_after(
                &Sentence::new(sentence.before(at), &self.view.grammar.lexicon),
                verb,
                when,
            );
            let taken_back = head.best.or(head.miss);
            (taken_back.is_some() || head.is_begun)
                .then(|| self.as_heard(sentence.from(after), taken_back.and_then(|it| it.verb).as_ref(), when))
        })
    }

    /// "Open the, open the calculator".
    fn restarted(&self, sentence: &Sentence, when: When) -> Option<MatchedChain> {
        let (start, hesitations) = (sentence.core().start, &self.view.resolver.wording.speech.hesitations);
        (start + 1..sentence.words.len().min(start + SHORT)).find_map(|at| {
            let head = &sentence.words[start..at];
            let is_repeated = sentence.words[at].text.starts_with(&head[0].text)
                && sentence.words.len() - at >= head.len()
                && (head.len() == 1 || sentence.words[at].text == head[0].text);
            let is_broken_off = || {
                (sentence.has_break_before(at) || hesitations.at_end(head).is_some()) && {
                    let head = self
                        .view
                        .read(&Sentence::new(sentence.before(at), &self.view.grammar.lexicon), when);
                    head.is_begun && head.best.is_none()
                }
            };
            let is_negated = self.view.resolver.wording.speech.negations.occurs_in(head);
            let has_verb = |plan: &MatchedChain| matches!(&plan.first, First::Command(reading) if reading.literals > 0);
            (!is_negated && (is_repeated || is_broken_off()))
                .then(|| self.as_heard(sentence.from(at), None, when).ok().filter(has_verb))?
        })
    }

    /// The first command of several. All of them must be commands, or none is begun.
    fn chain(&self, sentence: &Sentence, verb: Option<&Verb>, when: When, is_correcting: bool) -> Option<MatchedChain> {
        let is_question = sentence.opens_with(&self.view.resolver.wording.speech.questions);
        let may_part = |joint: &Joint| (!is_correcting || !joint.words.is_empty()) && (joint.is_marked || !is_question);
        let joints = self.joints(sentence).into_iter().filter(may_part);
        joints.take(if is_correcting { 1 } else { usize::MAX }).find_map(|joint| {
            let (head, rest) = (Sentence::new(sentence.before(joint.words.start), &self.view.grammar.lexicon), sentence.from(joint.words.end));
            let first = self.single(&head, verb, when).or_else(|| is_correcting.then(|| self.corrector.correct(&head, when).map(MatchedChain::from))?)?;
            let reading = if let First::Command(reading) = &first.first { Some(reading) } else { None };
            // "Add twelve and thirty" is a sum, not two runs of buttons.
            let is_sum = |it: &CommandMatch| it.literals == 0 && it.steps.len() > 1 && !joint.is_then;
            // "Click auto save" is one name, not the start of Auto Indent and then a second command.
            let splits_name = |it: &CommandMatch| !joint.is_marked && !it.has_free_text() && it.cost >= cost::PART;
            // In "close the browser tab", the last word says more about the name and is no second command.
            let ends_name = |it: &CommandMatch| {
                !joint.is_marked && !it.kinds.is_empty() && joint.words.end + 1 == sentence.core().end
            };
            if reading.is_some_and(|it| is_sum(it) || splits_name(it) || ends_name(it)) {
                return None;
            }
            let verb = reading.and_then(|it| it.verb.clone()).filter(|_| joint.is_marked);
            let later = match reading {
                Some(reading) if reading.ends_in_free_text() => self.after_text(&head, reading, &joint, rest, verb.as_ref(), when)?,
                _ if is_correcting => self.interpret(rest, verb.as_ref(), When::Later).ok()?,
                // A name by itself is only a command if it is there, so there is no need to wait for the screen.
                _ => self.as_heard(rest, verb.as_ref(), When::Later).or_else(|doubt| if joint.is_marked { self.as_heard(rest, None, when) } else { Err(doubt) }).ok()?,
            };
            let is_spelt_out = |plan: &MatchedChain| matches!(&plan.first, First::Command(it) if it.literals > 0 && it.cost < 1.0 || it.has_free_text());
            // With nothing to mark the joint, a name that is not there yet is trusted only after a step that may show it.
            let may_show_more = reading.is_some_and(|it| !it.kinds.is_empty());
            let is_there = || may_show_more || self.as_heard(rest, None, when).is_ok();
            (joint.is_marked || (is_spelt_out(&first) && is_spelt_out(&later) && is_there())).then(|| MatchedChain {
                rest: Some(Rest { text: rest.to_owned(), verb }),
                may_grow: later.may_grow || is_correcting,
                has_free_text: first.has_free_text || later.has_free_text,
                ..first
            })
        })
    }

    fn single(&self, sentence: &Sentence, verb: Option<&Verb>, when: When) -> Option<MatchedChain> {
        let counted = self
            .again(sentence)
            .or_else(|| self.repeated(sentence, verb, when))
            .and_then(Result::ok);
        counted.or_else(|| self.view.read_after(sentence, verb, when).best.map(MatchedChain::from))
    }

    /// Words after free text are more of that text, unless they can hardly be anything but a command.
    fn after_text(
        &self,
        head: &Sentence,
        text: &CommandMatch,
        joint: &Joint,
        rest: &str,
        verb: Option<&Verb>,
        when: When,
    ) -> Option<MatchedChain> {
        let is_worded = !joint.words.is_empty();
        // In "type open the door and close the window", both halves are the text.
        let first_word = head
            .words
            .get(head.core().start + text.literals)
            .filter(|_| text.kinds.len() == 1);
        let is_parallel = text.kinds == [ParameterKind::Text]
            && first_word.is_some_and(|word| self.view.grammar.lexicon.starts_a_phrase(&word.text));
        if !joint.is_marked || (self.view.typed && !is_worded) || (is_parallel && !joint.is_then) {
            return None;
        }
        let is_short_press = |missed: &CommandMatch| {
            is_worded && missed.kinds == [ParameterKind::Control] && rest.split_whitespace().count() <= 4
        };
        let plan = self
            .as_heard(rest, verb, when)
            .or_else(|doubt| doubt.missed.filter(is_short_press).map(MatchedChain::from).ok_or(()))
            .ok()?;
        let First::Command(next) = &plan.first else { return None };
        let is_clear = match next.kinds[..] {
            _ if joint.is_then => next.literals > 0 || next.kinds == [ParameterKind::Keys] || text.kinds.len() > 1,
            // What goes into a named field is short, and a button often follows.
            [ParameterKind::Control] if text.kinds.len() > 1 => is_worded || next.literals > 0,
            [] => next.literals > 1,
            [_] if next.has_free_text() => false,
            _ => next.literals > 0,
        };
        is_clear.then_some(plan)
    }

    fn joints(&self, sentence: &Sentence) -> Vec<Joint> {
        let (speech, core) = (&self.view.resolver.wording.speech, sentence.core());
        let articles = &self.view.resolver.wording.names.articles;
        let (mut joints, mut at) = (Vec::new(), core.start + 1);
        while at < core.end {
            let rest = &sentence.words[at..];
            let then = speech.then.at_start(rest);
            let length = then.or_else(|| speech.and.at_start(rest)).unwrap_or(0);
            let is_marked = length > 0 || sentence.has_break_before(at);
            // After an article, "display" and "tab" are nouns.
            let starts_phrase = at <= core.start + SHORT
                && self.view.grammar.lexicon.starts_a_phrase(&rest[0].text)
                && !articles.occurs_in(&sentence.words[at - 1..=at]);
            if (is_marked || starts_phrase)
                && at + length < core.end.max(sentence.words.len())
                && !sentence.is_quoted(at)
            {
                joints.push(Joint {
                    words: at..at + length,
                    is_then: then.is_some(),
                    is_marked,
                });
            }
            at += length + 1;
        }
        // A spoken "and" is a surer sign than a comma, and a comma than nothing.
        joints.sort_by_key(|joint| !joint.is_marked);
        joints
    }
}

fn within_limit(count: usize) -> Result<usize, Box<MatchFailure>> {
    let why = Refusal::new("phrases.too_many_times", json!({ "limit": MOST_TIMES }));
    if count <= MOST_TIMES {
        Ok(count)
    } else {
        Err(Box::new(MatchFailure {
            why,
            is_begun: false,
            missed: None,
        }))
    }
}
