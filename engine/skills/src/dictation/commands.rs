//! Tells an order from text. Any tool's phrase is an order, if it is the whole utterance and takes no guessing.

use std::collections::HashSet;
use std::sync::Arc;

use sayso_desktop::Error;
use sayso_dialogue::interpreting::{Step, repeat};
use sayso_dialogue::sentence::Sentence;
use sayso_interpreters::templates::{Grammar, Rule, SlotView, When};
use sayso_language::names::cost;
use sayso_language::template::Fit;
use sayso_language::words;
use sayso_pipeline::Services;
use sayso_pipeline::frames::Request;
use sayso_tools::call::Call;
use sayso_tools::tool::{ParameterKind, Tool};
use sayso_tools::world::World;

use super::field::{TextField, is_hang};
use super::state::DictationState;

/// Anything longer is text.
const LONGEST: usize = 40;
const LONGEST_NAME: usize = 6;
/// Well within what the dispatcher queues.
const MOST_STEPS: usize = 40;
/// How many words of its own a phrase needs before it may take any others: "type faster" is prose.
const FEWEST_OWN_WORDS: usize = 3;
/// The same in the person's own tools, whose wording they chose.
const FEWEST_CHOSEN_WORDS: usize = 2;

pub enum DictationIntent {
    Text,
    Order(Vec<Call>),
    /// It sounds like an order, and leads to none.
    Unclear,
}

/// How words are read.
#[derive(Clone, Copy)]
struct DictationCommands<'a> {
    /// With none, only the form of the words counts, and an order has no steps.
    view: Option<&'a SlotView<'a>>,
    /// "Please" and "could you" are set aside, which in a letter they cannot be.
    allows_politeness: bool,
}

pub struct Commands {
    pub scribe: Arc<DictationState>,
    pub grammar: Arc<Grammar>,
    pub world: Arc<World>,
    /// The wake phrase, which habit puts before a command.
    wake_words: Vec<String>,
    own_tools: HashSet<String>,
}

fn is_name(kind: ParameterKind) -> bool {
    matches!(kind, ParameterKind::App | ParameterKind::Control | ParameterKind::Field)
}

impl Commands {
    pub fn new(services: &Services) -> anyhow::Result<Self> {
        let grammar = Grammar::shared(services)?;
        let is_shipped = |tool: &Tool| {
            services
                .library
                .shipped_names()
                .any(|name| tool.place.file.ends_with(name))
        };
        Ok(Self {
            scribe: DictationState::shared(services)?,
            world: World::shared(services)?,
            wake_words: words::plain(&services.session.wake_phrase),
            own_tools: grammar
                .catalog
                .tools()
                .filter(|it| !is_shipped(it))
                .map(|it| it.name.clone())
                .collect(),
            grammar,
        })
    }

    /// Whether the words have the form of a command, whatever is on the screen. It reads nothing.
    pub fn may_be_command(&self, text: &str) -> bool {
        let form = DictationCommands {
            view: None,
            allows_politeness: false,
        };
        self.candidate(text)
            .is_some_and(|text| self.steps(text, form).is_some())
    }

    /// `follows_text` is set while an earlier phrase is on its way, which will have taken the place of any selection.
    pub fn read(&self, request: &Request, follows_text: bool) -> DictationIntent {
        let Some(text) = self.candidate(&request.text) else {
            return DictationIntent::Text;
        };
        let misheard = || self.scribe.rules.misheard_command(request);
        if let Some(calls) = self
            .order(text, request, false)
            .or_else(|| self.order(&misheard()?, request, false))
        {
            return DictationIntent::Order(calls);
        }
        let (sentence, english) = (Sentence::new(text, &self.grammar.lexicon), &self.scribe.english);
        if self.is_dictated_mark(text) {
            return DictationIntent::Text;
        } else if !follows_text && self.may_have_selection() {
            // Text would now destroy something, so whatever may be an order is taken for one.
            let core = &sentence.words[sentence.core()];
            match self.order(text, request, true) {
                Some(calls) if english.objects.occurs_in(core) => return DictationIntent::Order(calls),
                Some(_) => return DictationIntent::Unclear,
                None if english.may_be_order(core) || self.resembles_order(text, request) => {
                    return DictationIntent::Unclear;
                }
                None => {}
            }
        }
        let said = self.scribe.rules.style.hesitations.trim_start(&sentence.words);
        let is_unbroken = (sentence.words.len() - said.len() + 1..sentence.words.len())
            .all(|position| !sentence.has_break_before(position));
        match is_unbroken && english.is_order(said, |verb| self.grammar.lexicon.starts_a_phrase(verb)) {
            true => DictationIntent::Unclear,
            false => DictationIntent::Text,
        }
    }

