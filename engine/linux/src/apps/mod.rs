//! Installed apps: listing them, tying windows to them, and the commands that start them.

mod entry;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sayso_desktop::{App, Error, Result};

use crate::held;
use entry::{group, is_installed, list};

pub use entry::DesktopEntry;

/// A window of no known app prompts a new look at what is installed, but no more often than this.
const RESCAN_AFTER: Duration = Duration::from_secs(30);
const FOLDER_DEPTH: usize = 4;
/// Qt, Chromium and Gecko offer their controls only to a session that asks.
const ACCESSIBILITY_SWITCHES: [&str; 3] = [
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON",
    "ACCESSIBILITY_ENABLED",
    "GNOME_ACCESSIBILITY",
];

pub struct LaunchCommand {
    pub command: Command,
    pub app: App,
    pub is_in_terminal: bool,
}

#[derive(Default)]
pub struct Catalogue {
    scanned: Mutex<Option<(Instant, Arc<Vec<DesktopEntry>>)>>,
    /// By app id, what follows the arguments in its entry.
    arguments: HashMap<String, Vec<String>>,
}

impl Catalogue {
    pub fn new(arguments: HashMap<String, Vec<String>>) -> Self {
        Self {
            arguments,
            ..Self::default()
        }
    }

    pub fn installed(&self) -> Vec<App> {
        self.scan()
            .iter()
            .filter(|entry| entry.is_listed)
            .map(|entry| entry.app.clone())
            .collect()
    }

    /// The app behind a window that goes by `names`, the most telling first.
    pub fn owner(&self, names: &[String]) -> App {
        let (at, entries) = self.known();
        let rescanned = || {
            (at.elapsed() > RESCAN_AFTER)
                .then(|| find_owner(&self.scan(), names))
                .flatten()
        };
        find_owner(&entries, names).or_else(rescanned).unwrap_or_else(|| {
            let name = names.first().cloned().unwrap_or_default();
            App {
                id: name.to_lowercase(),
                name,
                ..App::default()
            }
        })
    }

    pub fn command_for(&self, app: &App) -> Result<LaunchCommand> {
        let find = |entries: Arc<Vec<DesktopEntry>>| entries.iter().find(|entry| entry.app.id == app.id).cloned();
        let entry = find(self.known().1).or_else(|| find(self.scan()));
        self.command(
            &entry.ok_or_else(|| Error::failed(format!("{} is not installed", app.name)))?,
            None,
        )
    }

    /// The person's default for this kind of address, or else any app that handles it.
    pub fn command_to_open(&self, url: &str) -> Result<LaunchCommand> {
        let is_scheme = |it: &&str| it.starts_with(char::is_alphabetic) && !it.contains(['/', ' ']);
        let scheme = url.split_once(':').map(|(scheme, _)| scheme).filter(is_scheme);
        let scheme = scheme
            .ok_or_else(|| Error::failed(format!("{url} is not a full address")))?
            .to_lowercase();
        let is_web = matches!(scheme.as_str(), "http" | "https" | "file");
        let kind = format!("x-scheme-handler/{}", if scheme == "file" { "http" } else { &scheme });

        let entries = self.scan();
        let chosen = default_apps(&kind)
            .into_iter()
            .find_map(|id| entries.iter().find(|entry| entry.app.id == id));
        let is_browser = |entry: &DesktopEntry| is_web && entry.app.categories.iter().any(|it| it == "WebBrowser");
        let able = entries
            .iter()
            .filter(|entry| entry.mime_types.contains(&kind) || is_browser(entry));
        let entry =
            chosen.or_else(|| able.min_by_key(|entry| (!entry.is_listed, !is_browser(entry), entry.needs_terminal)));
        let missing = || Error::failed(format!("no installed app opens {scheme} addresses"));
        self.command(entry.ok_or_else(missing)?, Some(url))
    }

    fn command(&self, entry: &DesktopEntry, address: Option<&str>) -> Result<LaunchCommand> {
        let mut words = if entry.needs_terminal {
            self.terminal()?
        } else {
            Vec::new()
        };
        words.extend(entry.words(address));
        words.extend(self.arguments.get(&entry.app.id).into_iter().flatten().cloned());
        let (program, arguments) = words
            .split_first()
            .ok_or_else(|| Error::failed("its entry names no program"))?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .envs(ACCESSIBILITY_SWITCHES.map(|switch| (switch, "1")))
            .env_remove("NO_AT_BRIDGE");
        if let Some(folder) = entry
            .folder
            .clone()
            .or_else(std::env::home_dir)
            .filter(|folder| folder.is_dir())
        {
            command.current_dir(folder);
        }
        Ok(LaunchCommand {
            command,
            app: entry.app.clone(),
            is_in_terminal: entry.needs_terminal,
        })
    }

