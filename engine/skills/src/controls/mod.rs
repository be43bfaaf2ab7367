//! Controls by name: pressing one, and giving one a value.

mod press;
mod values;

pub use press::PressControl;
pub use values::SetValue;
