//! A fault in a data file, with its place and its cure.

use std::fmt;
use std::sync::Arc;

/// A position in a file. Line 0 stands for the whole file, or for a command-line option.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: Arc<str>,
    pub line: u64,
    pub column: u64,
}

impl Place {
    pub fn whole(file: impl Into<Arc<str>>) -> Self {
        Self {
            file: file.into(),
            line: 0,
            column: 0,
        }
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem {
            place: Some(self.clone()),
            ..Problem::new(message)
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(out, "{}", self.file),
            line => write!(out, "{}:{line}:{}", self.file, self.column),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub place: Option<Place>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            place: None,
            message: message.into(),
            help: None,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Offers the known name nearest to `given`, or else lists the known names.
    pub fn suggest(self, given: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        match nearest(given, known.iter().map(String::as_str)) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if known.is_empty() => self.help("none is allowed here, so remove it"),
            None => self.help(format!("choose from: {}", known.join(", "))),
        }
    }
}

/// The name that `given` is most likely a slip for.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&given.to_lowercase(), &name.to_lowercase());
    let scored = known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= 0.55);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{place}: ")?;
        }
        write!(out, "{}", self.message)?;
        self.help.iter().try_for_each(|help| write!(out, "\n  help: {help}"))
    }
}

impl std::error::Error for Problem {}

/// Every fault found, so that one pass of editing can fix them all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// More than anyone fixes in one pass. The rest are found at the next.
    const MOST: usize = 200;

    pub fn push(&mut self, problem: Problem) {
        if self.0.len() < Self::MOST && !self.0.contains(&problem) {
            self.0.push(problem);
        }
    }

    /// The value of a step that went well; the problems of one that did not are added to these.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result
            .map_err(|problems| problems.into().0.into_iter().for_each(|problem| self.push(problem)))
            .ok()
    }

    /// `value`, unless anything was wrong.
    pub fn or<T>(mut self, value: T) -> Result<T, Self> {
        self.0.sort_by(|a, b| a.place.cmp(&b.place));
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}",
            self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
        )
    }
}

impl std::error::Error for Problems {}

/// Refuses a setting that is outside its range.
pub fn check_range<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<(), Problem> {
    let help = format!("choose from {} to {}", range.start(), range.end());
    if range.contains(&value) {
        Ok(())
    } else {
        Err(Problem::new(format!("`{name}` cannot be {value}")).help(help))
    }
}
