//! What the `heard` event may show. Keys and card numbers are masked in every event; a password has no shape to go by.

use sayso_language::mask::MASK;
use sayso_pipeline::frames::Request;
use sayso_tools::world::{World, may_be_secret};

/// The words, unless they may be meant for a password field. It reads the screen, so call it from a worker.
pub fn shown(request: &Request, world: &World) -> String {
    let is_secret = world.screen().is_ok_and(|screen| may_be_secret(&screen));
    if is_secret {
        MASK.to_owned()
    } else {
        request.text.clone()
    }
}
