//! Starts an app, and sees that its window gets the keyboard.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_desktop::common::launch::detach;
use sayso_desktop::{App, Arrangement, Error, InputGuard, Result, Window, WindowId};

use crate::apps::{Catalogue, LaunchCommand, is_terminal};
use crate::x11::Display;
use crate::{Linux, cleared};

const LONGEST_START: Duration = Duration::from_secs(20);
const LOOK_INTERVAL: Duration = Duration::from_millis(50);

impl Linux {
    pub(super) fn start(
        &self,
        LaunchCommand {
            mut command,
            app,
            is_in_terminal,
        }: LaunchCommand,
        clearance: &dyn InputGuard,
    ) -> Result<()> {
        let (display, apps) = (self.display()?, Arc::clone(&self.apps));
        cleared(clearance, || self.require_unlocked())?;
        let arrival = Arrival {
            app,
            is_in_terminal,
            before: display.windows(&apps)?,
            front: display.front_id()?,
        };
        detach(&mut command)?;
        let usher = move || arrival.usher(&display, &apps);
        std::thread::Builder::new()
            .name("starting app".into())
            .spawn(usher)
            .map(drop)
            .map_err(Error::failed)
    }
}

struct Arrival {
    app: App,
    is_in_terminal: bool,
    before: Vec<Window>,
    front: Option<WindowId>,
}

impl Arrival {
    /// Window managers keep a new window in the background if keys or clicks have just gone to another.
    /// This one was asked for. If any other window comes to the front first, it is left there.
    fn usher(&self, display: &Display, apps: &Catalogue) -> Result<()> {
        let is_its_own =
            |window: &Window| window.app.id == self.app.id || self.is_in_terminal && is_terminal(&window.app);
        // A running browser opens a tab and no window.
        let is_new = |window: &Window| {
            self.before
                .iter()
                .all(|old| old.id != window.id || old.title != window.title)
        };
        let started = Instant::now();
        while started.elapsed() < LONGEST_START {
            std::thread::sleep(LOOK_INTERVAL);
            let arrived = display
                .windows(apps)?
                .into_iter()
                .find(|window| is_its_own(window) && is_new(window));
            match arrived {
                _ if display.front_id()? != self.front => break,
                Some(window) => return display.arrange(window.id, Arrangement::Activate),
                None => {}
            }
        }
        Ok(())
    }
}
