//! Dictation and correction.
//!
//! `stage` takes the turns while dictation is on, `commands` and `english` tell an order from text, and `rescoring`
//! puts mishearings right. The primitives are in `writing`, `editing`, `alternatives` and `vocabulary`; they change a
//! `field`, and share the `history`. What could not be typed waits in the `keep`.

mod alternatives;
mod commands;
mod editing;
mod english;
mod field;
mod history;
mod keep;
mod rescoring;
mod stage;
mod state;
#[cfg(test)]
mod tests;
mod vocabulary;
mod vocabulary_file;
mod writing;

use std::sync::Arc;

use sayso_pipeline::Assembly;
use sayso_tools::action::Primitives;
use sayso_tools::writing::Orthography;

use state::DictationState;

pub use keep::KEPT_FILE;

pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<stage::DictationSettings>()
        .schema::<state::DictationRules>("dictation", "tools/rules/dictation");
    assembly.offer::<Arc<dyn Orthography>>(|services| Ok(DictationState::shared(services)?));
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
