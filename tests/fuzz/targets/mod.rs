//! Sayso's own parsers, each with examples to start from and what must hold for any input.

mod files;
mod speech;
mod wire;

use std::sync::LazyLock;

use sayso_pipeline::data::Library;

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Panics if a property does not hold. Otherwise it says whether the input was accepted.
    pub check: fn(&[u8]) -> bool,
}

pub static TARGETS: &[Target] = &[
    files::FLOW,
    files::PIPELINE,
    files::TOOL,
    files::WORKFLOW,
    #[cfg(target_os = "linux")]
    files::DESKTOP_ENTRY,
    speech::TEMPLATE,
    speech::REQUEST,
    speech::NUMBER,
    speech::DICTATION,
    speech::CHORD,
    speech::SPOKEN_FORM,
    wire::PHONE,
    wire::SOUND_FILE,
];

static SHIPPED: LazyLock<Library> = LazyLock::new(|| Library::from_checkout(env!("CARGO_MANIFEST_DIR")));

fn examples(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

/// The parts of an input that is several texts, with `§` between them. Missing ones are empty.
fn texts<const N: usize>(input: &[u8]) -> [String; N] {
    let whole = String::from_utf8_lossy(input);
    let mut parts = whole.splitn(N, '§');
    std::array::from_fn(|_| parts.next().unwrap_or_default().to_owned())
}
