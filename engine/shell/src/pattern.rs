//! A regular expression in a data file.

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

/// A regular expression, which may match anywhere unless it is anchored.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct PathPattern(#[schemars(with = "String")] Regex);

impl TryFrom<String> for PathPattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        Regex::new(&source)
            .map(Self)
            .map_err(|error| format!("this is not a regular expression: {error}"))
    }
}

impl std::ops::Deref for PathPattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        &self.0
    }
}
