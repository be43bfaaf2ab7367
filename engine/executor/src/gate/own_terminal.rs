//! The terminal that `sayso do -` reads turns from. Keys sent there would come back as the person's own words.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::process::Command;

use sayso_pipeline::InputChoice;

#[derive(Debug, Default)]
pub(super) struct OwnTerminal {
    /// Sayso's ancestors, among which is the program that draws its terminal.
    ancestors: Vec<u32>,
    /// It cannot be told from the others.
    may_be_any: bool,
}

impl OwnTerminal {
    pub fn find(input: &InputChoice) -> Self {
        if !matches!(input, InputChoice::Typed(turns) if turns.iter().any(|turn| turn == "-")) {
            return Self::default();
        }
        let listing = Command::new("ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output();
        let listing = listing
            .map(|it| String::from_utf8_lossy(&it.stdout).into_owned())
            .unwrap_or_default();
        // Behind a multiplexer or a remote login, the window belongs to no ancestor.
        let is_relayed = ["TMUX", "STY", "ZELLIJ", "SSH_TTY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some());
        Self::among(
            &listing,
            std::process::id(),
            is_relayed && std::io::stdin().is_terminal(),
        )
    }

    fn among(listing: &str, own: u32, is_relayed: bool) -> Self {
        let pair = |line: &str| {
            line.trim()
                .split_once(' ')
                .and_then(|(a, b)| a.parse().ok().zip(b.trim().parse().ok()))
        };
        let mut parents: HashMap<u32, u32> = listing.lines().filter_map(pair).collect();
        let line = std::iter::successors(parents.remove(&own), |pid| parents.remove(pid));
        let ancestors: Vec<u32> = line.filter(|pid| *pid != 0).collect();
        Self {
            may_be_any: is_relayed || listing.is_empty(),
            ancestors,
        }
    }

    pub fn may_be(&self, pid: u32, is_terminal: bool) -> bool {
        self.ancestors.contains(&pid) || (self.may_be_any && is_terminal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_an_ancestors_window_or_else_any_terminal() {
        let listing = "    1     0\n   20     1\n   21     1\n  300    20\n 4000   300\n";
        let direct = OwnTerminal::among(listing, 4000, false);
        assert!(direct.may_be(20, false) && !direct.may_be(21, true) && !direct.may_be(0, true));
        for unsure in [
            OwnTerminal::among(listing, 4000, true),
            OwnTerminal::among("", 4000, false),
        ] {
            assert!(unsure.may_be(21, true) && !unsure.may_be(21, false));
        }
    }

    #[test]
    fn it_matters_only_when_turns_are_read_from_it() {
        let parent = std::os::unix::process::parent_id();
        let reading = |turn: &str| OwnTerminal::find(&InputChoice::Typed(vec![turn.to_owned()]));
        assert!(reading("-").may_be(parent, true) && !reading("hello").may_be(parent, true));
    }
}
