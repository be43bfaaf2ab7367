//! Words as they are heard, and as they are to be said.

use std::sync::LazyLock;

use sayso_desktop::Chord;
use sayso_interpreters::templates::Decider;
use sayso_language::dictation::units::{self, Unit, Which};
use sayso_language::dictation::{ComposeOptions, Style, Surroundings, Term, TextSurface, Vocabulary};
use sayso_language::template::{self, Fit, Pattern, Words};
use sayso_language::{numbers, words};
use sayso_pipeline::frames::Request;

use super::files::PARTS;
use super::{SHIPPED, Target, examples, texts};

fn fits<'p>(pattern: &'p Pattern, said: &[String]) -> Vec<Fit<'p>> {
    let words: Vec<_> = said.iter().map(String::as_str).collect();
    Words {
        words: &words,
        starts: &[0],
        ends: &[words.len()],
        skips: &[],
    }
    .fits(pattern)
}

/// What a person says who takes the first of each choice.
fn first_wording(pattern: &Pattern) -> Vec<String> {
    match pattern {
        Pattern::Word(word) => vec![word.clone()],
        Pattern::Slot(_) | Pattern::List(_) => vec!["anything".to_owned()],
        Pattern::Sequence(parts) => parts.iter().flat_map(first_wording).collect(),
        Pattern::Either(parts) => first_wording(&parts[0]),
    }
}

/// A template and an utterance. A template fits its own wording, and slots lie in order inside what was said.
pub const TEMPLATE: Target = Target {
    name: "template",
    seeds: || {
        examples(&[
            "(<open>|go to) [the|my] {app} [please]§go to my text editor",
            "(type|put) {text} (in|into) {field}§type in into in the field",
            "drag {start} {end} [(and|then) [let] go]§drag one two three and",
        ])
    },
    check: |input| {
        let [written, said] = texts(input);
        let pattern = match template::parse(&written) {
            Ok(pattern) => pattern.expand(&|_| Some(Pattern::Word("listed".into()))).unwrap(),
            Err(fault) => {
                assert!(!fault.message.is_empty() && !fault.help.is_empty());
                return false;
            }
        };
        let own = first_wording(&pattern);
        // Among many equal words, only so many ways of reading them are tried.
        assert!(
            own.len() > 8 || fits(&pattern, &own).iter().any(|fit| fit.is_whole),
            "it does not fit {own:?}"
        );
        let said = words::plain(&said);
        for fit in fits(&pattern, &said) {
            let edges = fit
                .slots
                .iter()
                .flat_map(|(_, span)| [span.start, span.end])
                .chain([fit.end, said.len()]);
            assert!(
                edges.is_sorted() && fit.slots.iter().all(|(_, span)| !span.is_empty()),
                "{fit:?}"
            );
        }
        true
    },
};

/// A request is understood or is refused with a sentence, however long it goes on.
pub const REQUEST: Target = Target {
    name: "request",
    seeds: || {
        examples(&[
            "Could you, um, click the save button and then press tab three times?",
            "open the, open notes then type salt and pepper",
            "click seven, no, plus",
            "go to example dot com slash a",
            "press control shift f twelve",
        ])
    },
    check: |input| {
        let (services, [text]) = (PARTS.with(|parts| parts.services.clone()), texts(input));
        let request = Request {
            text,
            is_final: true,
            typed: input.len() % 2 == 0,
            ..Request::default()
        };
        let meaning = Decider::new(&services).unwrap().decide(&request).meaning;
        meaning
            .inspect_err(|doubt| assert!(!doubt.why.sentence(&services.prompts).is_empty()))
            .is_ok()
    },
};

/// What is read as a number is finite, and is the same number once it is in digits.
pub const NUMBER: Target = Target {
    name: "number",
    seeds: || {
        examples(&[
            "minus two point oh five",
            "a hundred and twenty-one thousand",
            "nine hundred billion three million",
            "1,200.5",
            "the twenty first or 3rd",
        ])
    },
    check: |input| {
        let [text] = texts(input);
        let (said, _) = (words::plain(&text), numbers::in_words(&text));
        let (written, value, _) = (
            numbers::in_digits(&said),
            numbers::parse(&said),
            numbers::ordinal(&said),
        );
        assert!(
            written.len() <= said.len() && value.is_none_or(f64::is_finite),
            "{value:?}"
        );
        if let Some(digits) = numbers::digits(&said).filter(|_| value.is_some()) {
            assert_eq!(numbers::parse(&[digits]), value);
        }
        value.is_some()
    },
};

