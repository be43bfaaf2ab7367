//! Interpreters: plain functions from words to hypotheses, on this machine. They know no signal and no port.

pub mod templates;

use std::sync::Arc;

use sayso_dialogue::interpreting::Interpreters;

pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly
        .part::<Interpreters>()
        .add("templates", |services| Ok(Arc::new(templates::Decider::new(services)?)));
}
