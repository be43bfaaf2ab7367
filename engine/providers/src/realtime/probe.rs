//! A short exchange with the service, through the same dialogue that a run uses.

use std::time::Instant;

use futures::{SinkExt, StreamExt};
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Event, Services, Source, Turn};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::dialogue::{Dialogue, RealtimeEffect};
use super::settings::RealtimeSettings;
use crate::link::{Address, Fault, Vendor};

/// Checks that the service takes Sayso's settings and tools, and speaks an answer. No tool is run.
/// Returns what was checked, or the sentence that says what failed.
pub async fn probe(settings: &RealtimeSettings, services: &Services) -> Result<String, String> {
    let explain = |fault: Fault| fault.sentence(Vendor::OpenAi.name(), &services.prompts);
    let endpoint = Address::of(Vendor::OpenAi).endpoint().map_err(explain)?;
    let mut socket = endpoint.connect(settings.url(&endpoint)).await.map_err(explain)?;
    let once = RealtimeSettings {
        retries: 0,
        ..settings.clone()
    };
    let mut dialogue = Dialogue::new(once, endpoint, services).map_err(|error| error.to_string())?;
    let (started, turn) = (
        Instant::now(),
        Turn {
            number: 1,
            source: Source::Keyboard,
        },
    );
    let text = services.prompts.render("providers.probe", json!({}));
    let mut orders = dialogue.step(started.elapsed(), |dialogue| {
        dialogue.request(
            turn,
            &Request {
                text,
                is_final: true,
                typed: true,
                ..Request::default()
            },
        );
        dialogue.screen_read(turn, None);
        dialogue.close_turn(turn);
    });
    loop {
        for order in orders {
            match order {
                RealtimeEffect::Send(frame) => {
                    socket
                        .send(Message::text(frame.to_string()))
                        .await
                        .map_err(|_| explain(Fault::Dropped))?;
                }
                RealtimeEffect::Play { last: true, .. } => {
                    return Ok(format!("{} took the tools and spoke", settings.model));
                }
                RealtimeEffect::Call(..) => return Ok(format!("{} took the tools and called one", settings.model)),
                RealtimeEffect::Emit(_, Event::Error { text }) => return Err(text),
                RealtimeEffect::Say(..) => {
                    return Err(explain(Fault::Garbled {
                        cause: "it held no speech".to_owned(),
                    }));
                }
                _ => {}
            }
        }
        let frame = match tokio::time::timeout(settings.timeout(), socket.next()).await {
            Ok(Some(Ok(frame))) => serde_json::from_slice(&frame.into_data()).unwrap_or(json!({ "type": "" })),
            Ok(_) => return Err(explain(Fault::Dropped)),
            Err(_) => return Err(explain(Fault::Silent)),
        };
        orders = dialogue.step(started.elapsed(), |it| {
            it.receive(&frame, jiff::Timestamp::now().as_second())
        });
    }
}
