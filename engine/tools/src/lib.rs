//! The tool contract. A [`tool::Tool`] is data that binds to a [`action::Primitive`], which plans an [`action::Action`]
//! from a read-only [`world::World`]. A [`call::Call`] asks for that, and gets one [`call::Outcome`].

pub mod action;
pub mod actions;
pub mod call;
pub mod conditions;
pub mod journal;
pub mod recall;
pub mod resolve;
mod stall;
pub mod tool;
pub mod world;
pub mod writing;

pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly
        .schema::<tool::ToolFile>("tools", "tools/")
        .schema::<resolve::Wording>("wording", "tools/rules/wording");
    assembly.part::<action::Primitives>();
}
