//! Which of a document's text an edit may remove with no question.

use std::ops::Range;
use std::sync::Arc;

use sayso_desktop::{Control, Role, Screen, Text};

use crate::action::Effect;
use crate::world::World;

/// The most characters of a selection that are typed over unasked: about a line, which is soon said again.
const SHORT: usize = 80;

/// How the text that an edit removes came to be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The person's words named it, or it is what Sayso has just written.
    Named,
    /// It happens to be selected, along with this text outside the field.
    Selected { before: String, after: String },
    /// The words named only the field that holds it.
    Unnamed,
}

impl Removal {
    /// A word processor may show each paragraph as a field, with a selection that runs on through its neighbours.
    pub(super) fn of_selection(screen: &Screen, field: &Control, text: Option<&Text>, world: &World) -> Self {
        let is_paragraph = |it: &&Control| it.editable && it.multiline && it.name.is_empty();
        let document = |it: &Control| {
            screen
                .ancestors(it)
                .find(|it| it.role == Role::Document)
                .map(|it| it.id)
        };
        let own = Some(field)
            .filter(|field| field.focused && is_paragraph(field))
            .and_then(document);
        let paragraphs: Vec<&Control> = screen
            .controls
            .iter()
            .filter(is_paragraph)
            .filter(|it| own.is_some() && document(it) == own)
            .collect();
        let Some((text, at)) = text.zip(paragraphs.iter().position(|it| it.id == field.id)) else {
            return Self::Selected {
                before: String::new(),
                after: String::new(),
            };
        };
        // A blank paragraph shows no selection even when it is in one.
        let selected = |paragraph: &&Control| {
            let text = world.sight().text(paragraph.id).ok()?;
            (text.content.is_empty() || !text.selection.is_empty()).then(|| characters(&text, &text.selection))
        };
        let earlier = if text.selection.start == 0 {
            &paragraphs[..at]
        } else {
            &[]
        };
        let later = if text.selection.end == text.content.chars().count() {
            &paragraphs[at + 1..]
        } else {
            &[]
        };
        Self::Selected {
            before: earlier
                .iter()
                .rev()
                .map_while(selected)
                .fold(String::new(), |all, it| it + "\n" + &all),
            after: later
                .iter()
                .map_while(selected)
                .fold(String::new(), |all, it| all + "\n" + &it),
        }
    }

    /// What removing the characters in `range` would lose, if that needs a yes.
    pub(super) fn loss(&self, field: &Control, text: &Text, range: &Range<usize>) -> Option<String> {
        let removed = characters(text, range);
        let (removed, is_loss) = match self {
            Self::Named => return None,
            Self::Selected { before, after } => {
                let runs_on = !before.trim().is_empty() || !after.trim().is_empty();
                let spans_lines = removed.trim().contains(['\n', '\r', '\u{2028}', '\u{2029}']);
                (
                    format!("{before}{removed}{after}"),
                    runs_on || spans_lines || removed.chars().count() > SHORT,
                )
            }
            Self::Unnamed => (removed, true),
        };
        Some(removed.trim().to_owned()).filter(|removed| is_loss && is_document(field) && !removed.is_empty())
    }
}

fn characters(text: &Text, range: &Range<usize>) -> String {
    text.content.chars().skip(range.start).take(range.len()).collect()
}

pub fn is_document(field: &Control) -> bool {
    field.multiline && field.role != Role::Terminal
}

pub fn discard(screen: &Arc<Screen>, field: &Control, text: String) -> Effect {
    Effect::Discard {
        screen: Arc::clone(screen),
        field: field.clone(),
        text,
    }
}
