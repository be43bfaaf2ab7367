//! Reading the rows of a list, which may be longer than the screen.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indexmap::IndexMap;
use jiff::civil::Date;
use sayso_desktop::{Control, Pointer, Screen};
use sayso_language::names::{Thesaurus, cost};
use sayso_language::words;
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Refusal};
use sayso_tools::actions::evidence::{settle, still_in_front};
use sayso_tools::resolve::Resolver;
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::common_facts;
use super::read::RecordField;
use super::select::{ControlPattern, ScreenView, Selector, below};
use crate::tools::unreadable;

/// A list that has not moved by then is at its end.
const SCROLLS_WITHIN: Duration = Duration::from_millis(500);
const MOST_PAGES: usize = 50;

/// How to see more of a list.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListScrolling {
    rows: Selector,
    /// At most this many screenfuls each way.
    pages: usize,
    /// At most how many pixels one notch of the wheel moves it.
    notch: i32,
}

impl ListScrolling {
    /// Shows `look` each new screenful, upwards and then downwards, until it has seen enough.
    /// Its second argument says whether the rows are above those before.
    pub fn sweep(
        &self,
        start: &Arc<Screen>,
        hands: &InputHandle,
        mut look: impl FnMut(&Screen, bool) -> bool,
    ) -> Result<(), Refusal> {
        let names = |screen: &Screen| {
            self.rows
                .all(screen)
                .iter()
                .map(|row| row.name.clone())
                .collect::<Vec<_>>()
        };
        let mut screen = Arc::clone(start);
        for direction in [-1, 1] {
            for _ in 0..self.pages.min(MOST_PAGES) {
                let places: Vec<_> = self.rows.all(&screen).iter().filter_map(|row| row.bounds).collect();
                let (Some(first), Some(last)) = (places.first(), places.last()) else {
                    return Ok(());
                };
                let down = direction * ((last.y - first.y) / self.notch.max(1)).max(1);
                still_in_front(&start.window, hands.world)?;
                hands.desktop.point(
                    Pointer::Scroll {
                        at: places[places.len() / 2].centre(),
                        down,
                        right: 0,
                    },
                    hands,
                )?;
                let moved = || {
                    hands
                        .world
                        .fresh_screen()
                        .ok()
                        .filter(|now| names(now) != names(&screen))
                };
                if watch(SCROLLS_WITHIN, moved).is_none() {
                    break;
                }
                settle(hands.world);
                still_in_front(&start.window, hands.world)?;
                screen = hands.world.screen()?;
                if look(&screen, direction < 0) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

pub struct ReadList;

#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    #[serde(default)]
    view: ScreenView,
    rows: Selector,
    /// The named groups of the first that fits a row's name become its keys. A row that none fits is left out.
    #[serde(default)]
    patterns: Vec<ControlPattern>,
    /// More keys, each the name of a control inside the row.
    #[serde(default)]
    parts: IndexMap<String, Selector>,
    /// Keys to turn into `2027-01-31`, each with the formats to try. One that fits none becomes empty.
    #[serde(default)]
    dates: IndexMap<String, Vec<String>>,
    /// Keeps the rows whose key is most like some spoken words, as in `{ from: Zoe }`.
    #[serde(default)]
    like: IndexMap<String, String>,
    /// Where the app says how many such rows there are.
    total: Option<RecordField>,
    /// It scrolls only while it has fewer rows than this and than the total.
    enough: Option<usize>,
    scroll: Option<ListScrolling>,
}

impl Primitive for ReadList {
    const NAME: &'static str = "read_list";
    type Args = ListArgs;

    fn plan(&self, args: ListArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let screen = args.view.in_front(planning.world)?;
        let total = args
            .total
            .as_ref()
            .map(|field| field.read(&screen, planning.world).to_string());
        Ok(Box::new(Listing {
            total: total.and_then(|text| text.replace(|it: char| !it.is_ascii_digit(), "").parse().ok()),
            facts: common_facts(&screen.window.app.name, planning),
            resolver: Resolver::shared(planning.services).map_err(unreadable)?,
            found: OnceLock::new(),
            screen,
            args,
        }))
    }
}

/// By the row's whole name, each with how far it is from what was asked for.
type Rows = IndexMap<String, (f32, Map<String, Value>)>;

struct Listing {
    args: ListArgs,
    screen: Arc<Screen>,
    total: Option<usize>,
    resolver: Arc<Resolver>,
    facts: Value,
    found: OnceLock<Rows>,
}

impl Listing {
    fn row(&self, control: &Control, screen: &Screen) -> Option<(f32, Map<String, Value>)> {
        let ListArgs {
            patterns,
            parts,
            dates,
            like,
            ..
        } = &self.args;
        let groups = patterns.iter().find_map(|pattern| pattern.groups(&control.name));
        let mut row = groups.or_else(|| patterns.is_empty().then(Map::new))?;
        row.insert("row".to_owned(), json!(control.name));
        let inner = below(screen, &[control]);
        for (key, selector) in parts {
            row.extend(
                inner
                    .iter()
                    .find(|it| selector.fits(it))
                    .map(|part| (key.clone(), json!(part.name))),
            );
        }
        let text = |row: &Map<String, Value>, key: &str| row.get(key).and_then(Value::as_str).unwrap_or("").to_owned();
        for (key, formats) in dates {
            let date = formats
                .iter()
                .find_map(|format| Date::strptime(format, text(&row, key)).ok());
            row.insert(
                key.clone(),
                json!(date.map(|date| date.to_string()).unwrap_or_default()),
            );
        }
        let costs = like
            .iter()
            .map(|(key, said)| likeness(&self.resolver.thesaurus, said, &text(&row, key)));
        Some((costs.sum::<Option<f32>>()?, row))
    }

    fn rows(&self, screen: &Screen) -> Rows {
        let rows = self.args.rows.all(screen).into_iter();
        rows.filter_map(|control| Some((control.name.clone(), self.row(control, screen)?)))
            .collect()
    }
}

/// The cost of taking `said` for some run of the words in `text`.
fn likeness(thesaurus: &Thesaurus, said: &str, text: &str) -> Option<f32> {
    let (said, text) = (thesaurus.name(said), words::plain(text));
    let runs = (1..=3)
        .flat_map(|length| text.windows(length))
        .map(|run| thesaurus.name_of(run));
    let costs = runs.filter_map(|run| {
        thesaurus
            .fit(&said, &run)
            .or_else(|| thesaurus.fit_by_sound(&said, &run))
    });
    let in_any_order = !said.words().is_empty() && said.words().iter().all(|word| text.contains(word));
    costs.chain(in_any_order.then_some(cost::FORM)).min_by(f32::total_cmp)
}

impl Action for Listing {
    fn effects(&self) -> Vec<Effect> {
        vec![self.args.scroll.as_ref().map_or(Effect::Read, |_| Effect::Navigate {
            window: self.screen.window.clone(),
        })]
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let wanted = self
            .args
            .enough
            .into_iter()
            .chain(self.total)
            .min()
            .unwrap_or(usize::MAX);
        let mut rows = self.rows(&self.screen);
        if let Some(scrolling) = self.args.scroll.as_ref().filter(|_| rows.len() < wanted) {
            scrolling.sweep(&self.screen, hands, |screen, is_above| {
                let more = self.rows(screen);
                let rest = if is_above {
                    std::mem::replace(&mut rows, more)
                } else {
                    more
                };
                rows.extend(rest);
                rows.len() >= wanted
            })?;
        }
        self.found.get_or_init(|| rows);
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        let Some(found) = self.found.get() else {
            return Finding::new(Verdict::Failed, json!({}));
        };
        let least = found.values().map(|(cost, _)| *cost).fold(f32::MAX, f32::min);
        let rows: Vec<_> = found
            .values()
            .filter(|(cost, _)| *cost <= least)
            .map(|(_, row)| row)
            .collect();
        let total = self.total.unwrap_or(0).max(rows.len());
        Finding::new(Verdict::Done, json!({ "rows": rows, "total": total }))
    }
}
