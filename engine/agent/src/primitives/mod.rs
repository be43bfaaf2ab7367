//! The built-in primitives that tools bind to.

mod apps;
pub mod evidence;
mod keys;
mod look;
mod loss;
mod menu_keys;
mod note;
mod press;
mod typing;
mod undo;
mod values;

use sayso_pipeline::Assembly;

use crate::action::Primitives;
pub use apps::Arrange;
pub use keys::{KeyPress, PressKeys};
pub use look::{Answer, NoArgs};
pub use loss::Removal;
pub use note::Note;
pub use press::Press;
pub use typing::{Edit, TypeText, check_typable, field_for_typing};
pub use undo::Undo;
pub use values::SetValue;

pub fn register(assembly: &mut Assembly) {
    assembly
        .part::<Primitives>()
        .add(apps::OpenApp)
        .add(apps::OpenUrl)
        .add(typing::TypeText)
        .add(keys::PressKeys)
        .add(press::PressControl)
        .add(values::SetValue)
        .add(look::ReadScreen)
        .add(look::GetStatus)
        .add(undo::Undo);
}
