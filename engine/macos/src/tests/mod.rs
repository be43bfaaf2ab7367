//! The macOS logic over a stand-in for the raw calls. Nothing here shows how a real Mac behaves.

mod fake;
mod input;
mod reading;
mod real_trees;
mod system;
mod text;
