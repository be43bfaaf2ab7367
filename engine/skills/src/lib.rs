//! The primitives behind the shipped tools, a skill to a module. A skill knows the contract, and no other skill.

mod apps;
mod controls;
pub mod dictation;
pub mod help;
mod keys;
mod lessons;
pub mod pointer;
pub mod preferences;
mod reading;
mod shell;
mod text;

use sayso_pipeline::Assembly;
use sayso_tools::action::Primitives;
use sayso_tools::actions::Undo;

pub fn register(assembly: &mut Assembly) {
    assembly
        .part::<Primitives>()
        .add(apps::OpenApp)
        .add(apps::OpenUrl)
        .add(text::TypeText)
        .add(keys::PressKeys)
        .add(controls::PressControl)
        .add(controls::SetValue)
        .add(reading::ReadScreen)
        .add(reading::GetStatus)
        .add(Undo);
    shell::register(assembly);
    help::register(assembly);
    preferences::register(assembly);
    dictation::register(assembly);
    lessons::register(assembly);
    pointer::register(assembly);
}
