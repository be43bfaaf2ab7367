//! What macOS hands back. An app may put any type in any slot, so each accessor answers only for its own.

use std::ops::Range;

use sayso_desktop::Rect;

/// Further than any display reaches, and small enough that sums of coordinates cannot overflow.
const FARTHEST: f64 = 1e8;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<E> {
    /// Null, an error in a slot, or a type that Sayso has no use for.
    #[default]
    Missing,
    Flag(bool),
    Number(f64),
    Text(String),
    Point(f64, f64),
    Size(f64, f64),
    /// In UTF-16 units.
    Range(Range<usize>),
    /// A place in a web page's text, in bytes that only its app can read.
    Marker(Vec<u8>),
    /// From one such place to another.
    Span(Vec<u8>, Vec<u8>),
    Element(E),
    List(Vec<Self>),
    Map(Vec<(String, Self)>),
}

impl<E> Value<E> {
    pub fn flag(&self) -> Option<bool> {
        self.number().map(|number| number != 0.0)
    }

    pub fn is_true(&self) -> bool {
        self.flag() == Some(true)
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Flag(flag) => Some(f64::from(*flag)),
            Self::Number(number) if number.is_finite() => Some(*number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Text that is not blank, trimmed.
    pub fn words(&self) -> Option<&str> {
        self.text().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn element(&self) -> Option<&E> {
        if let Self::Element(element) = self {
            Some(element)
        } else {
            None
        }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn elements(&self) -> impl Iterator<Item = &E> {
        self.items().iter().filter_map(Self::element)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }

    pub fn get(&self, key: &str) -> &Self {
        let entries = if let Self::Map(entries) = self {
            &entries[..]
        } else {
            &[]
        };
        entries
            .iter()
            .find(|(name, _)| name == key)
            .map_or(&Self::Missing, |(_, value)| value)
    }
}

/// `None` for the infinite and absurd frames that some apps give to hidden views.
pub(super) fn rect(x: f64, y: f64, width: f64, height: f64) -> Option<Rect> {
    let whole = |number: f64| (number.abs() < FARTHEST).then(|| number.round() as i32);
    Some(Rect {
        x: whole(x)?,
        y: whole(y)?,
        width: whole(width)?,
        height: whole(height)?,
    })
}

/// What two areas share, if it is large enough to see and click.
pub(super) fn overlap(a: Rect, b: Rect) -> Option<Rect> {
    a.intersection(b)
        .filter(|shared| shared.width >= 2 && shared.height >= 2)
}
