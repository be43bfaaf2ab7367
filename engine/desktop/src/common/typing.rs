//! Cuts text into what can be sent in one go.

use crate::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keystroke<'a> {
    /// Printable characters only.
    Text(&'a str),
    /// Return or Tab.
    Key(Key),
}

/// Runs of at most `longest` UTF-16 units, never splitting a character. A line break of any style is one Return.
/// Other control characters are left out: as keys they would erase, escape or interrupt.
pub fn pieces(text: &str, longest: usize) -> Vec<Keystroke<'_>> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '\r' if rest.starts_with("\r\n") => {}
            '\n' | '\r' => pieces.push(Keystroke::Key(Key::Return)),
            '\t' => pieces.push(Keystroke::Key(Key::Tab)),
            _ if first.is_control() => {}
            _ => {
                let mut units = first.len_utf16();
                let fits = |next: &char| {
                    units += next.len_utf16();
                    units <= longest && !next.is_control()
                };
                length += rest.chars().skip(1).take_while(fits).map(char::len_utf8).sum::<usize>();
                pieces.push(Keystroke::Text(&rest[..length]));
            }
        }
        rest = &rest[length..];
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_surrogate_pair_stays_whole() {
        assert_eq!(
            pieces("ab😀cd", 3),
            [Keystroke::Text("ab"), Keystroke::Text("😀c"), Keystroke::Text("d")]
        );
    }

    #[test]
    fn line_breaks_and_tabs_are_keys_and_other_controls_are_left_out() {
        let [enter, tab] = [Key::Return, Key::Tab].map(Keystroke::Key);
        assert_eq!(
            pieces("a\r\n\u{1b}\u{8}\tb\r\n\n", 20),
            [Keystroke::Text("a"), enter, tab, Keystroke::Text("b"), enter, enter]
        );
    }
}
