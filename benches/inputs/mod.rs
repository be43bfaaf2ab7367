//! Large inputs that several benchmarks share.

const VERBS: &str = "sort merge share print archive pin flag move rename export import sync crop rotate mute stack fold trace lift scan";
const COLOURS: &str =
    "red green blue amber violet silver golden black white grey pink brown teal olive coral ivory plum ruby sandy navy";
const THINGS: &str = "report letter photo invoice ticket album recipe budget journal sketch contract lesson survey memo chart \
    receipt poster agenda essay script manual ledger draft review folder";

/// 10,000 names of three words, each different.
pub fn names() -> impl Iterator<Item = String> {
    let pairs = || {
        COLOURS
            .split(' ')
            .flat_map(|colour| THINGS.split_whitespace().map(move |thing| format!("{colour} {thing}")))
    };
    VERBS
        .split(' ')
        .flat_map(move |verb| pairs().map(move |pair| format!("{verb} {pair}")))
}

pub fn app_names(count: usize) -> impl Iterator<Item = String> {
    names().step_by(19).take(count)
}

/// A file of this many tools.
pub fn tool_file(count: usize) -> String {
    let tool = |(index, name)| {
        format!(
            "  t{index}: {{ description: T., phrases: [\"{name} [now]\", \"<show> {name}\"], does: {{ get_status: {{}} }} }}\n"
        )
    };
    format!(
        "tools:\n{}",
        names()
            .step_by(31)
            .take(count)
            .enumerate()
            .map(tool)
            .collect::<String>()
    )
}
