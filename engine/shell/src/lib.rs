//! Shell commands: a policy that judges a line by its syntax tree, and a runner that confines what runs unasked.

mod pattern;
mod policy;
mod run;
mod sandbox;
mod syntax;
#[cfg(test)]
mod tests;

pub use pattern::PathPattern;
pub use policy::{Decision, Policy, PolicyFile, PolicyFinding, Ruling};
pub use run::{End, Job, Ran, Trust};
pub use sandbox::is_available as has_sandbox;
pub use syntax::quote;
