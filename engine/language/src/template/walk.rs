//! Lays a pattern over words. It finds where the slots lie; what they hold is for the caller to judge.

use std::ops::Range;

use super::Pattern;

/// Keeps a long text full of a pattern's own words from multiplying the ways to read it.
const WAYS_LIMIT: usize = 64;
/// The most words in a slot that another slot follows at once.
const NEIGHBOUR_LIMIT: usize = 8;

/// Words to be matched, and the liberties that may be taken with them.
pub struct Words<'a> {
    pub words: &'a [&'a str],
    /// Where a command may start and end, once politeness is set aside.
    pub starts: &'a [usize],
    pub ends: &'a [usize],
    /// How many words may be passed over at each position.
    pub skips: &'a [usize],
}

/// One way for a pattern to cover the words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fit<'p> {
    pub slots: Vec<(&'p str, Range<usize>)>,
    /// How many of the pattern's own words were said.
    pub literals: usize,
    /// The position after the last word that was used.
    pub end: usize,
    /// False when the words ran out, and the pattern could have gone on.
    pub is_whole: bool,
    /// A slot that starts at `end` and reaches to whatever matches next.
    open: Option<&'p str>,
}

impl<'p> Fit<'p> {
    fn closed_at(&self, end: usize) -> Self {
        let mut fit = Self {
            end,
            open: None,
            ..self.clone()
        };
        fit.slots
            .extend(self.open.filter(|_| end > self.end).map(|name| (name, self.end..end)));
        fit
    }
}

impl Words<'_> {
    pub fn fits<'p>(&self, pattern: &'p Pattern) -> Vec<Fit<'p>> {
        let mut fits = Vec::new();
        let starts = self
            .starts
            .iter()
            .map(|start| Fit {
                end: *start,
                ..Fit::default()
            })
            .collect();
        for way in self.walk(pattern, starts, &mut fits) {
            let whole = |end| Fit {
                is_whole: true,
                ..way.closed_at(end)
            };
            if way.open.is_some() {
                fits.extend(self.ends.iter().filter(|end| **end > way.end).map(|end| whole(*end)));
            } else if self.reach(way.end).any(|position| self.ends.contains(&position)) {
                fits.push(whole(way.end));
            }
            if way.open.is_some() && self.reach(way.end).any(|position| position == self.words.len()) {
                fits.push(way.closed_at(way.end));
            }
        }
        fits
    }

    /// `from`, and each position that skipping leads to.
    pub fn reach(&self, from: usize) -> impl Iterator<Item = usize> {
        let next = |position: &usize| {
            self.skips
                .get(*position)
                .filter(|skip| **skip > 0)
                .map(|skip| position + skip)
        };
        std::iter::successors(Some(from), next)
    }

    fn walk<'p>(&self, pattern: &'p Pattern, ways: Vec<Fit<'p>>, cut_short: &mut Vec<Fit<'p>>) -> Vec<Fit<'p>> {
        if ways.is_empty() {
            return ways;
        }
        let mut next = Vec::new();
        match pattern {
            Pattern::Sequence(parts) => return parts.iter().fold(ways, |ways, part| self.walk(part, ways, cut_short)),
            Pattern::Either(parts) => parts
                .iter()
                .for_each(|part| next.extend(self.walk(part, ways.clone(), cut_short))),
            Pattern::List(_) => {}
            Pattern::Slot(name) => {
                for way in ways {
                    let ends = match way.open {
                        Some(_) => way.end + 1..self.words.len().min(way.end + 1 + NEIGHBOUR_LIMIT),
                        None => way.end..way.end + 1,
                    };
                    next.extend(ends.map(|end| Fit {
                        open: Some(name),
                        ..way.closed_at(end)
                    }));
                }
            }
            Pattern::Word(word) => {
                for way in ways {
                    let positions: Vec<usize> = match way.open {
                        Some(_) => (self.words.len().min(way.end + 1)..=self.words.len()).rev().collect(),
                        None => self.reach(way.end).collect(),
                    };
                    for position in positions {
                        match self.words.get(position) {
                            Some(said) if said == word => {
                                next.push(Fit {
                                    end: position + 1,
                                    literals: way.literals + 1,
                                    ..way.closed_at(position)
                                });
                            }
                            None if !cut_short.contains(&way.closed_at(position)) => {
                                cut_short.push(way.closed_at(position))
                            }
                            _ => {}
                        }
                    }
                }
            }
        }
        let mut distinct = Vec::new();
        for way in next {
            if distinct.len() < WAYS_LIMIT && !distinct.contains(&way) {
                distinct.push(way);
            }
        }
        distinct
    }
}
