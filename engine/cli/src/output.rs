//! Lines for the terminal. A write that fails never stops the work, but lost output fails the command.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_LOST: AtomicBool = AtomicBool::new(false);

/// `println!` that does not panic.
macro_rules! show {
    ($($format:tt)*) => { $crate::output::line(format!($($format)*)) };
}

pub fn line(text: impl Display) {
    // A broken pipe is a reader, such as `head`, that has seen enough.
    if let Err(error) = writeln!(std::io::stdout(), "{text}")
        && error.kind() != ErrorKind::BrokenPipe
        && !IS_LOST.swap(true, Relaxed)
    {
        remark(format!("error: cannot write to standard output: {error}"));
    }
}

/// A line on standard error. There is nowhere to report that this failed.
pub fn remark(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub fn is_lost() -> bool {
    IS_LOST.load(Relaxed)
}
