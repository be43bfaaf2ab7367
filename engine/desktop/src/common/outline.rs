//! Turns a toolkit's raw tree into the controls that a person would point at.

use std::collections::{HashMap, HashSet};

use crate::{Control, ControlId, Role};

/// How many characters of its text a control carries.
pub const VALUE_LENGTH: usize = 2000;
const NAME_LENGTH: usize = 300;
/// How far below itself an unnamed control looks for words.
const BORROWING_DEPTH: usize = 4;
/// Stands in a text where a child element sits.
pub const EMBEDDED_OBJECT: char = '\u{fffc}';

/// One line, without placeholders for embedded objects or marks of writing direction.
pub fn tidy_name(name: &str) -> String {
    let is_gap = |it: char| {
        it.is_whitespace()
            || matches!(
                it,
                EMBEDDED_OBJECT | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{2069}'
            )
    };
    let words: Vec<_> = name.split(is_gap).filter(|word| !word.is_empty()).collect();
    clip(words.join(" "), NAME_LENGTH)
}

/// The words that a control shows, unless they are its name or are only signs.
pub fn caption(shown: &str, name: &str) -> String {
    let shown = tidy_name(shown);
    let is_new = shown.contains(char::is_alphanumeric) && shown.to_lowercase() != name.to_lowercase();
    if is_new { shown } else { String::new() }
}

/// Whether words drawn inside it are what a person calls it.
pub fn has_caption(role: Role) -> bool {
    use Role::*;
    matches!(role, Button | Link | MenuItem | Tab | CheckBox | RadioButton)
}

pub fn clip_value(value: &str) -> String {
    clip(value.replace(EMBEDDED_OBJECT, ""), VALUE_LENGTH)
}

fn clip(mut text: String, length: usize) -> String {
    if text.len() > length {
        text.truncate(text.char_indices().nth(length).map_or(text.len(), |(at, _)| at));
    }
    text
}

/// `raw` is every node in any order, so long as siblings are in theirs. The result is in reading order, with no
/// anonymous containers and no labels that only repeat their control, and with unnamed controls named by their content.
pub fn outline(mut raw: Vec<Control>) -> Vec<Control> {
    let positions: HashMap<ControlId, usize> = raw.iter().enumerate().map(|(at, control)| (control.id, at)).collect();
    let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); raw.len()]);
    for (at, control) in raw
        .iter()
        .enumerate()
        .filter(|(at, control)| positions[&control.id] == *at)
    {
        match control.parent.and_then(|parent| positions.get(&parent)) {
            Some(parent) => children[*parent].push(at),
            None => roots.push(at),
        }
    }
    let mut kept: Vec<Control> = Vec::with_capacity(raw.len());
    let mut pending: Vec<(usize, Option<usize>)> = roots.into_iter().rev().map(|at| (at, None)).collect();
    while let Some((at, mut parent)) = pending.pop() {
        if raw[at].name.is_empty() {
            name_by_content(&mut raw, &children, at);
        } else if raw[at].caption.is_empty() && has_caption(raw[at].role) {
            raw[at].caption = caption(
                &labels_below(&raw, &children, at, BORROWING_DEPTH).join(" "),
                &raw[at].name,
            );
        }
        let mut control = std::mem::take(&mut raw[at]);
        if is_worth_keeping(&control, parent.map(|parent| &kept[parent])) {
            control.parent = parent.map(|parent| kept[parent].id);
            control.value = control.value.filter(|_| !control.secure);
            if control.description == control.name {
                control.description.clear();
            }
            parent = Some(kept.len());
            kept.push(control);
        }
        pending.extend(children[at].iter().rev().map(|child| (*child, parent)));
    }
    kept
}

pub fn is_named_by_content(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Button | Link | MenuItem | Tab | Row | Heading | CheckBox | RadioButton
    )
}

/// A box does not answer to the names of several controls within it: a click on it would hit whichever is in the middle.
fn name_by_content(raw: &mut [Control], children: &[Vec<usize>], at: usize) {
    let role = raw[at].role;
    if !is_named_by_content(role) && (role != Role::Cell || !raw[at].pressable) {
        return;
    }
    let mut words = words_below(raw, children, at, None, BORROWING_DEPTH);
    let owners: HashSet<_> = words.iter().filter_map(|(owner, _)| *owner).collect();
    let holds_several = owners.len() > 1 && role != Role::Heading;
    let has_own_words = words.iter().any(|(owner, _)| owner.is_none());
    words.retain(|(owner, _)| owner.is_none() || !(holds_several && has_own_words));
    raw[at].name = tidy_name(&words.iter().map(|(_, words)| *words).collect::<Vec<_>>().join(", "));
    if holds_several && !has_own_words {
        raw[at].pressable = false;
        raw[at].role = if matches!(role, Role::Row | Role::Cell) {
            role
        } else {
            Role::Group
        };
    }
}

/// Each name, with the control that it belongs to if that can be pressed by itself. A row's cells go with the row.
fn words_below<'a>(
    raw: &'a [Control],
    children: &[Vec<usize>],
    at: usize,
    owner: Option<usize>,
    depth: usize,
) -> Vec<(Option<usize>, &'a str)> {
    let words_of = |at: &usize| {
        let child = &raw[*at];
        let owner = owner.or((child.pressable && child.role != Role::Cell).then_some(*at));
        match child.name.as_str() {
            _ if matches!(child.role, Role::Menu | Role::MenuItem) => Vec::new(),
            "" if depth > 1 => words_below(raw, children, *at, owner, depth - 1),
            "" => Vec::new(),
            name => vec![(owner, name)],
        }
    };
    children[at].iter().flat_map(words_of).collect()
}

