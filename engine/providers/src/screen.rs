//! The screen in few words, for a model. It is masked, and nothing on it can pass for a line of Sayso's own.

use std::cmp::Reverse;
use std::collections::HashSet;

use sayso_desktop::{Control, Role, Screen};
use sayso_language::mask::{MASK, mask, secrets_in};
use sayso_pipeline::data::Prompts;
use serde_json::json;

const NAME_LIMIT: usize = 120;
const VALUE_LIMIT: usize = 300;

/// At most `limit` characters, with no line breaks.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text
        .split(|it: char| it.is_whitespace() || it.is_control())
        .filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    line.char_indices()
        .nth(limit)
        .map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

/// Masked before it is cut, since half a key no longer looks like one. Angle brackets mark where evidence ends.
fn shown(text: &str, limit: usize) -> String {
    one_line(&mask(text), limit).replace('<', "‹").replace('>', "›")
}

/// `Save #12`, which tools take wherever they take a control.
pub fn label(control: &Control) -> String {
    // After "Password:" the id itself would be masked.
    format!(
        "{} #{}",
        shown(&control.name, NAME_LIMIT).trim_end_matches([':', '=']),
        control.id.0
    )
    .trim_start()
    .to_owned()
}

/// A name such as "API key" may be all that marks a value as a secret.
fn names_secret(name: &str) -> bool {
    let labelled = format!("{}=x", name.trim().trim_end_matches(':'));
    secrets_in(&labelled).last().is_some_and(|secret| secret.len() == 1)
}

/// `Subject #7 (text_field, focused) = "Lunch"`.
pub fn line(control: &Control) -> String {
    let role = json!(control.role);
    let states = [
        (true, role.as_str().unwrap_or_default()),
        (control.secure, "password"),
        (control.focused, "focused"),
        (control.selected, "selected"),
        (control.disabled, "disabled"),
        (control.checked == Some(true), "on"),
        (control.checked == Some(false), "off"),
    ];
    let states: Vec<_> = states
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, word)| *word)
        .collect();
    let value = match (&control.value, control.range) {
        _ if control.secure => String::new(),
        (_, Some(range)) => format!(" = {} of {} to {}", range.current, range.min, range.max),
        (Some(value), _) if !value.is_empty() && *value != control.name => {
            format!(
                " = {}",
                json!(if names_secret(&control.name) {
                    MASK.into()
                } else {
                    shown(value, VALUE_LIMIT)
                })
            )
        }
        _ => String::new(),
    };
    format!("{} ({}){value}", label(control), states.join(", "))
}

/// Whether it tells a reader anything.
pub fn is_worth_listing(control: &Control) -> bool {
    let has_words = !control.name.trim().is_empty() || control.value.as_deref().is_some_and(|it| !it.trim().is_empty());
    control.role != Role::Window && (has_words || control.editable || control.range.is_some())
}

/// The front window with up to `limit` of its controls, in reading order, marked as evidence.
/// Where there are more, those that share words with `request` are kept first.
pub fn describe(screen: &Screen, request: &str, limit: usize, prompts: &Prompts) -> String {
    let words = |text: &str| -> HashSet<String> {
        text.split(|it: char| !it.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let wanted = words(request);
    let mut listed: Vec<_> = screen
        .controls
        .iter()
        .filter(|it| is_worth_listing(it))
        .enumerate()
        .collect();
    // A page may show a secret as a text of its own, after its label.
    let is_text = |control: &Control| !control.pressable && !control.editable;
    let labels_secret = |it: &Control| is_text(it) && it.name.trim_end().ends_with(':') && names_secret(&it.name);
    let pairs = listed
        .windows(2)
        .filter(|pair| labels_secret(pair[0].1) && is_text(pair[1].1));
    let hidden: HashSet<_> = pairs.map(|pair| pair[1].0).collect();
    let left_out = listed.len().saturating_sub(limit);
    if left_out > 0 {
        listed.sort_by_cached_key(|(_, it)| {
            Reverse((
                it.focused,
                words(&it.name).intersection(&wanted).count(),
                it.showing,
                it.editable,
            ))
        });
        listed.truncate(limit);
        listed.sort_by_key(|(place, _)| *place);
    }
    let values = json!({
        "app": shown(&screen.window.app.name, NAME_LIMIT),
        "title": shown(&screen.window.title, NAME_LIMIT),
        "address": screen.address.as_deref().map(|address| shown(address, VALUE_LIMIT)),
        "controls": listed.iter().map(|(place, it)| if hidden.contains(place) { MASK.to_owned() } else { line(it) }).collect::<Vec<_>>(),
        "left_out": left_out,
    });
    prompts.render("providers.screen", values)
}

#[cfg(test)]
mod tests {
    use sayso_desktop::ControlId;
    use sayso_pipeline::data::Library;
    use sayso_pipeline::{Services, Session};

    use super::*;

    fn described(controls: impl IntoIterator<Item = Control>, request: &str, limit: usize) -> String {
        let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
        let controls = (1..)
            .zip(controls)
            .map(|(id, control)| Control {
                id: ControlId(id),
                ..control
            })
            .collect();
        let prompts = Services::new(Session::scratch("unused"), library).unwrap().prompts;
        describe(
            &Screen {
                controls,
                ..Screen::default()
            },
            request,
            limit,
            &prompts,
        )
    }

    fn named(name: &str) -> Control {
        Control {
            name: name.into(),
            ..Control::default()
        }
    }

    #[test]
    fn a_value_is_hidden_by_its_label_and_the_id_survives_masking() {
        let field = |name| Control {
            editable: true,
            value: Some("tiger".into()),
            ..named(name)
        };
        let text = mask(&described(
            [
                named("Wi-Fi password:"),
                named("tiger"),
                field("API key:"),
                field("Pet"),
            ],
            "",
            9,
        ));
        assert_eq!(text.matches("tiger").count(), 1, "{text}");
        assert!(
            text.contains("API key #3 ") && text.contains("Pet #4 (other) = \"tiger\""),
            "{text}"
        );
    }

    #[test]
    fn a_large_window_keeps_what_was_asked_about() {
        let text = described(
            (0..1000)
                .map(|number| named(&format!("Row {number}")))
                .chain([named("Export")]),
            "export it",
            5,
        );
        assert!(text.contains("Export #1001") && text.contains("996 more"), "{text}");
    }
}
