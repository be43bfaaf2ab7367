//! Runs checks and prints their report. The report names nothing of the person's own.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use sayso_desktop::{App, Arrangement, Control, Desktop, Error, InputGuard, ReadLimits, Screen, Window};
use sayso_pipeline::data::Prompts;
use sayso_tools::action::Refusal;
use sayso_tools::world::watch;

/// Long enough for a browser to start on a busy machine.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Suite<'a> {
    pub desktop: &'a dyn Desktop,
    prompts: &'a Prompts,
    passed: Cell<usize>,
    failed: Cell<usize>,
    skipped: Cell<usize>,
}

/// Running the command is the person's consent to input in the suite's own windows.
pub struct Consent;

impl InputGuard for Consent {
    fn proceed(&self) -> sayso_desktop::Result<()> {
        Ok(())
    }
}

/// Looks until `look` succeeds, and otherwise gives its last complaint.
pub fn eventually<T>(mut look: impl FnMut() -> Result<T>) -> Result<T> {
    watch(PATIENCE, || look().ok()).map_or_else(look, Ok)
}

impl<'a> Suite<'a> {
    pub fn new(desktop: &'a dyn Desktop, prompts: &'a Prompts) -> Self {
        Self {
            desktop,
            prompts,
            passed: Cell::new(0),
            failed: Cell::new(0),
            skipped: Cell::new(0),
        }
    }

    pub fn check<T>(&self, what: &str, check: impl FnOnce() -> Result<T>) -> Option<T> {
        let started = Instant::now();
        let outcome = check();
        match &outcome {
            Ok(_) => show!("  ok    {what} ({} ms)", started.elapsed().as_millis()),
            Err(error) => show!("  FAIL  {what}\n        {}", self.explain(error)),
        }
        (if outcome.is_ok() { &self.passed } else { &self.failed }).update(|count| count + 1);
        outcome.ok()
    }

    /// For a call whose permission Sayso can do without.
    pub fn check_if_permitted<T>(&self, what: &str, result: Result<T, Error>, check: impl FnOnce(T) -> Result<()>) {
        match result {
            Err(Error::NotPermitted { permission }) => {
                self.skip(what, &format!("the optional {permission} permission is not granted"));
            }
            result => drop(self.check(what, || check(result?))),
        }
    }

    pub fn skip(&self, what: &str, why: &str) {
        show!("  skip  {what}: {why}");
        self.skipped.update(|count| count + 1);
    }

    /// Whether nothing failed.
    pub fn conclude(self) -> bool {
        show!(
            "\n{} passed, {} failed, {} skipped",
            self.passed.get(),
            self.failed.get(),
            self.skipped.get()
        );
        self.failed.get() == 0
    }

    fn explain(&self, error: &anyhow::Error) -> String {
        match error.downcast_ref::<Error>() {
            Some(error) => {
                let refusal = Refusal::from(error.clone());
                format!("{} [{error}]", self.prompts.render(&refusal.prompt, refusal.values))
            }
            None => format!("{error:#}"),
        }
    }

    /// Starts the first of these apps that has no window, so that every window it then has is the suite's.
    pub fn launch(&self, ids: &[String]) -> Option<Window> {
        let app = self.check("windows: an app for this is installed and not in use", || {
            self.choose(ids)
        })?;
        self.check(
            &format!("launch, front_window: {} comes to the front", app.name),
            || {
                self.desktop.launch(&app, &Consent)?;
                self.await_front(|window| window.app.id == app.id)
            },
        )
    }

    fn choose(&self, ids: &[String]) -> Result<App> {
        let (apps, windows) = (self.desktop.installed_apps()?, self.desktop.windows()?);
        let installed: Vec<_> = ids
            .iter()
            .filter_map(|id| apps.iter().find(|app| app.id.eq_ignore_ascii_case(id)))
            .collect();
        match installed
            .iter()
            .find(|app| windows.iter().all(|window| window.app.id != app.id))
        {
            Some(app) => Ok((*app).clone()),
            None if installed.is_empty() => bail!("install one of {}", ids.join(", ")),
            None => bail!(
                "{} is open, and its windows are left alone. Close it and run this again",
                installed[0].name
            ),
        }
    }

    pub fn await_front(&self, is_awaited: impl Fn(&Window) -> bool) -> Result<Window> {
        eventually(|| {
            self.desktop
                .front_window()?
                .filter(&is_awaited)
                .context("the window did not come to the front")
        })
    }

    /// The window as it is now, if it is still open.
    pub fn current(&self, window: &Window) -> Result<Option<Window>> {
        Ok(self.desktop.windows()?.into_iter().find(|open| open.id == window.id))
    }

    pub fn read(&self, window: &Window) -> Result<Screen> {
        Ok(self.desktop.read(window, ReadLimits::default())?)
    }

    pub fn find(&self, window: &Window, what: &str, fits: impl Fn(&Control) -> bool) -> Result<Control> {
        eventually(|| {
            let controls = self.read(window)?.controls;
            let count = controls.len();
            controls
                .into_iter()
                .find(&fits)
                .with_context(|| format!("none of its {count} controls is {what}"))
        })
    }

    /// Closes a window of the suite's own. If its app asks about unsaved text, one of `discard` is pressed.
    pub fn close(&self, window: &Window, discard: &[String]) {
        self.check("arrange: its window closes", || {
            self.desktop.arrange(window, Arrangement::Close, &Consent)?;
            eventually(|| {
                if self.current(window)?.is_none() {
                    return Ok(());
                }
                let is_question =
                    |front: &Window| front.pid == window.pid && (front.is_dialog || front.id == window.id);
                if let Some(front) = self.desktop.front_window()?.filter(is_question) {
                    let is_discard = |it: &&Control| it.role == sayso_desktop::Role::Button && is_called(it, discard);
                    self.read(&front)?
                        .controls
                        .iter()
                        .find(is_discard)
                        .map(|it| self.desktop.press(it, &Consent))
                        .transpose()?;
                }
                bail!("it is still open")
            })
        });
    }
}

pub fn is_called(control: &Control, names: &[String]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(&control.name))
}
