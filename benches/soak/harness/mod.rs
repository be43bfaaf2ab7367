//! Speaks a seeded plan to one `sayso run`, breaks things on the way, and checks each effect in the apps themselves.

mod apps;
mod day;
mod plan;
mod report;
mod room;
mod takes;

use std::path::PathBuf;
use std::time::Duration;

pub use report::Report;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Leg {
    /// One endless recording, so that time is the audio's own. Apps crash and the provider drops.
    Day,
    /// A sound server's devices and a paired phone, in real time. Those are lost too.
    Live,
}

pub struct Soak {
    pub leg: Leg,
    pub binary: PathBuf,
    /// The least audio time.
    pub length: Duration,
    pub commands: usize,
    /// Errands between two faults.
    pub calm: usize,
    pub seed: u64,
}

impl Soak {
    pub fn run(&self) -> Report {
        let (steps, desktop) = (plan::draw(self), crate::support::PrivateDesktop::start());
        let mut day = day::Day::begin(self, &steps, &desktop);
        for (done, step) in steps.iter().enumerate() {
            if step.begins_errand {
                day.rest_until(self.length.mul_f64(done as f64 / steps.len() as f64));
            }
            day.take(step);
        }
        day.rest_until(self.length);
        day.end()
    }
}
