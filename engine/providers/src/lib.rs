//! Clients for OpenAI Realtime, Deepgram, System One and chat servers. Wire types stay in here.

pub mod chat;
pub mod costs;
pub mod deepgram;
pub mod link;
mod look;
pub mod realtime;
pub mod screen;
pub mod system_one;

/// Adds this crate's stages and primitives.
pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly
        .stage::<realtime::RealtimeSettings>()
        .stage::<chat::ChatSettings>();
    assembly.stage::<chat::WriterSettings>();
    look::register(assembly.part());
    deepgram::register(assembly);
    system_one::register(assembly);
}
