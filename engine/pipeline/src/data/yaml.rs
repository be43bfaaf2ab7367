//! YAML as a tree that remembers where each part was written.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_path_to_error::Segment;
use serde_saphyr::{Location, Spanned};

use super::conform::conform;
use super::{Place, Problem, Problems, odd_spaces};

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub value: Node,
}

impl Node {
    pub fn parse(text: &str, file: &Arc<str>) -> Result<Self, Problem> {
        let text = text.trim_start_matches('\u{feff}');
        match odd_spaces::find(text, file, |text| Self::parse_strictly(text, file).ok()) {
            Some(problem) => Err(problem),
            None => Self::parse_strictly(text, file),
        }
    }

    fn parse_strictly(text: &str, file: &Arc<str>) -> Result<Self, Problem> {
        // "yes" and "no" are words that people say to Sayso, so they must not turn into booleans.
        let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
        match serde_saphyr::from_str_with_options::<Spanned<Raw>>(text, options) {
            Ok(raw) => Ok(Self::locate(raw, file, text)),
            Err(error) => {
                let place = error
                    .location()
                    .map_or_else(|| Place::whole(Arc::clone(file)), |at| place(file, at));
                let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
                let message = message
                    .rsplit_once(" at line ")
                    .map_or(message.as_str(), |(cause, _)| cause);
                let help = match text.trim_start().starts_with("```") {
                    true => "remove the lines of backticks, which came with the pasted text",
                    false => {
                        "indent with spaces, close each bracket, and put quotes around text that holds `: ` or `{`"
                    }
                };
                Err(place.problem(format!("this is not valid YAML: {message}")).help(help))
            }
        }
    }

    fn locate(raw: Spanned<Raw>, file: &Arc<str>, text: &str) -> Self {
        let entry = |(key, value): (Spanned<String>, Spanned<Raw>)| Entry {
            place: place(file, key.referenced),
            key: key.value,
            value: Self::locate(value, file, text),
        };
        let content = match raw.value {
            // `007` and `1.10` stay text, so that they are typed as written. Where a number is wanted, they still are one.
            Raw::Scalar(value @ (Value::Number(_) | Value::Bool(_))) => match spelling(text, raw.defined) {
                Some(written) if !is_plain_json(written) => Content::Scalar(written.into()),
                _ => Content::Scalar(value),
            },
            Raw::Scalar(value) => Content::Scalar(value),
            Raw::List(items) => Content::List(items.into_iter().map(|item| Self::locate(item, file, text)).collect()),
            Raw::Map(entries) => Content::Map(entries.into_iter().map(entry).collect()),
        };
        Self {
            place: place(file, raw.referenced),
            content,
        }
    }

    /// Checks the tree against the schema of `T`, reporting every unknown key and wrong type at once, and reads it.
    pub fn read<T: DeserializeOwned + JsonSchema>(&self) -> Result<T, Problems> {
        let value = self.conform_to(schemars::schema_for!(T).as_value())?;
        serde_path_to_error::deserialize(value).map_err(|error| {
            let step = |node: &'_ Self, segment: &Segment| match segment {
                Segment::Seq { index } => node.items().get(*index).cloned(),
                Segment::Map { key } | Segment::Enum { variant: key } => node.get(key).cloned(),
                Segment::Unknown => None,
            };
            let node = error
                .path()
                .iter()
                .fold(self.clone(), |node, segment| step(&node, segment).unwrap_or(node));
            node.place.problem(error.inner().to_string()).into()
        })
    }

    /// The tree as JSON that fits `schema`.
    pub fn conform_to(&self, schema: &Value) -> Result<Value, Problems> {
        conform(self, schema)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()
            .iter()
            .find(|entry| entry.key == key)
            .map(|entry| &entry.value)
    }

    /// The place of the deepest part that exists along `keys`, where a number picks from a list.
    pub fn place_of(&self, keys: &[&str]) -> &Place {
        let Some((key, rest)) = keys.split_first() else {
            return &self.place;
        };
        let child = self.get(key).or_else(|| self.items().get(key.parse::<usize>().ok()?));
        child.map_or(&self.place, |child| child.place_of(rest))
    }

    /// Empty unless this is a map.
    pub fn entries(&self) -> &[Entry] {
        match &self.content {
            Content::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Map(entries) => entries
                .iter()
                .map(|entry| (entry.key.clone(), entry.value.to_json()))
                .collect(),
        }
    }

    /// JSON as a tree whose every part is at `place`.
    pub fn from_json(value: &Value, place: &Place) -> Self {
        let entry = |(key, value): (&String, &Value)| Entry {
            key: key.clone(),
            place: place.clone(),
            value: Self::from_json(value, place),
        };
        let content = match value {
            Value::Array(items) => Content::List(items.iter().map(|item| Self::from_json(item, place)).collect()),
            Value::Object(entries) => Content::Map(entries.iter().map(entry).collect()),
            scalar => Content::Scalar(scalar.clone()),
        };
        Self {
            place: place.clone(),
            content,
        }
    }

    /// Lays `other` over this: maps merge key by key, and anything else is replaced.
    pub fn merge(&mut self, other: Self) {
        match (&mut self.content, other.content) {
            (Content::Map(entries), Content::Map(newer)) => {
                for entry in newer {
                    match entries.iter_mut().find(|known| known.key == entry.key) {
                        Some(known) => known.value.merge(entry.value),
                        None => entries.push(entry),
                    }
                }
            }
            (Content::Map(_), Content::Scalar(Value::Null)) => {}
            (_, content) => {
                *self = Self {
                    place: other.place,
                    content,
                }
            }
        }
    }
}

fn place(file: &Arc<str>, at: Location) -> Place {
    Place {
        file: Arc::clone(file),
        line: at.line(),
        column: at.column(),
    }
}

fn is_plain_json(written: &str) -> bool {
    written
        .parse::<Value>()
        .map(|value| value.to_string())
        .is_ok_and(|printed| printed == written)
}

fn spelling(text: &str, at: Location) -> Option<&str> {
    let (start, length) = (at.span().byte_offset()? as usize, at.span().byte_len()? as usize);
    text.get(start..start + length)
}

enum Raw {
    Scalar(Value),
    List(Vec<Spanned<Raw>>),
    Map(Vec<(Spanned<String>, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $kind:ty),*) => {
        $(fn $method<E: de::Error>(self, value: $kind) -> Result<Raw, E> {
            Ok(Raw::Scalar(value.into()))
        })*
    };
}

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("plain YAML")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Raw, E> {
        Ok(Raw::Scalar(Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<Raw, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Raw::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Raw::Map)
    }
}
