//! Cleans up the names and hotkeys that toolkits report.

use sayso_desktop::{Chord, Key, Modifiers};

/// GTK 4 names a widget by its class when it has no label, and says a label twice when it has one.
pub fn gtk4_name(name: &str, shows_words: bool) -> &str {
    let is_one_word = name.chars().all(|it| it.is_ascii_alphanumeric()) && name.starts_with(char::is_uppercase);
    let has_humps = is_one_word
        && name
            .as_bytes()
            .windows(2)
            .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
    if has_humps && (!shows_words || name.starts_with("Gtk") || name.starts_with("Adw")) {
        return "";
    }
    match name.split_at_checked(name.len() / 2) {
        Some((first, second)) if second.strip_prefix(' ') == Some(first) => first,
        _ => name,
    }
}

/// A tooltip as a name: "Next (F3)" is "Next".
pub fn without_hotkey(tooltip: &str) -> &str {
    let split = tooltip
        .strip_suffix([')', ']'])
        .and_then(|rest| rest.rsplit_once(['(', '[']));
    match split.filter(|(name, keys)| !name.is_empty() && keys.len() > 1 && keys.parse::<Chord>().is_ok()) {
        Some((name, _)) => name.trim_end(),
        None => tooltip,
    }
}

/// From ATK's `mnemonic;path;accelerator`, such as `s;<Alt>f:s;<Primary>s`, or from Qt's `Ctrl+S`.
/// The mnemonic of an item inside a menu works only while that is open, so it is no hotkey.
pub fn hotkey(binding: &str, is_inside_menu: bool) -> Option<String> {
    let fields: Vec<_> = binding.splitn(3, ';').collect();
    let keys = fields
        .get(2)
        .filter(|accelerator| !accelerator.is_empty())
        .unwrap_or(&fields[0]);
    let spelt = [
        ("<", ""),
        (">", "+"),
        ("Mod1", "alt"),
        ("PgUp", "pageup"),
        ("PgDown", "pagedown"),
        ("minus", "-"),
        ("equal", "="),
        ("comma", ","),
    ];
    let chord: Chord = spelt
        .iter()
        .fold(keys.to_string(), |keys, (from, to)| keys.replace(from, to))
        .parse()
        .ok()?;
    let only_alt = Modifiers {
        alt: true,
        ..Modifiers::default()
    };
    let is_mnemonic = chord.modifiers == Modifiers::default() || is_inside_menu && chord.modifiers == only_alt;
    let is_accelerator = fields.get(2) == Some(keys) && chord.modifiers == only_alt;
    (is_accelerator || !(is_mnemonic && matches!(chord.key, Key::Character(_) | Key::Space))).then(|| chord.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn class_names_and_echoes_are_not_names() {
        let names = ["7 7", "GtkButton", "Save As", "YouTube", "× ×"].map(|name| gtk4_name(name, true));
        assert_eq!(names, ["7", "", "Save As", "YouTube", "×"]);
        assert_eq!(gtk4_name("HistoryView", false), "");
        assert_eq!(
            ["Next (F3)", "Undo [Ctrl+Z]", "Inbox (3)"].map(without_hotkey),
            ["Next", "Undo", "Inbox (3)"]
        );
    }

    #[test]
    fn hotkeys_are_read_in_each_toolkits_spelling() {
        let in_menu = |binding| hotkey(binding, true).unwrap_or_default();
        let read = [
            "a;<Alt>f:a;<Primary><Shift>s",
            "Ctrl+N",
            "F3",
            "n;<Alt>f:n;",
            "Alt+C",
            ";;<Alt>d",
            "",
        ]
        .map(in_menu);
        assert_eq!(read, ["control+shift+s", "control+n", "f3", "", "", "alt+d", ""]);
        assert_eq!(hotkey("<Alt>s", false).as_deref(), Some("alt+s"));
    }
}
