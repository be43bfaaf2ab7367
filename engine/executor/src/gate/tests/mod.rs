//! The real dispatcher, gate, actuator and verifier, over the stand-in desktop.

mod consent;
mod desk;
mod effects;
mod everyday;
mod guards;
mod labels;
mod orderings;
mod orderings_in_mid_action;
mod second_thoughts;
mod withdrawal;