    /// The words that run what follows them in a terminal.
    fn terminal(&self) -> Result<Vec<String>> {
        let preferred = std::env::var("TERMINAL")
            .into_iter()
            .chain(["x-terminal-emulator".to_owned()]);
        let installed = || {
            self.known()
                .1
                .iter()
                .find(|entry| is_terminal(&entry.app))
                .map(|entry| entry.words(None))
        };
        let words = preferred
            .into_iter()
            .find(|it| is_installed(it))
            .map(|it| vec![it])
            .or_else(installed);
        let words = words.ok_or_else(|| Error::failed("that app needs a terminal, and none is installed"))?;
        Ok([words, vec!["-e".to_owned()]].concat())
    }

    fn known(&self) -> (Instant, Arc<Vec<DesktopEntry>>) {
        let kept = held(&self.scanned).clone();
        kept.unwrap_or_else(|| (Instant::now(), self.scan()))
    }

    fn scan(&self) -> Arc<Vec<DesktopEntry>> {
        let mut files = BTreeMap::new();
        data_folders().for_each(|folder| collect(&folder, "", FOLDER_DEPTH, &mut files));
        let desktops = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default();
        let parse =
            |(id, file): (&String, &PathBuf)| DesktopEntry::parse(id, &std::fs::read_to_string(file).ok()?, &desktops);
        let entries = Arc::new(files.iter().filter_map(parse).collect());
        *held(&self.scanned) = Some((Instant::now(), Arc::clone(&entries)));
        entries
    }
}

pub fn is_terminal(app: &App) -> bool {
    app.categories.iter().any(|category| category == "TerminalEmulator")
}

fn find_owner(entries: &[DesktopEntry], names: &[String]) -> Option<App> {
    let clues: [fn(&DesktopEntry) -> Option<&str>; 4] = [
        |entry| Some(&entry.app.id),
        |entry| Some(&entry.window_class),
        |entry| entry.own_program(),
        |entry| entry.app.id.rsplit('.').next(),
    ];
    let by_clue = |clue: fn(&DesktopEntry) -> Option<&str>| {
        let fits = |entry: &&DesktopEntry| {
            clue(entry).is_some_and(|clue| names.iter().any(|it| it.eq_ignore_ascii_case(clue)))
        };
        entries.iter().filter(fits).min_by_key(|entry| !entry.is_listed)
    };
    clues
        .into_iter()
        .filter_map(by_clue)
        .min_by_key(|entry| !entry.is_listed)
        .map(|entry| entry.app.clone())
}

/// The first file of each id wins, which is how a person's own entry replaces or hides the system's.
fn collect(folder: &Path, prefix: &str, depth: usize, files: &mut BTreeMap<String, PathBuf>) {
    for item in folder.read_dir().into_iter().flatten().flatten() {
        let name = format!("{prefix}{}", item.file_name().to_string_lossy());
        if let Some(id) = name.strip_suffix(".desktop") {
            files.entry(id.to_owned()).or_insert_with(|| item.path());
        } else if depth > 0 {
            collect(&item.path(), &format!("{name}-"), depth - 1, files);
        }
    }
}

/// The person's own folder of this kind, then the system's, as the XDG Base Directory Specification orders them.
fn base_folders(kind: &str, under_home: &str, system: &str) -> Vec<PathBuf> {
    let variable = |suffix: &str| std::env::var_os(format!("XDG_{kind}_{suffix}")).filter(|value| !value.is_empty());
    let own = variable("HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(under_home)));
    own.into_iter()
        .chain(std::env::split_paths(
            &variable("DIRS").unwrap_or_else(|| system.into()),
        ))
        .collect()
}

fn data_folders() -> impl Iterator<Item = PathBuf> {
    base_folders("DATA", ".local/share", "/usr/local/share:/usr/share")
        .into_iter()
        .map(|it| it.join("applications"))
}

fn default_apps(mime_type: &str) -> Vec<String> {
    let desktops = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
    let mut names: Vec<_> = desktops
        .split(':')
        .map(|desktop| format!("{desktop}-mimeapps.list"))
        .collect();
    names.push("mimeapps.list".to_owned());
    let mut ids = Vec::new();
    for folder in base_folders("CONFIG", ".config", "/etc/xdg")
        .into_iter()
        .chain(data_folders())
    {
        for file in names
            .iter()
            .filter_map(|name| std::fs::read_to_string(folder.join(name)).ok())
        {
            let chosen = group(&file, "[Default Applications]")
                .remove(mime_type)
                .unwrap_or_default();
            ids.extend(list(chosen).map(|id| id.trim_end_matches(".desktop").to_owned()));
        }
    }
    ids
}
