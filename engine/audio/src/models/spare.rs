//! With nobody at the keyboard, a model that cannot be had gives way to another of its kind.

use anyhow::Result;
use sayso_pipeline::Services;
use serde_json::json;

use super::{Model, fetch, is_present};

/// `wanted` once it is whole, or else the first of `spares` that is in the cache. The person is told of a change.
pub(crate) fn fetch_or_spare<T: Copy>(
    wanted: T,
    spares: &[T],
    model_of: impl Fn(T) -> &'static Model,
    services: &Services,
) -> Result<T> {
    let folder = &services.session.models_folder;
    let cause = match fetch(model_of(wanted), folder) {
        Ok(_) => return Ok(wanted),
        Err(cause) if services.session.is_unattended => cause,
        Err(cause) => return Err(cause),
    };
    let Some(spare) = spares.iter().find(|spare| is_present(model_of(**spare), folder)) else {
        return Err(cause.context(lack_of(model_of(wanted), false, services)));
    };
    log::error!("{cause:#}");
    services.announce(lack_of(model_of(wanted), true, services));
    Ok(*spare)
}

/// The short sentence that is spoken. The cause is for the log.
pub(crate) fn lack_of(model: &Model, has_spare: bool, services: &Services) -> String {
    services
        .prompts
        .render("audio.no_model", json!({ "model": model.name, "has_spare": has_spare }))
}
