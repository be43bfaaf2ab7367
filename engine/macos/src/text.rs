//! Whole texts and selections. macOS counts UTF-16 units, and Sayso counts Unicode scalar values.

use std::ops::Range;

use sayso_desktop::common::outline::outline;
use sayso_desktop::{Control, Error, InputGuard, ReadLimits, Result, Role, Text};

use crate::backend::SETTLING;
use crate::target::AxTarget;
use crate::walk::DEPTH_LIMIT;
use crate::{AxError, AxResult, Mac, System, Value};

const SELECTION: &str = "AXSelectedTextRange";
/// An editable web page has no value or range, and gives its text and selection by markers instead.
const MARKED_SELECTION: &str = "AXSelectedTextMarkerRange";
const START_MARKER: &str = "AXStartTextMarker";
/// A page's count of positions can differ from the length of its text, so a marker is measured and corrected.
const MARKER_TRIES: usize = 4;

impl<S: System> Mac<S> {
    pub(super) fn read_text(&self, target: &AxTarget<S::Element>) -> Result<Text> {
        if target.node.is_secure() {
            return Err(Error::Unsupported);
        }
        let element = &target.node.element;
        if is_editable_page(target) {
            match self.marked_text(element) {
                Ok(text) if !text.content.is_empty() => return Ok(text),
                // Only its leaves can tell an empty page from one that does not answer by markers.
                Ok(_) | Err(AxError::Unsupported) => {}
                Err(error) => return Err(self.explain(error, target.pid())),
            }
        }
        let slots = self.system.attributes(element, &["AXValue", SELECTION]);
        let slots = slots.map_err(|error| self.explain(error, target.pid()))?;
        let own = slots.first().and_then(Value::text);
        let content = match target.control.role {
            Role::Document if own.is_none_or(str::is_empty) => self.page_text(target)?,
            // An empty field may have no value at all.
            _ => own
                .or(target.control.editable.then_some(""))
                .ok_or(Error::Unsupported)?
                .to_owned(),
        };
        let selection = match slots.get(1) {
            Some(Value::Range(units)) if own == Some(&content) => units.clone(),
            _ => usize::MAX..usize::MAX,
        };
        let selection = scalar_at(&content, selection.start)..scalar_at(&content, selection.end);
        Ok(Text {
            content: if target.seen.place.in_page {
                with_plain_spaces(&content)
            } else {
                content
            },
            selection,
        })
    }

    /// A web page keeps its text in its leaves.
    fn page_text(&self, target: &AxTarget<S::Element>) -> Result<String> {
        let walk = self.walk_below(
            &target.node.element,
            &target.seen,
            DEPTH_LIMIT,
            ReadLimits::default().nodes,
        )?;
        let controls = outline(walk.found.into_iter().map(|found| found.control).collect());
        let texts = controls
            .into_iter()
            .filter(|it| matches!(it.role, Role::Label | Role::Heading | Role::Link));
        Ok(texts
            .map(|text| text.value.unwrap_or(text.name))
            .collect::<Vec<_>>()
            .join("\n"))
    }

    fn marked_text(&self, page: &S::Element) -> AxResult<Text> {
        let slots = self
            .system
            .attributes(page, &[START_MARKER, "AXEndTextMarker", MARKED_SELECTION])?;
        let [Value::Marker(start), Value::Marker(end), selected] = &slots[..] else {
            return Err(AxError::Unsupported);
        };
        let content = self.text_between(page, start, end)?;
        let length = content.chars().count();
        let position = |marker| Ok(self.text_between(page, start, marker)?.chars().count().min(length));
        let (one, other) = match selected {
            Value::Span(anchor, caret) => (position(anchor)?, position(caret)?),
            _ => (length, length),
        };
        Ok(Text {
            content: with_plain_spaces(&content),
            selection: one.min(other)..one.max(other),
        })
    }

    /// The words that a page draws within one of its elements.
    pub(super) fn text_within(&self, element: &S::Element) -> Option<String> {
        let span = self.system.ask(
            element,
            "AXTextMarkerRangeForUIElement",
            Value::Element(element.clone()),
        );
        let Ok(Value::Span(from, to)) = span else { return None };
        self.text_between(element, &from, &to).ok()
    }

    fn text_between(&self, page: &S::Element, from: &[u8], to: &[u8]) -> AxResult<String> {
        match self
            .system
            .ask(page, "AXStringForTextMarkerRange", Value::Span(from.into(), to.into()))
        {
            Ok(Value::Text(text)) => Ok(text),
            // Where there is no text, there may be no value.
            Ok(_) | Err(AxError::Unsupported) => Ok(String::new()),
            Err(error) => Err(error),
        }
    }

    /// The marker with this many UTF-16 units of text before it.
    fn marker_at(&self, page: &S::Element, units: usize) -> Option<Vec<u8>> {
        let Value::Marker(start) = self.peek(page, START_MARKER) else {
            return None;
        };
        if units == 0 {
            return Some(start);
        }
        let mut index = units;
        for _ in 0..MARKER_TRIES {
            let found = self
                .system
                .ask(page, "AXTextMarkerForIndex", Value::Number(index as f64));
            let Ok(Value::Marker(marker)) = found else { return None };
            let before = self.text_between(page, &start, &marker).ok()?.encode_utf16().count();
            if before == units {
                return Some(marker);
            }
            index = (index + units).checked_sub(before)?;
        }
        None
    }

    /// Confirmed by reading back, since whatever is typed next replaces the selection.
    pub(super) fn select_text(&self, chosen: &Control, range: Range<usize>, clearance: &dyn InputGuard) -> Result<()> {
        self.recheck(chosen)?;
        clearance.proceed()?;
        let target = self.recheck(chosen)?;
        let (element, content) = (&target.node.element, self.read_text(&target)?.content);
        if range.start > range.end || range.end > content.chars().count() {
            return Err(Error::Changed);
        }
        let unit_at = |scalar| content.chars().take(scalar).map(char::len_utf16).sum::<usize>();
        let is_selected = if is_editable_page(&target) {
            let marker = |scalar| self.marker_at(element, unit_at(scalar)).ok_or(Error::Unsupported);
            let wanted = Value::Span(marker(range.start)?, marker(range.end)?);
            self.sent(self.system.set(element, MARKED_SELECTION, wanted), target.pid())?;
            // Two markers can differ and stand for the same place.
            self.comes_true(SETTLING, || {
                self.marked_text(element).is_ok_and(|now| now.selection == range)
            })
        } else {
            let wanted = Value::Range(unit_at(range.start)..unit_at(range.end));
            self.sent(self.system.set(element, SELECTION, wanted.clone()), target.pid())?;
            self.comes_true(SETTLING, || self.peek(element, SELECTION) == wanted)
        };
        is_selected.then_some(()).ok_or(Error::Unsupported)
    }
}

/// Such as the body of a message in Mail.
fn is_editable_page<E>(target: &AxTarget<E>) -> bool {
    target.control.role == Role::Document && target.control.editable
}

/// A page keeps a typed space as a no-break space wherever it would otherwise collapse.
fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', " ")
}

/// How many whole characters lie before this UTF-16 position.
fn scalar_at(content: &str, unit: usize) -> usize {
    let mut end = 0;
    let is_before = |character: &char| {
        end += character.len_utf16();
        end <= unit
    };
    content.chars().take_while(is_before).count()
}
