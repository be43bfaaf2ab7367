//! Real windows with few and with many controls. Each turn is the first of its process, so nothing was read before.

use crate::inputs;
use crate::support::{Page, checkout, wait_until};
use crate::trial::{Trial, say, timed};

const TOP: &str = "<title>Large</title><button onclick='count.textContent++'>Refresh</button> <span id=count>0</span> \
    <label>Customer <input></label>";
const BOTTOM: &str = "<button onclick='this.textContent = `Finished`'>Conclude</button>";

/// Buttons side by side.
pub fn page(trial: &mut Trial) {
    let buttons: String = inputs::names()
        .take(trial.size.controls)
        .map(|it| format!("<button>{it}</button>"))
        .collect();
    browse(trial, &format!("<div>{buttons}</div>"));
}

/// Rows with a link and a check box each.
pub fn table(trial: &mut Trial) {
    let row = |name| format!("<tr><td><a href=#>{name}</a><td><input type=checkbox aria-label=Pick>");
    let rows: String = inputs::names().take(trial.size.controls / 2).map(row).collect();
    browse(trial, &format!("<table><tr><th>Name<th>Pick{rows}</table>"));
}

fn browse(trial: &mut Trial, middle: &str) {
    trial
        .desktop
        .browse(&Page::serve([TOP, middle, BOTTOM].concat()).url, "Large");
    work(trial);
}

pub fn gtk(trial: &mut Trial) {
    let names = Vec::from_iter(inputs::names().take(trial.size.controls));
    let (script, names) = (
        checkout().join("benches/sizes/window.py"),
        trial.home.write("names", names.join("\n")),
    );
    trial.desktop.open(
        "/usr/bin/python3",
        &[script.to_str().unwrap(), names.to_str().unwrap()],
        "Large",
    );
    work(trial);
}

fn work(trial: &mut Trial) {
    // An app does its own work for accessibility when the first client comes, and drops it when the last one goes.
    let mut first = trial.typist();
    let is_done = || (say(&mut first, "click the customer field").1.1["outcome"] == "done").then_some(());
    let (time, ()) = timed(|| wait_until("the window's controls", is_done));
    trial.note("From the window's opening until a first command is done", time, "");
    for line in [
        "what time is it",
        "click refresh",
        "set customer to Alice",
        "press tab",
        "read the screen",
        "show numbers",
        "scroll down",
        "click conclude",
        "click the fish tank",
    ] {
        trial.turn(&mut trial.typist(), line);
    }
}
