//! The engine: frames, typed ports, the stage trait, the YAML compiler, the scheduler and the event stream.
//! It knows no vendor and no desktop.

mod assembly;
pub mod compile;
mod context;
pub mod data;
mod event;
pub mod frames;
mod port;
mod rig;
mod scheduler;
mod services;
mod session;
mod signal;
mod stage;

pub use assembly::Assembly;
pub use context::{Context, Hold, Mailbox};
pub use event::{Event, Record, Verdict};
pub use frames::{Frame, Payload, Source, Turn};
pub use port::{Input, Output, Overflow, Port, Rate};
pub use rig::{Rig, corpus};
pub use scheduler::{Ending, Scheduler};
pub use services::{ConsoleUrl, Services};
pub use session::{InputChoice, Mode, OutputChoice, Session};
pub use signal::{ContextGrammar, Expectation, Readiness, Signal, SignalKind};
pub use stage::{Blueprint, Registry, Stage, Upload};
