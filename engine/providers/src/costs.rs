//! What each provider has been used for, and what that cost. Nothing is counted until the person turns it on.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use jiff::Timestamp;
use parking_lot::Mutex;
use sayso_pipeline::Services;
use sayso_pipeline::data::{StateFault, StateFile};
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;

/// What one request used, or the sum over many.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub requests: u64,
    /// Amounts by unit, such as `input_tokens` or `audio_seconds`.
    pub units: BTreeMap<String, f64>,
    pub usd: f64,
    /// Some usage was not reported or has no price, so the real cost is higher.
    pub incomplete: bool,
}

impl Usage {
    pub fn request() -> Self {
        Self {
            requests: 1,
            ..Self::default()
        }
    }

    /// A request whose usage the provider did not report.
    pub fn missing() -> Self {
        Self {
            incomplete: true,
            ..Self::request()
        }
    }

    pub fn with(mut self, unit: &str, amount: f64, usd_each: Option<f64>) -> Self {
        if amount > 0.0 {
            *self.units.entry(unit.to_owned()).or_default() += amount;
            self.usd += amount * usd_each.unwrap_or_default();
            self.incomplete |= usd_each.is_none();
        }
        self
    }

    fn add(&mut self, other: Self) {
        self.requests += other.requests;
        self.usd += other.usd;
        self.incomplete |= other.incomplete;
        other
            .units
            .into_iter()
            .for_each(|(unit, amount)| *self.units.entry(unit).or_default() += amount);
    }
}

/// US dollars for a million of each unit, by model.
#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
pub struct Prices(BTreeMap<String, BTreeMap<String, f64>>);

impl Prices {
    /// One request's amounts by unit. An amount that was not reported marks the usage as incomplete.
    pub fn usage<'a>(&self, model: &str, amounts: impl IntoIterator<Item = (&'a str, Option<f64>)>) -> Usage {
        amounts
            .into_iter()
            .fold(Usage::request(), |usage, (unit, amount)| match amount {
                Some(amount) => usage.with(unit, amount, self.0.get(model).and_then(|it| Some(it.get(unit)? / 1e6))),
                None => Usage {
                    incomplete: true,
                    ..usage
                },
            })
    }
}

/// The stored file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    version: u32,
    pub counting: bool,
    pub since: Timestamp,
    pub providers: BTreeMap<String, Usage>,
}

impl Totals {
    fn new(counting: bool) -> Self {
        Self {
            version: FORMAT_VERSION,
            counting,
            since: Timestamp::now(),
            providers: BTreeMap::new(),
        }
    }
}

/// The totals in one data folder. Several processes may use them at once. All but [`Self::add`] block on the disk.
#[derive(Clone)]
pub struct Costs {
    file: StateFile,
    unsaved: Arc<Mutex<Vec<(String, Usage)>>>,
    saving: Arc<Mutex<()>>,
}

impl Costs {
    pub fn in_folder(data_folder: &Path) -> Self {
        Self {
            file: StateFile::new(data_folder, "costs.json"),
            unsaved: Arc::default(),
            saving: Arc::default(),
        }
    }

    pub fn of(services: &Services) -> Self {
        Self::in_folder(&services.session.data_folder)
    }

    /// Saves in the background. Call [`Self::flush`] from the stage's `stop`.
    pub fn add(&self, provider: &str, usage: Usage) {
        self.unsaved.lock().push((provider.to_owned(), usage));
        let costs = self.clone();
        std::thread::spawn(move || costs.flush());
    }

    pub fn flush(&self) {
        let _saving = self.saving.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        if unsaved.is_empty() || !self.file.path().exists() {
            return;
        }
        let saved = self.update(|| {
            let mut totals = self.totals()?;
            if totals.counting {
                unsaved
                    .into_iter()
                    .for_each(|(name, usage)| totals.providers.entry(name).or_default().add(usage));
            }
            Ok(totals)
        });
        saved.unwrap_or_else(|error| log::error!("{error:#}"));
    }

    pub fn totals(&self) -> Result<Totals> {
        let totals = self.file.read().map_err(|error| match error.fault {
            StateFault::Damaged | StateFault::Newer => {
                anyhow!(
                    "cannot use {}: {}; `sayso costs --reset` starts the totals again",
                    error.name,
                    error.fault
                )
            }
            _ => error.into(),
        });
        Ok(totals?.unwrap_or_else(|| Totals::new(false)))
    }

    pub fn set_counting(&self, counting: bool) -> Result<()> {
        self.update(|| {
            Ok(Totals {
                counting,
                ..self.totals()?
            })
        })
    }

    pub fn reset(&self) -> Result<()> {
        self.update(|| match self.totals() {
            Ok(totals) => Ok(Totals::new(totals.counting)),
            // A file that cannot be read was still made by turning counting on.
            Err(_) => Ok(self.file.set_aside().map(|()| Totals::new(true))?),
        })
    }

    fn update(&self, changed: impl FnOnce() -> Result<Totals>) -> Result<()> {
        let path = self.file.path();
        let cannot_write = || format!("cannot write {}", path.display());
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .with_context(cannot_write)?;
        let lock = File::create(path.with_extension("lock")).with_context(cannot_write)?;
        lock.lock().with_context(cannot_write)?;
        Ok(self.file.write(&changed()?)?)
    }
}
