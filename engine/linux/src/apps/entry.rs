//! One desktop entry, as the freedesktop.org Desktop Entry Specification defines it.

use std::collections::HashMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use sayso_desktop::App;

#[derive(Clone, Debug, Default)]
pub struct DesktopEntry {
    pub app: App,
    /// It belongs in a menu of apps. Others still own windows and open addresses.
    pub is_listed: bool,
    pub needs_terminal: bool,
    pub folder: Option<PathBuf>,
    pub window_class: String,
    pub mime_types: Vec<String>,
    /// The `Exec` line, split into words, with its field codes still in place.
    exec: Vec<String>,
}

/// The keys of one `[group]`, without their translations.
pub fn group<'a>(file: &'a str, heading: &str) -> HashMap<&'a str, &'a str> {
    let lines = file.trim_start_matches('\u{feff}').lines().map(str::trim);
    let inside = lines
        .skip_while(|line| *line != heading)
        .skip(1)
        .take_while(|line| !line.starts_with('['));
    let pairs = inside
        .filter_map(|line| line.split_once('='))
        .filter(|(key, _)| !key.ends_with(']'));
    pairs.map(|(key, value)| (key.trim_end(), value.trim_start())).collect()
}

pub fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(';').filter(|item| !item.is_empty())
}

pub fn is_installed(program: &str) -> bool {
    let runs = |file: &Path| {
        file.metadata()
            .is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    };
    let folders = std::env::var_os("PATH").unwrap_or_default();
    runs(Path::new(program)) && program.contains('/')
        || std::env::split_paths(&folders).any(|it| runs(&it.join(program)))
}

fn unescape(value: &str) -> String {
    let plain = |part: &str| {
        part.replace("\\s", " ")
            .replace("\\n", "\n")
            .replace("\\t", "\t")
            .replace("\\r", "\r")
    };
    value.split("\\\\").map(plain).collect::<Vec<_>>().join("\\")
}

impl DesktopEntry {
    /// `None` for what is deleted, not an application or not installed. `desktops` is `XDG_CURRENT_DESKTOP`.
    pub fn parse(id: &str, file: &str, desktops: &str) -> Option<Self> {
        let keys = group(file, "[Desktop Entry]");
        let text = |key: &str| {
            keys.get(key)
                .map(|value| unescape(value))
                .filter(|value| !value.is_empty())
        };
        let is_set = |key: &str| keys.get(key) == Some(&"true");
        let items = |key: &str| list(keys.get(key).unwrap_or(&"")).map(String::from).collect::<Vec<_>>();
        let names_this_desktop = |key: &str| items(key).iter().any(|name| desktops.split(':').any(|it| it == name));

        let exec = shlex::split(&text("Exec")?)?;
        let is_present = is_installed(exec.first()?) && text("TryExec").is_none_or(|program| is_installed(&program));
        if !is_present || is_set("Hidden") || text("Type").is_some_and(|kind| kind != "Application") {
            return None;
        }
        let is_for_here = !keys.contains_key("OnlyShowIn") || names_this_desktop("OnlyShowIn");
        let mut entry = Self {
            app: App {
                id: id.to_owned(),
                name: text("Name")?,
                aliases: Vec::new(),
                categories: items("Categories"),
            },
            is_listed: is_for_here && !is_set("NoDisplay") && !names_this_desktop("NotShowIn"),
            needs_terminal: is_set("Terminal"),
            folder: text("Path").map(PathBuf::from),
            window_class: text("StartupWMClass").unwrap_or_default(),
            mime_types: items("MimeType"),
            exec,
        };
        let aliases = [text("GenericName"), entry.own_program().map(String::from)]
            .into_iter()
            .flatten();
        entry.app.aliases = aliases
            .filter(|alias| !alias.eq_ignore_ascii_case(&entry.app.name))
            .collect();
        Some(entry)
    }

    /// The program's name, unless the entry opens just one part of it (`editor --preferences`) or it is a launcher.
    pub fn own_program(&self) -> Option<&str> {
        let (program, arguments) = self.exec.split_first()?;
        let name = program.rsplit('/').next()?;
        let is_namesake = self
            .app
            .id
            .rsplit('.')
            .next()
            .is_some_and(|id| id.eq_ignore_ascii_case(name));
        (is_namesake || arguments.iter().all(|argument| argument.starts_with('%'))).then_some(name)
    }

    /// The program and its arguments. An address is always one whole argument, so no shell ever reads it.
    pub fn words(&self, address: Option<&str>) -> Vec<String> {
        let mut address = address.map(String::from);
        let expand = |word: &String| match word.as_str() {
            "%u" | "%U" | "%f" | "%F" => address.take(),
            "%c" => Some(self.app.name.clone()),
            code if code.len() == 2 && code.starts_with('%') && code != "%%" => None,
            word => Some(word.split("%%").map(without_field_codes).collect::<Vec<_>>().join("%")),
        };
        let mut words: Vec<_> = self.exec.iter().filter_map(expand).collect();
        words.extend(address);
        words
    }
}

fn without_field_codes(word: &str) -> String {
    ["%u", "%U", "%f", "%F", "%i", "%c", "%k"]
        .iter()
        .fold(word.to_owned(), |word, code| word.replace(code, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(keys: &str) -> Option<DesktopEntry> {
        let file = format!(
            "\u{feff}[Desktop Entry]\r\nName=Pad\r\nName[de]=Block\r\n{keys}\r\n[Desktop Action x]\r\nName=X\r\n"
        );
        DesktopEntry::parse("org.example.pad", &file, "XFCE")
    }

    #[test]
    fn an_app_goes_by_its_generic_name_and_its_program() {
        let app = entry("Exec=/bin/cat %U\nGenericName = Text Editor\nCategories=Utility;TextEditor;")
            .unwrap()
            .app;
        assert_eq!(app.name, "Pad");
        assert_eq!(app.aliases, ["Text Editor", "cat"]);
        assert_eq!(app.categories, ["Utility", "TextEditor"]);
        assert!(entry("Exec=cat --preferences").unwrap().app.aliases.is_empty());
    }

    #[test]
    fn what_is_hidden_or_missing_is_not_offered() {
        for keys in [
            "Exec=cat\nHidden=true",
            "Exec=cat\nTryExec=no-such-program",
            "Exec=no-such-program",
            "Exec=\"cat",
        ] {
            assert!(entry(keys).is_none(), "{keys}");
        }
        for keys in ["NoDisplay=true", "OnlyShowIn=KDE;", "NotShowIn=XFCE;"] {
            assert!(!entry(&format!("Exec=cat\n{keys}")).unwrap().is_listed, "{keys}");
        }
    }

    #[test]
    fn quoting_is_undone_and_an_address_stays_one_argument() {
        let quoted = entry(r#"Exec=cat "two words" "a\\$b" 50%% %i %u --last"#).unwrap();
        assert_eq!(quoted.words(None), ["cat", "two words", "a$b", "50%", "--last"]);
        assert_eq!(
            quoted.words(Some("https://a.test/?q=a b;c"))[4],
            "https://a.test/?q=a b;c"
        );
        let script = entry(r#"Exec=sh -c "browse %u""#).unwrap();
        assert_eq!(
            script.words(Some("https://a.test/;x")),
            ["sh", "-c", "browse ", "https://a.test/;x"]
        );
    }
}
