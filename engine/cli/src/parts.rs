//! The crates that make up the program. The product tests include this file too.

use sayso_pipeline::Assembly;

pub fn register(assembly: &mut Assembly) {
    sayso_audio::register(assembly);
    sayso_tools::register(assembly);
    sayso_executor::register(assembly);
    sayso_dialogue::register(assembly);
    sayso_interpreters::register(assembly);
    sayso_skills::register(assembly);
    sayso_workflows::register(assembly);
    sayso_providers::register(assembly);
    sayso_memory::register(assembly);
    sayso_console::register(assembly);
    sayso_overlay::register(assembly);
    sayso_bench::register(assembly);
}
