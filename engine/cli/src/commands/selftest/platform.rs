//! The names, keys and labels that differ by platform.

use std::collections::HashMap;
use std::path::Path;

use sayso_pipeline::data::{Library, Problems};
use schemars::JsonSchema;
use serde::Deserialize;

/// The apps that `sayso selftest` drives.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelfTest {
    macos: Platform,
    linux: Platform,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    pub editor: Editor,
    pub calculator: Calculator,
    /// Linux only. A default browser that is not listed starts as it always does.
    #[serde(default)]
    browsers: Vec<Browser>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Browser {
    /// App ids.
    apps: Vec<String>,
    /// What the self-test starts it with. `PROFILE` stands for an empty folder, which is removed afterwards.
    arguments: Vec<String>,
    /// Further arguments, for root alone.
    #[serde(default)]
    as_root: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Editor {
    /// App ids. The first that is installed and not open is used.
    pub apps: Vec<String>,
    /// The hotkey for an empty document, where the app does not start with one.
    pub new_document: Option<String>,
    /// The hotkey that ends the app, where closing its window does not.
    pub quit: Option<String>,
    /// A menu item, and the hotkey that it shows.
    pub menu_item: (String, String),
    /// What the button that closes a document unsaved may be called.
    pub discard: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Calculator {
    /// App ids. The first that is installed and not open is used.
    pub apps: Vec<String>,
    /// For each key of the sum, what it may be called.
    pub keys: Vec<Vec<String>>,
    pub result: String,
}

impl SelfTest {
    pub const FILE: &str = "tools/rules/selftest.yaml";
}

impl Platform {
    pub fn this(library: &Library) -> Result<Self, Problems> {
        let SelfTest { macos, linux } = library.yaml(SelfTest::FILE)?.read()?;
        Ok(if cfg!(target_os = "macos") { macos } else { linux })
    }

    /// By app id.
    pub fn browser_arguments(&self, profile: &Path, is_root: bool) -> HashMap<String, Vec<String>> {
        let mut by_app = HashMap::new();
        for Browser {
            apps,
            arguments,
            as_root,
        } in &self.browsers
        {
            let wanted = arguments.iter().chain(as_root.iter().filter(|_| is_root));
            let filled: Vec<_> = wanted
                .map(|it| it.replace("PROFILE", &profile.to_string_lossy()))
                .collect();
            by_app.extend(apps.iter().map(|app| (app.clone(), filled.clone())));
        }
        by_app
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shipped() -> SelfTest {
        crate::shipped::library().yaml(SelfTest::FILE).unwrap().read().unwrap()
    }

    #[test]
    fn every_platforms_hotkeys_can_be_pressed() {
        let SelfTest { macos, linux } = shipped();
        for Editor {
            new_document,
            quit,
            menu_item,
            ..
        } in [macos.editor, linux.editor]
        {
            for keys in [new_document, quit, Some(menu_item.1)].into_iter().flatten() {
                assert_eq!(keys.parse::<sayso_desktop::Chord>().unwrap().to_string(), keys);
            }
        }
    }

    #[test]
    fn only_root_goes_without_the_browsers_sandbox() {
        for is_root in [false, true] {
            let arguments = &shipped().linux.browser_arguments("/a b".as_ref(), is_root)["chromium"];
            assert_eq!(arguments.contains(&"--no-sandbox".into()), is_root);
            assert_eq!(arguments[0], "--user-data-dir=/a b");
        }
    }
}
