//! The comment line by which a copy says what it was copied from.

use sha2::{Digest, Sha256};

pub const SCHEMA_POINTER: &str = "# yaml-language-server: $schema=";
/// With the version of its format. The file's name and checksum follow.
const STAMP: &str = "# sayso-copy v1 ";
/// What the last release that wrote no stamps shipped, as `sha256sum` prints it. It never changes.
const UNSTAMPED: &str = include_str!("unstamped.sha256");

/// A file of the user's, taken apart.
pub struct Copied<'a> {
    /// The line that points an editor at the schema, or nothing.
    pub pointer: &'a str,
    /// The checksum of the shipped file that it started as.
    pub origin: Option<&'a str>,
    /// The checksum of what it holds now.
    pub present: String,
}

impl<'a> Copied<'a> {
    pub fn parse(name: &str, text: &'a str) -> Self {
        let split_off = |start: &str, text: &'a str| match text.find('\n') {
            Some(end) if text.starts_with(start) => text.split_at(end + 1),
            _ => ("", text),
        };
        let (pointer, rest) = split_off(SCHEMA_POINTER, text);
        let (_, body) = split_off(STAMP, rest);
        // A copy under another name is the user's own file, whatever its stamp says.
        let stamped = text
            .lines()
            .find_map(|line| line.strip_prefix(STAMP)?.strip_prefix(name)?.strip_prefix(' '));
        let listed = || {
            UNSTAMPED
                .lines()
                .find_map(|line| line.strip_suffix(name)?.strip_suffix("  "))
        };
        Self {
            pointer,
            origin: stamped.map(str::trim).or_else(listed),
            present: checksum(body),
        }
    }
}

/// The text of a new copy. Every kind of data file takes `#` comments.
pub fn stamped(name: &str, pointer: &str, shipped: &str) -> String {
    format!("{pointer}{STAMP}{name} {}\n{shipped}", checksum(shipped))
}

/// Line ends do not count, since version control changes them unasked.
pub fn checksum(text: &str) -> String {
    hex::encode(Sha256::digest(text.replace("\r\n", "\n")))
}
