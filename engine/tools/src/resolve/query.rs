//! The ways to take a description of a control apart: "the second Edit button in the toolbar".

use sayso_language::names::Name;
use sayso_language::numbers;

use super::Resolver;
use super::wording::RoleWords;

/// Each word that is taken for description and not for name costs this, so that a label that holds it wins.
const SET_ASIDE: f32 = 0.004;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// From 1.
    Nth(usize),
    Last,
}

pub struct Query<'a> {
    /// Without words for "the second link".
    pub name: Name,
    pub role: Option<&'a RoleWords>,
    /// The role came before the name, where it may as well be the name's first word: "icon view".
    pub role_leads: bool,
    pub position: Option<Position>,
    /// What holds it.
    pub within: Vec<Query<'a>>,
    pub cost: f32,
}

#[derive(Clone, Copy, Default)]
struct Split<'a, 'w> {
    name: &'w [String],
    role: Option<&'a RoleWords>,
    role_leads: bool,
    position: Option<Position>,
    within: &'w [String],
    steps: u8,
}

impl Resolver {
    pub(super) fn queries(&self, text: &str) -> Vec<Query<'_>> {
        let mut queries: Vec<_> = self
            .versions(text)
            .iter()
            .flat_map(|words| self.queries_of(words, true))
            .collect();
        if queries
            .iter()
            .all(|query| query.name.words().is_empty() && query.role.is_none())
        {
            queries.push(Query {
                name: self.thesaurus.name(text),
                role: None,
                role_leads: false,
                position: None,
                within: Vec::new(),
                cost: 0.0,
            });
        }
        queries
    }

    /// Whether `text` says what kind of control it means.
    pub fn names_a_role(&self, text: &str) -> bool {
        self.queries(text).iter().any(|query| query.role.is_some())
    }

    /// "The second" or "the last" at the start of `words`, and how many words it takes.
    pub fn position(&self, words: &[String]) -> Option<(Position, usize)> {
        let nth = |length| Some((Position::Nth(numbers::ordinal(words.get(..length)?)?), length));
        nth(2)
            .or_else(|| nth(1))
            .or_else(|| Some((Position::Last, self.wording.controls.last.at_start(words)?)))
    }

    fn queries_of<'a>(&'a self, words: &[String], may_be_within: bool) -> Vec<Query<'a>> {
        let (known, articles) = (&self.wording.controls, &self.wording.names.articles);
        let mut splits = vec![Split {
            name: words,
            ..Split::default()
        }];
        widen(&mut splits, |it| {
            Some(Split {
                name: &it.name[articles.at_start(it.name)?..],
                ..it
            })
        });
        widen(&mut splits, |it| {
            let at = (1..it.name.len())
                .rev()
                .find(|at| may_be_within && known.within.at_start(&it.name[*at..]).is_some())?;
            // With no place after it, the "in" would be left unexplained.
            let within = known.within.trim_start(&it.name[at..]);
            Some(Split {
                name: &it.name[..at],
                within,
                ..it
            })
            .filter(|_| !articles.trim_start(within).is_empty())
        });
        widen(&mut splits, |it| {
            let (position, length) = self.position(it.name)?;
            Some(Split {
                name: &it.name[length..],
                position: Some(position),
                ..it
            })
        });
        widen(&mut splits, |it| {
            let roles = known
                .roles
                .iter()
                .filter_map(|role| Some((role, role.say.at_end(it.name)?)));
            let (role, length) = roles.max_by_key(|(_, length)| *length)?;
            Some(Split {
                name: &it.name[..it.name.len() - length],
                role: Some(role),
                ..it
            })
        });
        widen(&mut splits, |it| {
            let roles = known
                .roles
                .iter()
                .filter_map(|role| Some((role, role.say.at_start(it.name)?)));
            let (role, length) = roles.max_by_key(|(_, length)| *length).filter(|_| it.role.is_none())?;
            Some(Split {
                name: &it.name[length..],
                role: Some(role),
                role_leads: true,
                ..it
            })
        });
        widen(&mut splits, |it| {
            let name = &it.name[known.called.at_start(it.name)?..];
            Some(Split {
                name,
                role_leads: false,
                ..it
            })
            .filter(|_| !name.is_empty())
        });
        widen(&mut splits, |it| {
            let [name @ .., called, number] = it.name else {
                return None;
            };
            let position = Position::Nth(numbers::digits(&[number])?.parse().ok()?);
            (known.called.has(called) && !name.is_empty()).then_some(Split {
                name,
                position: Some(position),
                ..it
            })
        });
        // "File save as" names a menu and then its item.
        if may_be_within {
            widen(&mut splits, |it| {
                let is_menu = |menu: &[String]| !articles.is(menu) && !known.window.is(menu);
                let (menu, item) = it
                    .name
                    .split_at_checked(1)
                    .filter(|(menu, _)| it.within.is_empty() && is_menu(menu))?;
                Some(Split {
                    name: item,
                    within: menu,
                    ..it
                })
                .filter(|_| !item.is_empty())
            });
        }
        let query = |it: Split<'a, '_>| Query {
            name: self.thesaurus.name_of(it.name),
            role: it.role,
            role_leads: it.role_leads,
            position: it.position,
            within: if it.within.is_empty() {
                Vec::new()
            } else {
                self.queries_of(it.within, false)
            },
            cost: SET_ASIDE * f32::from(it.steps),
        };
        let stands_alone =
            |it: &Split| it.role.is_some() && (it.position.is_some() || known.vague.at_end(words).is_none());
        splits
            .into_iter()
            .filter(|it| !it.name.is_empty() || stands_alone(it))
            .map(query)
            .collect()
    }
}

/// Adds what `step` makes of each split.
fn widen<'a, 'w>(splits: &mut Vec<Split<'a, 'w>>, step: impl Fn(Split<'a, 'w>) -> Option<Split<'a, 'w>>) {
    let more: Vec<_> = splits.iter().filter_map(|split| step(*split)).collect();
    splits.extend(more.into_iter().map(|split| Split {
        steps: split.steps + 1,
        ..split
    }));
}