/// The text in sight within a control, without that of other controls, such as the page under a tab.
fn labels_below<'a>(raw: &'a [Control], children: &[Vec<usize>], at: usize, depth: usize) -> Vec<&'a str> {
    let is_within = |child: &Control| match (child.bounds, raw[at].bounds) {
        (Some(inner), Some(outer)) => outer.intersection(inner).is_some(),
        _ => raw[at].role != Role::Tab,
    };
    let labels_of = |child: &usize| match &raw[*child] {
        it if it.pressable || !is_within(it) => Vec::new(),
        it if it.role == Role::Label => Vec::from_iter(it.showing.then_some(it.name.as_str())),
        _ if depth > 1 => labels_below(raw, children, *child, depth - 1),
        _ => Vec::new(),
    };
    children[at].iter().flat_map(labels_of).collect()
}

fn is_worth_keeping(control: &Control, parent: Option<&Control>) -> bool {
    if control.focused || control.editable || control.range.is_some() {
        return true;
    }
    let has_words = !control.name.is_empty() || control.value.as_ref().is_some_and(|value| !value.trim().is_empty());
    let repeats = |parent: &Control| {
        parent.name == control.name && !matches!(parent.role, Role::Window | Role::Dialog | Role::Document)
    };
    match control.role {
        Role::Label | Role::Image | Role::Cell if control.value.is_none() && parent.is_some_and(repeats) => false,
        Role::Label | Role::Image | Role::Group | Role::Other => has_words || control.pressable,
        Role::Cell => has_words || control.checked.is_some(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(id: u64, parent: u64, role: Role, name: &str) -> Control {
        Control {
            id: ControlId(id),
            parent: Some(ControlId(parent)),
            role,
            name: name.into(),
            ..Control::default()
        }
    }

    #[test]
    fn a_breadth_first_tree_comes_out_in_reading_order_without_its_scaffolding() {
        let controls = outline(vec![
            node(1, 0, Role::Window, "Mail"),
            node(2, 1, Role::Group, ""),
            node(3, 1, Role::Row, ""),
            node(4, 2, Role::Button, ""),
            node(5, 3, Role::Cell, "Ada"),
            node(6, 3, Role::Cell, "Lunch"),
            node(7, 4, Role::Label, "Send"),
        ]);
        let seen: Vec<_> = controls
            .iter()
            .map(|it| (it.name.as_str(), it.parent.map(|id| id.0)))
            .collect();
        assert_eq!(
            seen,
            [
                ("Mail", None),
                ("Send", Some(1)),
                ("Ada, Lunch", Some(1)),
                ("Ada", Some(3)),
                ("Lunch", Some(3))
            ]
        );
    }

    fn pressable(id: u64, parent: u64, role: Role, name: &str) -> Control {
        Control {
            pressable: true,
            ..node(id, parent, role, name)
        }
    }

    fn targets(raw: Vec<Control>) -> Vec<String> {
        outline(raw)
            .into_iter()
            .filter(|it| it.pressable)
            .map(|it| it.name)
            .collect()
    }

    #[test]
    fn a_box_does_not_answer_to_the_controls_within_it() {
        let holding = |role| {
            vec![
                pressable(1, 0, role, ""),
                pressable(2, 1, Role::Button, "Keep"),
                pressable(3, 1, Role::Link, "Bin"),
            ]
        };
        assert_eq!(targets(holding(Role::Button)), ["Keep", "Bin"]);
        assert_eq!(targets(holding(Role::Row)), ["Keep", "Bin"]);
        let letter = [holding(Role::Row), vec![node(4, 1, Role::Label, "Lunch")]].concat();
        assert_eq!(targets(letter), ["Lunch", "Keep", "Bin"]);
    }

    #[test]
    fn a_cell_that_can_be_chosen_is_named_by_its_own_words() {
        let cells = vec![
            pressable(1, 0, Role::Cell, ""),
            pressable(2, 0, Role::Cell, ""),
            node(3, 1, Role::Label, "Taxes"),
            node(4, 2, Role::Label, "budget.ods"),
        ];
        assert_eq!(targets(cells), ["Taxes", "budget.ods"]);
    }

    #[test]
    fn the_words_on_a_control_are_its_caption_where_they_are_not_its_name() {
        let shown = |name: &str, words: &str| {
            let label = Control {
                showing: true,
                ..node(2, 1, Role::Label, words)
            };
            outline(vec![pressable(1, 0, Role::Button, name), label])
                .remove(0)
                .caption
        };
        assert_eq!(
            [
                shown("Submit form", "Continue"),
                shown("Send", "SEND"),
                shown("Close", "×")
            ],
            ["Continue", "", ""]
        );
    }

    #[test]
    fn a_password_never_comes_out() {
        let field = Control {
            secure: true,
            value: Some("hunter2".into()),
            ..node(1, 0, Role::TextField, "")
        };
        assert_eq!(outline(vec![field])[0].value, None);
    }

    #[test]
    fn names_are_one_clean_line() {
        assert_eq!(tidy_name(" Save\n\u{fffc} \u{2068}all\u{2069} "), "Save all");
        assert_eq!(clip_value(&"é".repeat(3000)).chars().count(), VALUE_LENGTH);
    }
}