    /// The words after any wake phrase, unless they are surely text.
    fn candidate<'t>(&self, text: &'t str) -> Option<&'t str> {
        let all = words::split(text);
        let start = if words::starts_with(&all, &self.wake_words) {
            self.wake_words.len()
        } else {
            0
        };
        let is_text = all.len() > LONGEST || self.scribe.rules.style.literally.at_start(&all).is_some();
        all.get(start)
            .filter(|_| !is_text)
            .map(|first| &text[first.span.start..])
    }

    /// "New line" and "open quote" are written, though a tool has the same words.
    fn is_dictated_mark(&self, text: &str) -> bool {
        self.scribe.rules.style.starts_with_mark(&words::split(text))
    }

    /// An app that does not answer may have one.
    fn may_have_selection(&self) -> bool {
        match TextField::open(&self.world) {
            Ok(field) => !field.selection.is_empty(),
            Err(refusal) => is_hang(&refusal),
        }
    }

    fn order(&self, text: &str, request: &Request, allows_politeness: bool) -> Option<Vec<Call>> {
        // Most phrases end here, with no look at the screen.
        self.steps(
            text,
            DictationCommands {
                view: None,
                allows_politeness,
            },
        )?;
        let screen = self.world.screen();
        let view = SlotView::new(
            &self.grammar,
            &self.world,
            screen.as_deref().map_err(Clone::clone),
            request.typed,
        );
        let steps = self.steps(
            text,
            DictationCommands {
                view: Some(&view),
                allows_politeness,
            },
        )?;
        (steps.len() <= MOST_STEPS).then(|| steps.into_iter().map(|step| step.call()).collect())
    }

    /// Whether it is a command that names something which is not there, or the bare name of a button or a menu item.
    fn resembles_order(&self, text: &str, request: &Request) -> bool {
        let (sentence, screen) = (Sentence::new(text, &self.grammar.lexicon), self.world.screen());
        let view = SlotView::new(
            &self.grammar,
            &self.world,
            screen.as_deref().map_err(Clone::clone),
            request.typed,
        );
        let starts_with_verb = sentence.words.get(sentence.core().start).is_some_and(|first| {
            self.grammar.lexicon.starts_a_phrase(&first.text) && self.scribe.english.may_be_verb(&first.text)
        });
        let is_button = || {
            view.read(&sentence, When::Now)
                .best
                .is_some_and(|it| it.kinds == [ParameterKind::Control])
        };
        (starts_with_verb
            && self
                .steps(
                    text,
                    DictationCommands {
                        view: None,
                        allows_politeness: true,
                    },
                )
                .is_some())
            || (sentence.words.len() <= LONGEST_NAME && is_button())
    }

    /// One command, perhaps counted or put another way, or several with "and" or "then" between them.
    fn steps(&self, text: &str, reader: DictationCommands) -> Option<Vec<Step>> {
        let (sentence, speech) = (self.sentence(text, reader), &self.grammar.resolver.wording.speech);
        let joint = |at: usize| {
            let length = speech
                .then
                .at_start(&sentence.words[at..])
                .or(speech.and.at_start(&sentence.words[at..]))?;
            Some((sentence.before(at), sentence.from(at + length)))
        };
        let chained = || {
            let (first, rest) = (1..sentence.words.len()).find_map(joint)?;
            Some(
                [
                    self.command(&self.sentence(first, reader), reader)?,
                    self.steps(rest, reader)?,
                ]
                .concat(),
            )
        };
        self.command(&sentence, reader).or_else(chained)
    }

    fn command(&self, sentence: &Sentence, reader: DictationCommands) -> Option<Vec<Step>> {
        let plainly = |text: &str| self.phrase(&self.sentence(text, reader), reader);
        let counted = || {
            let (count, at) = sentence.final_count().filter(|(count, _)| *count <= MOST_STEPS)?;
            Some(repeat(&plainly(sentence.before(at))?, count))
        };
        let reworded = || {
            self.grammar
                .rewordings
                .iter()
                .flat_map(|it| it.apply(sentence).0)
                .find_map(|way| plainly(&way.text))
        };
        self.phrase(sentence, reader).or_else(counted).or_else(reworded)
    }

    fn sentence<'a>(&'a self, text: &'a str, reader: DictationCommands) -> Sentence<'a> {
        let (mut sentence, rules) = (Sentence::new(text, &self.grammar.lexicon), &self.scribe.rules);
        if reader.allows_politeness {
            return sentence;
        }
        let all = &sentence.words;
        let skip = |at: usize| {
            let is_repeat = at > 0 && all[at - 1].text == all[at].text;
            // No order starts with "the".
            let padding = || rules.padding.at_start(&all[at..]).filter(|_| at > 0);
            rules
                .style
                .hesitations
                .at_start(&all[at..])
                .or_else(padding)
                .unwrap_or(usize::from(is_repeat))
        };
        sentence.skips = (0..all.len()).map(skip).collect();
        (sentence.starts, sentence.ends) = (vec![0], vec![sentence.words.len()]);
        sentence
    }

    /// The steps of the tool whose phrase the sentence is.
    fn phrase(&self, sentence: &Sentence, reader: DictationCommands) -> Option<Vec<Step>> {
        let texts = sentence.texts();
        let words = sentence.to_match(&texts);
        let firsts = sentence
            .starts
            .iter()
            .flat_map(|at| words.reach(*at))
            .filter_map(|at| texts.get(at).copied());
        let rules = self.grammar.rules_from(firsts);
        let fits = rules.flat_map(|rule| words.fits(&rule.pattern).into_iter().map(move |fit| (rule, fit)));
        let mut fits = fits.filter(|(rule, fit)| fit.is_whole && self.has_form(rule, fit, sentence));
        let Some(view) = reader.view else {
            return fits.next().map(|_| Vec::new());
        };
        let read = |(rule, fit): (&Rule, Fit)| {
            let mut names = fit.slots.iter().filter(|(slot, _)| is_name(rule.kind(slot)));
            let is_exact = names.all(|(slot, span)| {
                view.fill(rule, slot, sentence, span.clone(), When::Now)
                    .is_some_and(|it| it.cost < cost::SOUND)
            });
            view.reading(rule, &fit, sentence, When::Now)
                .filter(|reading| is_exact && reading.miss.is_none())
        };
        // "Select help" means the word in the text before the menu of that name. Of equals, the person's own tool is last.
        let ranked = fits
            .filter_map(read)
            .map(|it| (it.kinds.iter().copied().any(is_name), it))
            .collect::<Vec<_>>();
        let best = ranked.into_iter().rev().min_by(|(a_names, a), (b_names, b)| {
            a_names
                .cmp(b_names)
                .then(a.cost.total_cmp(&b.cost))
                .then(b.literals.cmp(&a.literals))
        });
        best.map(|(_, reading)| reading.steps)
    }

    /// Whether prose would seldom fit the phrase in this way.
    fn has_form(&self, rule: &Rule, fit: &Fit, sentence: &Sentence) -> bool {
        let (tool, english) = (&rule.tool, &self.scribe.english);
        let Some(first) = sentence.words.get(sentence.core().start) else {
            return false;
        };
        let is_for_text = self.scribe.rules.commands.contains(&tool.name);
        let fewest = if self.own_tools.contains(&tool.name) {
            FEWEST_CHOSEN_WORDS
        } else {
            FEWEST_OWN_WORDS
        };
        let blind = SlotView::new(&self.grammar, &self.world, Err(Error::NoWindow), false);
        let fills = |(slot, span): &(&str, std::ops::Range<usize>)| match rule.kind(slot) {
            ParameterKind::Keys if fit.literals == 0 => {
                let chord = self.grammar.resolver.chord(sentence.written(span.clone()));
                chord.is_some_and(|chord| chord.modifiers.control || chord.modifiers.command)
            }
            _ if fit.literals == 0 => false,
            kind if kind.is_free() => is_for_text || tool.parameters[*slot].must_be.is_some() || fit.literals >= fewest,
            kind if is_name(kind) => span.len() <= LONGEST_NAME && english.may_be_verb(&first.text),
            _ => blind
                .fill(rule, slot, sentence, span.clone(), When::Now)
                .is_some_and(|it| it.cost < cost::SOUND),
        };
        let is_statement = english.subjects.has(&first.text) && !self.own_tools.contains(&tool.name);
        !is_statement && (is_for_text || !self.is_dictated_mark(sentence.text)) && fit.slots.iter().all(fills)
    }
}
