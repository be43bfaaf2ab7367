//! Finds an app's own hotkey for a command in its menus. Control+T opens a tab in a browser, and swaps letters in Mousepad.

use sayso_desktop::{Chord, Key, Modifiers, Role, Screen};
use sayso_language::{sounds, words};
use sayso_tools::action::Refusal;
use serde_json::json;

/// The hotkey of the menu item with the first of `names`, or else `usual`, unless the menus give that another meaning.
pub fn hotkey_for(names: &[String], usual: Chord, screen: &Screen) -> Result<Chord, Refusal> {
    if names.is_empty() {
        return Ok(usual);
    }
    let items = screen
        .controls
        .iter()
        .filter(|it| matches!(it.role, Role::MenuItem | Role::CheckBox | Role::RadioButton));
    let items: Vec<(&str, Vec<String>, Chord)> = items
        .filter_map(|it| {
            Some((
                it.name.as_str(),
                words::plain(&it.name),
                it.shortcut.as_deref()?.parse().ok()?,
            ))
        })
        .collect();
    let names: Vec<Vec<String>> = names.iter().map(|name| words::plain(name)).collect();
    let holds_a_name = |label: &[String]| names.iter().any(|name| name.iter().all(|word| label.contains(word)));
    let own = |name: &Vec<String>| {
        items
            .iter()
            .find(|(_, label, _)| label == name)
            .map(|(.., chord)| *chord)
    };
    let users: Vec<_> = items.iter().filter(|(.., chord)| *chord == usual).collect();
    if users.iter().any(|(_, label, _)| holds_a_name(label)) {
        return Ok(usual);
    }
    // A menu in another language tells nothing.
    let is_english = |label: &[String]| label.iter().all(|word| sounds::is_known(word));
    match (names.iter().find_map(own), users.first()) {
        (Some(chord), _) => Ok(chord),
        (None, Some((item, label, _))) if is_english(label) => Err(Refusal::new(
            "actions.keys_mean_otherwise",
            json!({ "app": screen.window.app.name, "item": item }),
        )),
        (None, _) => Ok(usual),
    }
}

/// Whether a terminal would pass these keys on: Control+C then ends a program, and Control+S freezes it.
pub fn is_control_code(chord: Chord, screen: &Screen) -> bool {
    let Modifiers {
        control, alt, command, ..
    } = chord.modifiers;
    let is_in_menu = screen
        .controls
        .iter()
        .filter_map(|it| it.shortcut.as_ref())
        .any(|keys| keys.parse() == Ok(chord));
    control && !alt && !command && matches!(chord.key, Key::Character('a'..='z')) && !is_in_menu
}

#[cfg(test)]
mod tests {
    use sayso_desktop::Control;

    use super::*;

    fn pressed(names: &[&str], usual: &str, menu: &[(&str, &str)]) -> Option<String> {
        let item = |(name, keys): &(&str, &str)| Control {
            role: Role::MenuItem,
            name: name.to_string(),
            shortcut: Some(keys.to_string()),
            ..Control::default()
        };
        let screen = Screen {
            controls: menu.iter().map(item).collect(),
            ..Screen::default()
        };
        let names: Vec<_> = names.iter().map(ToString::to_string).collect();
        hotkey_for(&names, usual.parse().unwrap(), &screen)
            .ok()
            .map(|chord| chord.to_string())
    }

    #[test]
    fn the_apps_own_hotkey_is_taken_and_one_with_another_meaning_is_refused() {
        let editor = [
            ("New", "control+n"),
            ("Transpose", "control+t"),
            ("Copy", "control+shift+c"),
        ];
        assert_eq!(pressed(&["new tab", "new"], "control+t", &editor).unwrap(), "control+n");
        assert_eq!(pressed(&["copy"], "control+c", &editor).unwrap(), "control+shift+c");
        assert_eq!(pressed(&["reopen tab"], "control+t", &editor), None);
        assert_eq!(pressed(&[], "control+t", &editor).unwrap(), "control+t");
    }

    #[test]
    fn the_usual_hotkey_stands_where_the_menus_agree_or_tell_nothing() {
        let longer = [("Reload This Page", "control+r"), ("Reload", "f5")];
        for menu in [&longer[..], &[("Aktualisieren", "control+r")], &[]] {
            assert_eq!(pressed(&["reload"], "control+r", menu).unwrap(), "control+r");
        }
    }
}
