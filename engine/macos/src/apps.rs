//! Installed apps, and the data that gives them generic names and categories.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;
use sayso_desktop::App;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Bundle, System, Value};

/// Far enough for `/Applications/Vendor/Suite/Name.app`.
const FOLDER_DEPTH: usize = 3;

/// What Sayso knows of a Mac's apps.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownApps {
    /// Where apps are looked for. `~` is the home folder.
    pub(super) folders: Vec<PathBuf>,
    /// Bundle identifiers. While one of these is in front, the screen counts as locked.
    pub(super) screen_savers: Vec<String>,
    /// The CSS classes of terminals that are drawn inside a web page.
    pub(super) terminal_classes: Vec<String>,
    /// Bundle identifiers of browsers that show their pages unasked, and so are never waited for.
    #[serde(default)]
    pub(super) always_readable: Vec<String>,
    kinds: Vec<BundleKind>,
}

impl KnownApps {
    pub const FILE: &str = "tools/rules/macos-apps.yaml";
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct BundleKind {
    /// What else such an app may be called.
    names: Vec<String>,
    /// As in a freedesktop entry, such as `TerminalEmulator` or `WebBrowser`.
    categories: Vec<String>,
    /// Bundle identifiers.
    ids: Vec<String>,
    /// An app that no kind lists by id is of the first kind for which its `Info.plist` declares everything in one of
    /// these sets. Each entry is `category:`, `scheme:`, `role:`, `type:` or `extension:`, and a value in lower case.
    declares: Vec<Vec<String>>,
}

fn expanded(folder: &Path) -> Option<PathBuf> {
    folder
        .strip_prefix("~")
        .map_or(Some(folder.into()), |rest| Some(std::env::home_dir()?.join(rest)))
}

pub(super) fn is_in(app: &App, category: &str) -> bool {
    app.categories.iter().any(|own| own == category)
}

pub(super) struct MacApps {
    pub known: KnownApps,
    /// Each bundle that has been read, and when it last changed.
    read: Mutex<HashMap<PathBuf, (Option<SystemTime>, App)>>,
}

impl MacApps {
    pub fn new(known: KnownApps) -> Self {
        Self {
            known,
            read: Mutex::default(),
        }
    }

    pub fn installed(&self, system: &impl System) -> Vec<App> {
        let folders = self.known.folders.iter().filter_map(|folder| expanded(folder));
        let bundles = folders.flat_map(|folder| bundles_under(&folder, FOLDER_DEPTH));
        let mut ids = HashSet::new();
        bundles
            .filter_map(|path| self.at(system, &path))
            .filter(|app| ids.insert(app.id.clone()))
            .collect()
    }

    pub fn of_process(&self, system: &impl System, pid: u32) -> App {
        let process = system.process(pid).unwrap_or_default();
        let unbundled = || App {
            id: process.name.to_lowercase(),
            name: process.name.clone(),
            ..App::default()
        };
        process
            .bundle
            .as_ref()
            .and_then(|path| self.at(system, path))
            .unwrap_or_else(unbundled)
    }

    fn at(&self, system: &impl System, path: &Path) -> Option<App> {
        let changed = path.metadata().and_then(|about| about.modified()).ok();
        if let Some((_, app)) = self.read.lock().get(path).filter(|(when, _)| *when == changed) {
            return Some(app.clone());
        }
        let app = describe(path, &system.bundle(path)?, &self.known.kinds)?;
        self.read.lock().insert(path.to_owned(), (changed, app.clone()));
        Some(app)
    }
}

fn bundles_under(path: &Path, depth: usize) -> Vec<PathBuf> {
    if path.extension().is_some_and(|extension| extension == "app") {
        return vec![path.to_owned()];
    }
    let entries = (depth > 0)
        .then(|| path.read_dir().ok())
        .flatten()
        .into_iter()
        .flatten()
        .flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().flat_map(|path| bundles_under(path, depth - 1)).collect()
}

fn describe<E>(path: &Path, Bundle { shown_as, info }: &Bundle<E>, kinds: &[BundleKind]) -> Option<App> {
    let id = info.get("CFBundleIdentifier").words()?;
    let name = shown_as.strip_suffix(".app").unwrap_or(shown_as);
    let declared = declarations(info);
    let listed = kinds
        .iter()
        .find(|kind| kind.ids.iter().any(|known| known.eq_ignore_ascii_case(id)));
    let fits = |kind: &&BundleKind| {
        kind.declares
            .iter()
            .any(|set| set.iter().all(|fact| declared.contains(fact)))
    };
    let kind = listed.or_else(|| kinds.iter().find(fits));

    let generic = kind.iter().flat_map(|kind| &kind.names).map(String::as_str);
    let own = ["CFBundleDisplayName", "CFBundleName"]
        .into_iter()
        .filter_map(|key| info.get(key).words());
    let mut seen = HashSet::from([name.to_lowercase()]);
    let aliases = generic
        .chain(own)
        .chain(path.file_stem()?.to_str())
        .filter(|alias| seen.insert(alias.to_lowercase()));
    Some(App {
        id: id.to_owned(),
        name: name.to_owned(),
        aliases: aliases.map(str::to_owned).collect(),
        categories: kind.map(|kind| kind.categories.clone()).unwrap_or_default(),
    })
}

/// What an `Info.plist` says that the app handles, as [`BundleKind::declares`] writes it.
fn declarations<E>(info: &Value<E>) -> HashSet<String> {
    let mut facts = HashSet::new();
    let mut note = |sort: &str, value: &Value<E>| {
        facts.extend(
            value
                .texts()
                .chain(value.text())
                .map(|text| format!("{sort}:{}", text.to_lowercase())),
        );
    };
    note("category", info.get("LSApplicationCategoryType"));
    for link in info.get("CFBundleURLTypes").items() {
        note("scheme", link.get("CFBundleURLSchemes"));
    }
    for document in info.get("CFBundleDocumentTypes").items() {
        note("role", document.get("CFBundleTypeRole"));
        note("type", document.get("LSItemContentTypes"));
        note("extension", document.get("CFBundleTypeExtensions"));
    }
    facts
}
