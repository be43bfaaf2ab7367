//! The actions that skills are built from. Each declares its effects, rechecks its target and reads back.

mod answer;
mod arrange;
mod edit;
pub mod evidence;
mod keys;
mod loss;
mod note;
mod press;
mod undo;

pub use answer::{Answer, NoArgs};
pub use arrange::{Arrange, MOVES_WITHIN};
pub use edit::{Edit, QUIET_FOR, check_typable, field_for_typing, fields, give_focus, in_figures, is_on_number};
pub use keys::{KeyPress, restore_text};
pub use loss::{Removal, discard, is_document};
pub use note::Note;
pub use press::Press;
pub use undo::Undo;
