//! English as people speak it: words, sounds, numbers and phrase templates.

pub mod dictation;
pub mod mask;
pub mod names;
pub mod numbers;
mod phrase_set;
pub mod sounds;
pub mod spoken;
pub mod template;
mod verbs;
pub mod words;

pub use phrase_set::{Glossary, PhraseSet};
pub use verbs::CommandVerbs;
