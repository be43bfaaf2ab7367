//! The files that users edit: where they come from, how they are read, and how their faults are reported.

mod atomic;
mod conform;
mod library;
mod odd_spaces;
mod problem;
mod prompts;
mod state;
mod template;
mod yaml;

pub use atomic::write_atomically;
pub use library::{DataFile, Library};
pub use problem::{Place, Problem, Problems, check_range, nearest};
pub use prompts::Prompts;
pub use state::{StateError, StateFault, StateFile};
pub use template::Template;
pub use yaml::{Content, Entry, Node};
