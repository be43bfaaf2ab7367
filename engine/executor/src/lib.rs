//! The trusted base. The `dispatcher` plans a call, the `gate` permits it, the `actuator` performs it and the
//! `verifier` reads back. Only this crate can mint or spend a permit, or reach the input half of the desktop.

mod actuator;
mod dispatcher;
pub mod gate;
mod verifier;

use std::sync::Arc;

use sayso_desktop::{Desktop, DesktopReader};
use sayso_pipeline::{Assembly, Services};
use sayso_risk::Risks;
use sayso_tools::world::Terminals;

/// Services are found by their type, and no other crate can name this one.
#[derive(Clone)]
struct InputHalf(Arc<dyn Desktop>);

/// Gives a run its desktop: the reading half for everyone, and the input half for the actuator.
pub fn connect(services: &Services, desktop: Arc<dyn Desktop>) {
    services.provide::<Arc<dyn DesktopReader>>(desktop.clone());
    services.provide(InputHalf(desktop));
}

pub fn register(assembly: &mut Assembly) {
    assembly.stage::<dispatcher::DispatcherSettings>();
    assembly.stage::<actuator::ActuatorSettings>();
    assembly.stage::<verifier::VerifierSettings>();
    assembly.offer::<Arc<dyn Terminals>>(|services| Ok(Risks::shared(services)?));
    gate::register(assembly);
}
