//! What follows the first release's manual keeps working, and what it stored still opens.

mod documented;
mod stored;
