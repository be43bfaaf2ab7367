//! One socket to either of Deepgram's voice endpoints: text goes in, and the whole of its sound comes back.

use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use sayso_pipeline::frames::Audio;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;
use url::Url;

use crate::link::{Endpoint, Fault, WebSocket};

const RATE: u32 = 24_000;
/// Deepgram closes a socket after 60 idle seconds.
const IDLE_LIMIT: Duration = Duration::from_secs(40);
/// Aura takes 20 flushes a minute on one socket.
const USES_LIMIT: u32 = 18;
/// Five minutes of sound, far more than any one sentence.
const BYTES_LIMIT: usize = RATE as usize * 2 * 300;

/// Each family of voices has an endpoint of its own.
pub fn url(endpoint: &Endpoint, model: &str, speed: f32, mip_opt_out: bool) -> Url {
    let is_aura = model.starts_with("aura");
    let mut url = endpoint.url(if is_aura { "v1/speak" } else { "v2/speak" });
    let steps = (speed.clamp(if is_aura { 0.7 } else { 0.5 }, 1.5) * 20.0).round();
    url.query_pairs_mut()
        .append_pair("model", model)
        .append_pair("encoding", "linear16")
        .append_pair("sample_rate", &RATE.to_string())
        .append_pair("mip_opt_out", &mip_opt_out.to_string())
        .extend_pairs((steps != 20.0).then(|| ("speed", format!("{:.2}", steps / 20.0))));
    url
}

pub struct Connection {
    socket: WebSocket,
    url: Url,
    last_used: Instant,
    uses: u32,
}

impl Connection {
    pub async fn open(endpoint: &Endpoint, url: Url) -> Result<Self, Fault> {
        Ok(Self {
            socket: endpoint.connect(url.clone()).await?,
            url,
            last_used: Instant::now(),
            uses: 0,
        })
    }

    pub fn can_serve(&self, url: &Url) -> bool {
        self.url == *url && self.last_used.elapsed() < IDLE_LIMIT && self.uses < USES_LIMIT
    }

    pub async fn speak(&mut self, text: &str, endpoint: &Endpoint) -> Result<Audio, Fault> {
        for frame in [json!({ "type": "Speak", "text": text }), json!({ "type": "Flush" })] {
            self.socket
                .send(Message::text(frame.to_string()))
                .await
                .map_err(|_| Fault::Dropped)?;
        }
        // Flux may send more sound after its `Flushed`; Aura does not.
        let ending = if self.url.path().ends_with("v1/speak") {
            "Flushed"
        } else {
            "SpeechMetadata"
        };
        let mut pcm = Vec::new();
        while let Some(Ok(message)) = self.socket.next().await {
            let frame: Value = match message {
                Message::Binary(_) if pcm.len() > BYTES_LIMIT => break,
                Message::Binary(bytes) => {
                    pcm.extend_from_slice(&bytes);
                    continue;
                }
                Message::Text(text) => serde_json::from_str(&text).unwrap_or_default(),
                _ => continue,
            };
            if frame["type"] == ending {
                (self.last_used, self.uses) = (Instant::now(), self.uses + 1);
                return Ok(Audio::from_pcm16(RATE, &pcm));
            } else if frame["type"] == "Error" {
                let cause = endpoint.quote(frame["description"].as_str().unwrap_or_default());
                let is_passing = frame["code"].as_str().is_some_and(|code| code.starts_with("NET-"));
                return Err(if is_passing {
                    Fault::Overloaded { cause }
                } else {
                    Fault::Rejected { cause }
                });
            }
        }
        Err(Fault::Dropped)
    }
}
