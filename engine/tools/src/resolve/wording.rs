//! `tools/rules/wording.yaml`: what Sayso knows about how people put things.

use indexmap::IndexMap;
use sayso_desktop::Role;
use sayso_language::names::NameWords;
use sayso_language::{Glossary, PhraseSet};
use sayso_pipeline::data::{Library, Node, Problems};
use schemars::JsonSchema;
use serde::Deserialize;

const FILE: &str = "tools/rules/wording.yaml";

/// How people put things. A key that your own copy leaves out keeps its shipped value.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wording {
    /// What `<name>` stands for in a tool's phrases. Each entry is a template without parameters.
    pub lists: IndexMap<String, Vec<String>>,
    /// For a request that fits no phrase: templates, each with the request that it stands for. A `{name}` holds any words.
    pub rewordings: IndexMap<String, String>,
    pub speech: SpeechWords,
    pub names: NameWords,
    pub controls: ControlWords,
    pub apps: AppWords,
    pub keys: KeyWords,
    /// The signs in addresses and command lines, each with its names.
    pub signs: Glossary,
    /// Endings that make a name a file's, not a web site's.
    pub file_endings: Vec<String>,
}

/// The words around and between commands.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpeechWords {
    /// Set aside before a command.
    pub openings: PhraseSet,
    /// Openings that a verb in -ing follows.
    pub openings_before_ing: PhraseSet,
    /// Set aside after a command, unless it ends in free text.
    pub closings: PhraseSet,
    /// Set aside after spoken free text too, if the request has no opening of the same words.
    pub closings_after_text: PhraseSet,
    /// Set aside before spoken free text, when a pause follows.
    pub introductions: PhraseSet,
    /// Set aside anywhere but inside free text.
    pub fillers: PhraseSet,
    /// Sounds that show the person has more to say.
    pub hesitations: PhraseSet,
    /// What joins two commands.
    pub and: PhraseSet,
    /// What joins two commands, and is seldom part of dictated text.
    pub then: PhraseSet,
    /// What follows these replaces what came before.
    pub corrections: PhraseSet,
    /// A request that holds one of these, outside a name or a text, does nothing.
    pub negations: PhraseSet,
    /// Negations that a recogniser may take for an opening, so the audio is checked for them.
    pub easily_missed: PhraseSet,
    /// A request that opens with one of these, and fits no phrase, is a question and not a command.
    pub questions: PhraseSet,
    /// A request that opens with one of these asks for something to be composed, so its words are not typed.
    pub not_dictation: PhraseSet,
    /// Words that a phrase may start with, and that still tell of no command.
    pub not_verbs: PhraseSet,
    /// Verbs that are as often about something else as about text. They ask before they change a field that holds some.
    pub vague_verbs: PhraseSet,
    /// What starts a place or a format. Inside a rewording's `{name}` it would be left unexplained.
    pub not_in_names: PhraseSet,
    /// Repeats the last command.
    pub again: PhraseSet,
    /// What may come before `again` or a count.
    pub again_padding: PhraseSet,
    /// What follows a count, as in "three times".
    pub times: PhraseSet,
    /// Counts that have a word of their own.
    pub counts: Glossary,
    /// The words for `true` and `false`.
    pub booleans: Glossary,
    /// Words that a recogniser may write as a letter, each with that letter.
    pub letter_words: Glossary,
    /// What may stand around the answer to "Which one?".
    pub answer_padding: PhraseSet,
    /// The answers to "Did you mean ...?".
    pub agreements: PhraseSet,
    pub neither: PhraseSet,
    /// Text in a request that mentions one of these is never shown.
    pub secrets: PhraseSet,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ControlWords {
    /// What people call each kind of control.
    pub roles: Vec<RoleWords>,
    /// Words for a kind of control that do not pick one out without a name.
    pub vague: PhraseSet,
    /// What may come straight before a name.
    pub called: PhraseSet,
    /// What comes between a name and the menu, panel or window that holds it.
    pub within: PhraseSet,
    /// Names for the whole window.
    pub window: PhraseSet,
    /// More words for all that a window shows. Alone or with those, they never name a text to be replaced.
    pub whole: PhraseSet,
    /// Words that can only mean a place for text.
    pub fields: PhraseSet,
    pub last: PhraseSet,
    /// What ends a run of keypad buttons.
    pub run_ends: PhraseSet,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoleWords {
    pub say: PhraseSet,
    pub are: Vec<Role>,
    /// People also say it of other kinds of control.
    #[serde(default)]
    pub loosely: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AppWords {
    /// What may stand before or after an app's name.
    pub padding: PhraseSet,
    pub kinds: Vec<AppKind>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppKind {
    pub say: Vec<String>,
    /// Categories, generic names or names of the apps that are meant.
    pub are: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct KeyWords {
    pub modifiers: Glossary,
    /// Keys by their written names. Letters, digits and function keys need no entry.
    pub names: Glossary,
    /// Words that mark a name as that of a key, and not of a button.
    pub called: PhraseSet,
    /// What may stand between and around the keys of a chord.
    pub padding: PhraseSet,
}

impl Wording {
    /// The shipped file with the user's own laid over it.
    pub fn tree(library: &Library) -> Result<Node, Problems> {
        let own = library.yaml(FILE)?;
        let Some(shipped) = library.user_path(FILE).and(library.shipped(FILE)) else {
            return Ok(own);
        };
        let mut tree = shipped.yaml()?;
        tree.merge(own);
        Ok(tree)
    }
}