static STYLE: LazyLock<Style> = LazyLock::new(|| {
    SHIPPED
        .yaml("tools/rules/dictation.yaml")
        .unwrap()
        .get("style")
        .unwrap()
        .read()
        .unwrap()
});

/// What was said; the text before, under and after the selection; and a vocabulary. No word of the document is
/// erased, and every stretch that is found can be cut out of it.
pub const DICTATION: Target = Target {
    name: "dictation",
    seeds: || {
        examples(&[
            "Comma, and then twenty five dollars at three thirty, period.§Dear Zoë.§§ Ada§Siobhan = shiv on",
            "Open quote, um, shiv on close quote new paragraph§It costs 3.5 €. §Is that§ fine?\n\nYes§Siobhan = shiv on",
            "capital alpha double bravo numeral five§§§§",
            "literally a period of nineteen eighty four percent§(§x§)§",
        ])
    },
    check: |input| {
        let [said, before, replaced, after, terms] = texts(input);
        let (vocabulary, way) = (Vocabulary::of(terms.lines().filter_map(Term::parse)), input.len());
        let surface = [TextSurface::Prose, TextSurface::Line, TextSurface::Terminal][way % 3];
        let [follows_guess, is_heard, is_excerpt, says_marks] = [3, 6, 12, 24].map(|period| way / period % 2 == 0);
        let around = Surroundings {
            before: &before,
            replaced: &replaced,
            after: &after,
            surface,
            follows_guess,
        };
        let fitted = STYLE.compose(
            &said,
            &vocabulary,
            around,
            ComposeOptions {
                is_heard,
                is_excerpt,
                says_marks,
            },
        );
        assert!(
            !before[before.len() - fitted.erases..].contains(char::is_alphanumeric),
            "{fitted:?}"
        );
        let _ = (
            vocabulary.apply(&said),
            STYLE.spell(&said).map(|it| Style::fit_spelling(&it, around, is_heard)),
        );
        let _ = STYLE.sound_alikes(said.split(' ').next().unwrap_or_default());

        let (whole, selection) = (
            format!("{before}{replaced}{after}"),
            before.len()..before.len() + replaced.len(),
        );
        let which = [Which::Last, Which::Previous, Which::This, Which::Next][way % 4];
        let all = [
            Unit::Character,
            Unit::Word,
            Unit::Sentence,
            Unit::Line,
            Unit::Paragraph,
            Unit::Document,
        ];
        let stretches = all.map(|unit| units::stretch(&whole, &selection, unit, which, way % 5));
        for span in stretches
            .into_iter()
            .chain([STYLE.find(&said, &whole, &selection)])
            .flatten()
        {
            assert!(whole.get(units::with_spare_space(&whole, span)).is_some());
        }
        !fitted.text.is_empty()
    },
};

pub const CHORD: Target = Target {
    name: "chord",
    seeds: || examples(&["control+shift+s", "alt+f4", "command++", "pagedown", "É"]),
    check: |input| {
        let Ok(chord) = texts::<1>(input)[0].parse::<Chord>() else {
            return false;
        };
        assert_eq!(chord.to_string().parse(), Ok(chord));
        true
    },
};

/// Piper's time and memory grow with the length of a clause, so none is long.
pub const SPOKEN_FORM: Target = Target {
    name: "spoken_form",
    seeds: || {
        examples(&[
            "Delete 1,204 files at 3:05pm on 2027-01-02, e.g. the 22nd?",
            "$1.50, £1 and €2.5 million × -3 = 12% of 1 GB",
            "https://www.example.com/a_b rm -rf ~/notes.txt — Ms. Zoë Иван",
        ])
    },
    check: |input| {
        let clauses = sayso_audio::sounds_of(&texts::<1>(input)[0]);
        assert!(
            clauses.iter().all(|sounds| sounds.chars().count() < 1500),
            "{clauses:?}"
        );
        clauses.iter().any(|sounds| !sounds.is_empty())
    },
};
