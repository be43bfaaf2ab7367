//! WebSockets. They are opened by the HTTP client, so they share its certificates, proxy rules and faults.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use sayso_pipeline::{Context, Mailbox, Stage};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::{Instant, interval_at, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::{client::generate_key, derive_accept_key};
use tokio_tungstenite::tungstenite::protocol::Role;
use url::Url;

use super::{Endpoint, Fault};

const OPENS_WITHIN: Duration = Duration::from_secs(10);
/// Pings keep an idle socket open, and show when its other end has gone.
const PING_EVERY: Duration = Duration::from_secs(15);
/// Frames that may wait to be sent: over a minute of audio.
const QUEUE_LIMIT: usize = 8192;

pub type WebSocket = WebSocketStream<reqwest::Upgraded>;

impl Endpoint {
    /// One try at opening a socket. `url` comes from [`Self::url`].
    pub async fn connect(&self, url: Url) -> Result<WebSocket, Fault> {
        let nonce = generate_key();
        let request = (self
            .client
            .get(url)
            .header("Connection", "Upgrade")
            .header("Upgrade", "websocket"))
        .header("Sec-WebSocket-Version", "13")
        .header("Sec-WebSocket-Key", &nonce);
        let response = self.send(request, OPENS_WITHIN).await?;
        let accepted = derive_accept_key(nonce.as_bytes());
        if response
            .headers()
            .get("Sec-WebSocket-Accept")
            .is_none_or(|given| given != accepted.as_str())
        {
            return Err(Fault::Garbled {
                cause: "it did not open a WebSocket".to_owned(),
            });
        }
        let stream = response.upgrade().await.map_err(|_| Fault::Dropped)?;
        Ok(WebSocketStream::from_raw_socket(stream, Role::Client, None).await)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SocketEvent {
    Opened,
    /// A text frame. One that is not JSON is left out.
    Json(Value),
    Binary(Vec<u8>),
    /// The last event, also for a socket that never opened.
    Closed(Fault),
}

/// A stage's handle on one connection. Dropping it closes the connection once what was queued has gone.
pub struct Socket {
    outgoing: mpsc::Sender<Message>,
}

impl Socket {
    /// Connects in the background. Frames may be queued at once. It does not hold the graph, and does not reconnect.
    /// Events can still arrive after the handle is dropped, so have `wrap` number them.
    pub fn open<S: Stage>(
        endpoint: &Endpoint,
        url: Url,
        cx: &mut Context<S>,
        wrap: impl Fn(SocketEvent) -> S::Message + Send + Sync + 'static,
    ) -> Self {
        let (outgoing, queue) = mpsc::channel(QUEUE_LIMIT);
        let (endpoint, mailbox) = (endpoint.clone(), cx.mailbox());
        cx.spawn_service(async move {
            let ending = match endpoint.connect(url).await {
                Ok(socket) => pump(socket, queue, &mailbox, &wrap).await,
                Err(fault) => Err(fault),
            };
            if let Err(fault) = ending {
                mailbox.send(wrap(SocketEvent::Closed(fault))).await;
            }
        });
        Self { outgoing }
    }

    /// False when the connection is over or too far behind; treat that as [`Fault::Dropped`].
    pub fn send_json(&self, frame: &Value) -> bool {
        self.outgoing.try_send(Message::text(frame.to_string())).is_ok()
    }

    pub fn send_binary(&self, bytes: Vec<u8>) -> bool {
        self.outgoing.try_send(Message::binary(bytes)).is_ok()
    }
}

async fn pump<M: Send + 'static>(
    socket: WebSocket,
    mut queue: mpsc::Receiver<Message>,
    mailbox: &Mailbox<M>,
    wrap: &impl Fn(SocketEvent) -> M,
) -> Result<(), Fault> {
    mailbox.send(wrap(SocketEvent::Opened)).await;
    let (mut sink, mut stream) = socket.split();
    let write = async {
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        loop {
            let frame = tokio::select! {
                frame = queue.recv() => frame,
                _ = pings.tick() => Some(Message::Ping(Vec::new().into())),
            };
            let Some(frame) = frame else {
                return drop(sink.close().await);
            };
            if sink.send(frame).await.is_err() {
                // The reader reports the break, after any last words from the server that explain it.
                return std::future::pending().await;
            }
        }
    };
    let read = async {
        loop {
            let event = match timeout(PING_EVERY * 3, stream.next()).await {
                Err(_) => return Fault::Silent,
                Ok(None | Some(Err(_) | Ok(Message::Close(_)))) => return Fault::Dropped,
                Ok(Some(Ok(Message::Text(text)))) => serde_json::from_str(&text).ok().map(SocketEvent::Json),
                Ok(Some(Ok(Message::Binary(bytes)))) => Some(SocketEvent::Binary(bytes.into())),
                Ok(Some(Ok(_))) => None,
            };
            if let Some(event) = event {
                mailbox.send(wrap(event)).await;
            }
        }
    };
    tokio::select! {
        () = write => Ok(()),
        fault = read => Err(fault),
    }
}
