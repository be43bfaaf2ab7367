//! The real dispatcher, gate, actuator and verifier, over the stand-in desktop.

mod consent;
mod desk;
mod everyday;
mod guards;
mod orderings;
