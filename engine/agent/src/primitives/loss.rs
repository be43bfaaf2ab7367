//! Which of a document's text an edit may remove with no question.

use std::ops::Range;
use std::sync::Arc;

use sayso_desktop::{Control, Role, Screen, Text};

use crate::action::Effect;

/// The most characters of a selection that are typed over unasked: about a line, which is soon said again.
const SHORT: usize = 80;

/// How the text that an edit removes came to be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The person's words named it, or it is what Sayso has just written.
    Named,
    /// It happens to be selected.
    Selected,
    /// The words named only the field that holds it.
    Unnamed,
}

impl Removal {
    /// The characters in `range`, if removing them needs a yes.
    pub(super) fn loss(self, field: &Control, text: &Text, range: &Range<usize>) -> Option<String> {
        let removed: String = text.content.chars().skip(range.start).take(range.len()).collect();
        let removed = removed.trim();
        let is_loss = match self {
            Self::Named => false,
            Self::Selected => removed.contains(['\n', '\r', '\u{2028}', '\u{2029}']) || removed.chars().count() > SHORT,
            Self::Unnamed => !removed.is_empty(),
        };
        (is_loss && is_document(field)).then(|| removed.to_owned())
    }
}

pub(super) fn is_document(field: &Control) -> bool {
    field.multiline && field.role != Role::Terminal
}

pub(super) fn discard(screen: &Arc<Screen>, field: &Control, text: String) -> Effect {
    Effect::Discard { screen: Arc::clone(screen), field: field.clone(), text }
}
