//! Prints the event stream, as JSON Lines or for a person.

use sayso_pipeline::{Event, Record, Verdict};

use crate::output;

pub fn print(record: &Record, as_json: bool) {
    print_error(&record.event);
    let line = if as_json {
        serde_json::to_string(record).ok()
    } else {
        in_words(&record.event)
    };
    if let Some(line) = line {
        output::line(line);
    }
}

pub fn print_error(event: &Event) {
    if let Event::Error { text } = event {
        output::remark(format!("error: {}", printable(text)));
    }
}

fn in_words(event: &Event) -> Option<String> {
    let (label, text) = match event {
        Event::Ready {
            pipeline,
            console: Some(url),
        } => ("ready", format!("{pipeline}; the console is at {url}")),
        Event::Ready { pipeline, .. } => ("ready", pipeline.clone()),
        Event::Heard { text } => ("heard", text.clone()),
        Event::Unclear { why } => ("unclear", why.clone()),
        Event::Allowed { tool, args } => ("allowed", format!("{tool} {args}")),
        Event::Denied { tool, why, .. } => ("denied", format!("{tool}: {why}")),
        Event::Verified {
            tool,
            outcome: Verdict::Done,
        } => ("done", tool.clone()),
        Event::Verified {
            tool,
            outcome: Verdict::Failed,
        } => ("failed", tool.clone()),
        Event::Verified {
            tool,
            outcome: Verdict::Unknown,
        } => ("unsure", tool.clone()),
        Event::Said { text } => ("said", text.clone()),
        Event::Mode { mode } => ("mode", mode.clone()),
        _ => return None,
    };
    Some(format!("{label:>8}  {}", printable(&text)))
}

/// Text from a page or a window title must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
