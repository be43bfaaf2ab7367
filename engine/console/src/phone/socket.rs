//! Carries one device's WebSocket to and from the stage, within limits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use futures::stream::SplitStream;
use futures::{SinkExt, StreamExt};
use sayso_pipeline::Mailbox;
use sayso_pipeline::frames::Audio;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite;

use super::PhoneMessage;
use super::allowance::RateLimiter;
use super::protocol::{Down, Farewell, UPLINK_RATE};

/// Clients ping every few seconds, so this much silence is a dead connection.
const SILENCE: Duration = Duration::from_secs(15);
const QUEUED: usize = 512;
const LAST_WORDS: Duration = Duration::from_secs(2);

/// The stage's end of a socket. Dropping every clone closes it.
#[derive(Clone)]
pub struct PhoneLine {
    pub id: u64,
    outgoing: mpsc::Sender<Message>,
}

impl PhoneLine {
    pub fn new() -> (Self, mpsc::Receiver<Message>) {
        static LINES: AtomicU64 = AtomicU64::new(0);
        let (outgoing, queued) = mpsc::channel(QUEUED);
        (
            Self {
                id: LINES.fetch_add(1, Relaxed),
                outgoing,
            },
            queued,
        )
    }

    /// False if the phone has gone or has stopped reading. So is the result of [`Self::play`].
    pub fn tell(&self, message: &Down) -> bool {
        serde_json::to_string(message).is_ok_and(|text| self.outgoing.try_send(Message::text(text)).is_ok())
    }

    pub fn play(&self, audio: &Audio) -> bool {
        self.outgoing.try_send(Message::binary(audio.to_pcm16())).is_ok()
    }

    pub fn close(self, why: Farewell) {
        let _ = self.outgoing.try_send(closing(why));
    }
}

fn closing(why: Farewell) -> Message {
    let (code, reason) = why.code_and_reason();
    Message::Close(Some(CloseFrame {
        code,
        reason: reason.into(),
    }))
}

pub(super) async fn relay(socket: WebSocket, device: u32, mailbox: Mailbox<PhoneMessage>) {
    let ((mut sink, mut stream), (line, mut queued)) = (socket.split(), PhoneLine::new());
    let id = line.id;
    mailbox.send(PhoneMessage::Connected { device, line }).await;
    let writing = async {
        while let Some(message) = queued.recv().await {
            let is_last = matches!(message, Message::Close(_));
            if sink.send(message).await.is_err() || is_last {
                break;
            }
        }
    };
    let farewell = tokio::select! {
        () = writing => None,
        farewell = read(&mut stream, id, &mailbox) => farewell,
    };
    mailbox.send(PhoneMessage::Dropped { line: id }).await;
    if let Some(why) = farewell {
        let _ = timeout(LAST_WORDS, sink.send(closing(why))).await;
    }
    // Closing with unread data resets the connection, and the phone would not learn why.
    tokio::time::sleep(LAST_WORDS).await;
}

async fn read(stream: &mut SplitStream<WebSocket>, line: u64, mailbox: &Mailbox<PhoneMessage>) -> Option<Farewell> {
    // Twice what real time needs, with room for the backlog of a network that stalled for ten seconds.
    let mut seconds = RateLimiter::new(2.0, 10.0, Instant::now());
    let mut messages = RateLimiter::new(300.0, 1500.0, Instant::now());
    loop {
        let message = match timeout(SILENCE, stream.next()).await {
            Ok(Some(Ok(message))) => message,
            Ok(Some(Err(error))) => {
                let cause = error.into_inner().downcast::<tungstenite::Error>().ok()?;
                return matches!(*cause, tungstenite::Error::Capacity(_)).then_some(Farewell::TooLarge);
            }
            Ok(None) | Err(_) => return None,
        };
        let now = Instant::now();
        if !messages.spend(1.0, now) {
            return Some(Farewell::Flood);
        }
        let news = match message {
            Message::Binary(bytes) if bytes.len() % 2 == 0 => {
                let audio = Audio::from_pcm16(UPLINK_RATE, &bytes);
                if !seconds.spend(audio.duration().as_secs_f64(), now) {
                    return Some(Farewell::Flood);
                }
                PhoneMessage::Sound { line, audio }
            }
            Message::Binary(_) => return Some(Farewell::Malformed),
            Message::Text(text) => {
                let Ok(message) = serde_json::from_str(&text) else {
                    return Some(Farewell::Malformed);
                };
                PhoneMessage::Told { line, message }
            }
            Message::Close(_) => return None,
            Message::Ping(_) | Message::Pong(_) => continue,
        };
        mailbox.send(news).await;
    }
}
