//! Trials summed up, as a table, JSON or a page.

use std::fmt;

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::script::CaseKind;
use crate::trial::{Grade, Trial};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spread {
    pub count: usize,
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
}

impl Spread {
    /// By nearest rank.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let rank = |percent: usize| {
            values
                .get((values.len() * percent).div_ceil(100).checked_sub(1)?)
                .copied()
        };
        Some(Self {
            count: values.len(),
            p50: rank(50)?,
            p90: rank(90)?,
            p99: rank(99)?,
        })
    }
}

/// What `--save` writes and `--baseline` reads.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub pipeline: String,
    /// Milliseconds from the last speech sample.
    pub end_to_end: IndexMap<String, Spread>,
    /// Milliseconds that each stage adds to a short command, in order. The first includes the wait for silence.
    pub stages: IndexMap<String, Spread>,
    pub counts: IndexMap<String, usize>,
    pub trials: Vec<Trial>,
}

impl Report {
    pub const FORMAT: u32 = 1;

    pub fn new(pipeline: String, trials: Vec<Trial>) -> Self {
        let timed = |(name, kinds): (&str, &[CaseKind])| {
            let of_kind = trials.iter().filter(|trial| kinds.contains(&trial.kind));
            Some((name.to_owned(), Spread::of(of_kind.filter_map(|trial| trial.ms))?))
        };
        let end_to_end: [(_, &[CaseKind]); 4] = [
            ("first input, all commands", &[CaseKind::Command, CaseKind::Text]),
            ("first input, short commands", &[CaseKind::Command]),
            ("first input, free text", &[CaseKind::Text]),
            ("first speech, questions", &[CaseKind::Question]),
        ];
        let mut added = IndexMap::<String, Vec<f64>>::new();
        for trial in trials
            .iter()
            .filter(|trial| trial.kind == CaseKind::Command && trial.ms.is_some())
        {
            let earlier = std::iter::once(&0.0).chain(trial.stages.values());
            trial
                .stages
                .iter()
                .zip(earlier)
                .for_each(|((name, at), from)| added.entry(name.clone()).or_default().push(at - from));
        }
        let graded = [Grade::Right, Grade::Wrong, Grade::Asked, Grade::Nothing, Grade::Asleep].map(|grade| {
            (
                format!("{grade:?}").to_lowercase(),
                trials.iter().filter(|it| it.grade == grade).count(),
            )
        });
        let cut_off = (
            "cut_off".to_owned(),
            trials.iter().filter(|trial| trial.cut_off).count(),
        );
        Self {
            format: Self::FORMAT,
            pipeline,
            end_to_end: end_to_end.into_iter().filter_map(timed).collect(),
            stages: added
                .into_iter()
                .filter_map(|(name, values)| Some((name, Spread::of(values)?)))
                .collect(),
            counts: graded.into_iter().chain([cut_off]).collect(),
            trials,
        }
    }

    fn tables(&self) -> [(&str, &IndexMap<String, Spread>); 2] {
        [
            ("ms from the last speech sample", &self.end_to_end),
            ("ms added to a short command", &self.stages),
        ]
    }

    fn accuracy(&self) -> String {
        let (all, count) = (self.trials.len(), |name: &str| self.counts[name]);
        let awake = all - count("asleep");
        let share = |name, of: usize| {
            format!(
                "{} ({:.1}%)",
                count(name),
                100.0 * count(name) as f64 / of.max(1) as f64
            )
        };
        format!(
            "Of {all} clips, the wake phrase was missed in {}. Of the other {awake}: right {}, wrong {}, asked {}, \
             did nothing {}; cut off {}.",
            share("asleep", all),
            share("right", awake),
            share("wrong", awake),
            share("asked", awake),
            share("nothing", awake),
            share("cut_off", awake),
        )
    }

    /// A page that stands alone, with a waterfall for each trial.
    pub fn to_html(&self) -> Result<String> {
        let mut jinja = minijinja::Environment::new();
        jinja.add_template("report.html", include_str!("report.html"))?;
        // As lists, since the template would sort a map by name.
        let tables = self.tables().map(|(title, rows)| (title, Vec::from_iter(rows)));
        let values = serde_json::json!({
            "pipeline": self.pipeline, "tables": tables, "accuracy": self.accuracy(), "rows": self.waterfall(),
        });
        Ok(jinja
            .get_template("report.html")?
            .render(minijinja::value::Serde(values))?)
    }

    fn waterfall(&self) -> Vec<serde_json::Value> {
        let longest = self.trials.iter().filter_map(|trial| trial.ms).fold(1.0, f64::max);
        let row = |trial: &Trial| {
            let timed = trial
                .stages
                .iter()
                .filter(|(_, at)| trial.ms.is_some_and(|ms| **at <= ms));
            let bars = timed.scan(0.0, |from: &mut f64, (stage, at)| {
                let ms = (at - std::mem::replace(from, at.max(0.0))).max(0.0);
                let colour = self.stages.get_index_of(stage).unwrap_or_default();
                Some(serde_json::json!({ "stage": stage, "ms": ms, "width": 100.0 * ms / longest, "colour": colour }))
            });
            serde_json::json!({ "trial": trial, "bars": bars.collect::<Vec<_>>() })
        };
        self.trials.iter().map(row).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, rows) in self.tables() {
            writeln!(out, "{title:<32}{:>6}{:>8}{:>8}{:>8}", "n", "p50", "p90", "p99")?;
            for (name, Spread { count, p50, p90, p99 }) in rows {
                writeln!(out, "  {name:<30}{count:>6}{p50:>8.1}{p90:>8.1}{p99:>8.1}")?;
            }
            writeln!(out)?;
        }
        writeln!(out, "{}", self.accuracy())
    }
}
