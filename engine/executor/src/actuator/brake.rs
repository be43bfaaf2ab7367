//! Holds input back while someone speaks. The stage sets it; the thread that sends input obeys it.

use std::sync::OnceLock;

use parking_lot::{Condvar, Mutex, MutexGuard};
use sayso_desktop::{Error, InputGuard};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BrakeState {
    Off,
    Suspended,
    Revoked,
}

pub(super) struct Brake {
    setting: Mutex<BrakeState>,
    changed: Condvar,
}

impl Brake {
    pub fn new() -> Self {
        Self {
            setting: Mutex::new(BrakeState::Off),
            changed: Condvar::new(),
        }
    }

    /// A revoked permit stays revoked.
    pub fn set(&self, setting: BrakeState) {
        let mut current = self.lock();
        if *current != BrakeState::Revoked {
            *current = setting;
            self.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, BrakeState> {
        self.setting.lock()
    }
}

/// Stands before every native event of one action.
pub(super) struct PermitGuard<'a> {
    pub brake: &'a Brake,
    pub on_first_input: &'a (dyn Fn() + Sync),
    /// Asked after a suspension, with whether any input has been sent.
    pub may_resume: &'a (dyn Fn(bool) -> bool + Sync),
    pub acted: OnceLock<()>,
}

impl InputGuard for PermitGuard<'_> {
    fn is_halted(&self) -> bool {
        *self.brake.lock() == BrakeState::Revoked
    }

    fn proceed(&self) -> sayso_desktop::Result<()> {
        loop {
            let mut setting = self.brake.lock();
            match *setting {
                BrakeState::Off => break,
                BrakeState::Revoked => return Err(Error::Halted),
                BrakeState::Suspended => self
                    .brake
                    .changed
                    .wait_while(&mut setting, |it| *it == BrakeState::Suspended),
            }
            drop(setting);
            if !self.is_halted() && !(self.may_resume)(self.acted.get().is_some()) {
                return Err(Error::Changed);
            }
        }
        self.acted.get_or_init(self.on_first_input);
        Ok(())
    }
}
