//! Dictation and correction.
//!
//! `stage` takes the turns while dictation is on, `commands` and `english` tell an order from text, and `mend`
//! puts mishearings right. The primitives are in `writing`, `editing`, `alternatives` and `vocabulary`; they change a
//! `field`, and share the `notebook`. What could not be typed waits in the `keep`.

mod alternatives;
mod commands;
mod editing;
mod english;
mod field;
mod keep;
mod mend;
mod notebook;
mod scribe;
mod stage;
#[cfg(test)]
mod tests;
mod vocabulary;
mod vocabulary_file;
mod writing;

use sayso_pipeline::Assembly;

use crate::action::Primitives;
pub use keep::KEPT_FILE;
pub use scribe::Scribe;

pub fn register(assembly: &mut Assembly) {
    assembly.stage::<stage::DictationSettings>().schema::<scribe::Rules>("dictation", "tools/rules/dictation");
    assembly.schema::<english::English>("english", "tools/rules/english");
    assembly
        .part::<Primitives>()
        .add(writing::SetDictation)
        .add(writing::Dictate)
        .add(writing::TypeKept)
        .add(writing::Spell)
        .add(editing::EditText)
        .add(editing::Scratch)
        .add(alternatives::Correct)
        .add(vocabulary::Teach);
}
