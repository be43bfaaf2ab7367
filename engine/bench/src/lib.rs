//! Benchmark pipelines: a paced source of clips with expected outcomes, and the figures that come of it.

mod baseline;
mod clips;
mod delay;
mod figures;
mod player;
mod script;
mod trial;

pub use baseline::regressions;
pub use figures::Report;
pub use player::Results;
pub use trial::Trial;

/// The kind of the stage that makes a pipeline a benchmark.
pub const SOURCE_KIND: &str = <script::ClipsSettings as sayso_pipeline::Blueprint>::KIND;

pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly
        .stage::<script::ClipsSettings>()
        .stage::<delay::DelaySettings>();
}
