//! What a question is about, as the screen shows it. A yes covers these things and no others.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;
use sayso_desktop::{Control, Role, Screen};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static RECIPIENT_FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(to|b?cc|send to|(add )?recipients?)\b|^(an|à|para|aan)\W*$"));
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w.+'-]+@[\w-]+(\.[\w-]+)*"));
static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\s:/,][^:/,]*\.(?<ending>[A-Za-z]\w{1,4})\b"));
static DOMAIN_ENDING: LazyLock<Regex> = LazyLock::new(|| pattern("^(com|org|net|edu|gov|io|co|uk|de|fr|test)$"));
static ATTACHMENT_COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(\d+) attachments?\b"));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^["“„«](.+)["”“»]"#));
static SELECTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^selection:|^\d.* selected\b"));

#[derive(Debug, PartialEq)]
pub struct QuestionSubject {
    /// The selected files or rows that are in view.
    pub selected: Vec<String>,
    /// How the app itself sums up a selection of several.
    pub summary: Option<String>,
    pub mail: Option<Mail>,
}

#[derive(Debug, PartialEq)]
pub struct Mail {
    pub recipients: Vec<String>,
    pub attachments: Vec<String>,
    pub body: String,
}

impl QuestionSubject {
    pub fn read(screen: &Screen) -> Self {
        let statuses = || {
            screen
                .controls
                .iter()
                .filter(|it| it.role == Role::StatusBar)
                .flat_map(texts)
        };
        let labels = screen
            .controls
            .iter()
            .filter(|it| it.role == Role::Label && it.showing)
            .flat_map(texts);
        let summary = statuses()
            .chain(labels)
            .find(|text| SELECTION.is_match(text))
            .map(|it| it.replace('|', ","));
        // Some icon views expose no items, and name the selected one only in the status bar.
        let quoted = statuses().find_map(|text| Some(QUOTED.captures(text)?[1].to_owned()));
        let is_told = quoted.is_some() || statuses().any(|text| SELECTION.is_match(text));
        let selected = match selection(screen, is_told) {
            names if names.is_empty() => quoted.into_iter().collect(),
            names => names,
        };
        Self {
            selected,
            summary,
            mail: Mail::read(screen),
        }
    }
}

fn texts(control: &Control) -> impl Iterator<Item = &str> {
    [control.name.as_str(), control.value.as_deref().unwrap_or_default()]
        .into_iter()
        .filter(|it| !it.is_empty())
}

fn is_within(screen: &Screen, control: &Control, area: &Control) -> bool {
    control.id == area.id || screen.ancestors(control).any(|it| it.id == area.id)
}

/// A sidebar has a selected row too, so this is the selection of the list with the focus, or else of the largest.
fn selection(screen: &Screen, needs_focus: bool) -> Vec<String> {
    let is_list = |it: &&Control| matches!(it.role, Role::List | Role::Table);
    let is_item = |it: &&Control| it.selected && matches!(it.role, Role::Row | Role::Cell | Role::Image);
    let focused = screen
        .focused()
        .and_then(|it| std::iter::once(it).chain(screen.ancestors(it)).find(is_list));
    let area = |it: &&Control| {
        it.bounds
            .map_or(0, |bounds| i64::from(bounds.width) * i64::from(bounds.height))
    };
    let list = match focused {
        None if needs_focus => return Vec::new(),
        None => screen.controls.iter().filter(is_list).max_by_key(area),
        list => list,
    };
    let is_outermost = |it: &&Control| !screen.ancestors(it).any(|it| is_item(&it));
    let is_in_list = |it: &&Control| list.is_none_or(|list| is_within(screen, it, list));
    let items: Vec<&Control> = screen
        .controls
        .iter()
        .filter(is_item)
        .filter(is_outermost)
        .filter(is_in_list)
        .collect();
    // Of several rows, the first column of each is enough.
    let name = |item: &&Control| {
        let after = screen.controls.iter().skip_while(|it| it.id != item.id).skip(1);
        let first = after
            .take_while(|it| is_within(screen, it, item))
            .find(|it| !it.name.is_empty());
        first
            .filter(|_| items.len() > 1 || item.name.is_empty())
            .unwrap_or(item)
            .name
            .clone()
    };
    items.iter().map(name).filter(|name| !name.is_empty()).collect()
}

impl Mail {
    fn read(screen: &Screen) -> Option<Self> {
        let is_field = |it: &Control| it.editable || it.role == Role::ComboBox;
        let takes_recipients = |it: &Control| is_field(it) && RECIPIENT_FIELD.is_match(&it.name);
        let field = screen.controls.iter().find(|it| takes_recipients(it))?;
        let form = screen
            .ancestors(field)
            .find(|it| matches!(it.role, Role::Form | Role::Dialog));
        let is_part = |it: &&Control| {
            !matches!(it.role, Role::Menu | Role::MenuItem | Role::Tab | Role::StatusBar)
                && form.is_none_or(|form| is_within(screen, it, form))
        };
        let parts: Vec<&Control> = screen.controls.iter().filter(is_part).collect();
        let first = parts.iter().position(|it| it.id == field.id)?;
        let last = parts.iter().rposition(|it| takes_recipients(it))?;

        // An address that has been entered becomes a chip beside its field, after the field's own label.
        let is_before_chips =
            |it: &&Control| is_field(it) || RECIPIENT_FIELD.is_match(&it.name) || screen.ancestors(it).any(is_field);
        let start = parts[..first].iter().rposition(is_before_chips).map_or(0, |at| at + 1);
        let is_after_chips = |it: &&Control| is_field(it) && !takes_recipients(it);
        let end = parts[last..]
            .iter()
            .position(is_after_chips)
            .map_or(parts.len(), |at| last + at);
        let mut recipients = IndexSet::new();
        for part in parts[start..end].iter().filter(|it| !is_after_chips(it)) {
            let is_in_field = screen.ancestors(part).any(takes_recipients);
            let entered = if is_field(part) {
                part.value.as_deref()
            } else {
                is_in_field.then_some(part.name.as_str())
            };
            // A contact may be shown by name alone.
            let names = entered
                .into_iter()
                .flat_map(|it| it.split([',', ';', '\u{fffc}']))
                .map(str::trim);
            recipients.extend(
                names
                    .filter(|it| !it.is_empty() && !it.contains('@'))
                    .map(str::to_owned),
            );
            recipients.extend(
                texts(part)
                    .flat_map(|it| ADDRESS.find_iter(it))
                    .map(|it| it.as_str().to_owned()),
            );
        }

        let body = parts[first..]
            .iter()
            .rfind(|it| it.editable && it.multiline && !takes_recipients(it));
        let is_written = |it: &Control| is_field(it) || screen.ancestors(it).any(is_field);
        let others: Vec<&Control> = parts[first..].iter().copied().filter(|it| !is_written(it)).collect();
        Some(Self {
            recipients: recipients.into_iter().collect(),
            attachments: attachments(&others),
            body: body.and_then(|it| it.value.clone()).unwrap_or_default(),
        })
    }
}

fn attachments(parts: &[&Control]) -> Vec<String> {
    let file_name = |text: &str| {
        let found = FILE_NAME
            .captures(text)
            .filter(|it| !text.contains('@') && !DOMAIN_ENDING.is_match(&it["ending"]));
        found.map(|it| it[0].to_owned())
    };
    let listed = parts.iter().flat_map(|it| texts(it)).flat_map(|it| it.split(", "));
    // Thunderbird shows a name and its ending apart.
    let found: IndexSet<String> = listed
        .filter_map(file_name)
        .map(|name| name.replace(" .", "."))
        .collect();
    // "Remove notes.txt" is the button beside "notes.txt".
    let repeats = |name: &String| name.strip_prefix("Remove ").is_some_and(|rest| found.contains(rest));
    let mut names: Vec<String> = found.iter().filter(|name| !repeats(name)).cloned().collect();
    // A list that is folded away still shows its count.
    let mut counts = parts
        .iter()
        .flat_map(|it| texts(it))
        .filter_map(|text| ATTACHMENT_COUNT.captures(text));
    let count = counts
        .next()
        .and_then(|it| it[1].parse::<usize>().ok())
        .unwrap_or_default();
    match count.saturating_sub(names.len()) {
        0 => {}
        1 => names.push("1 unnamed file".to_owned()),
        more => names.push(format!("{more} unnamed files")),
    }
    names
}
