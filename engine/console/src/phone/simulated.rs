//! A phone with no hardware: it speaks the link's protocol, with files for its microphone, earpiece and camera.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use futures::{SinkExt, StreamExt};
use reqwest::{Certificate, Client, Method, RequestBuilder, Response, Upgraded, header};
use sayso_audio::resample::to_rate;
use sayso_pipeline::data::StateFile;
use sayso_pipeline::frames::Audio;
use serde::{Deserialize, Serialize};
use tokio::time::{Interval, interval};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::protocol::{Down, PairAnswer, PairRequest, UPLINK_RATE, Up};

const FRAME: Duration = Duration::from_millis(20);
const FRAME_SAMPLES: usize = 320;
/// A Sayso that is running takes a moment to notice a new code.
const CONNECT_PATIENCE: Duration = Duration::from_secs(5);

/// What a paired device keeps.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub origin: String,
    /// In PEM. Without it, the system's authorities are trusted.
    pub authority: Option<String>,
    pub token: String,
}

impl Credentials {
    /// `link` is the address that `sayso pair` prints.
    pub async fn pair(link: &str, authority: Option<String>) -> Result<Self> {
        let parts = link
            .trim()
            .split_once("/#code=")
            .filter(|(origin, _)| origin.starts_with("https://"));
        let (origin, code) =
            parts.context("that is not a pairing link; give the whole address that `sayso pair` prints")?;
        let unpaired = Self {
            origin: origin.to_owned(),
            authority,
            token: String::new(),
        };
        let body = PairRequest {
            code: code.to_owned(),
            name: "Simulated phone".to_owned(),
        };
        let answer: PairAnswer = send(unpaired.request(Method::POST, "/pair")?.json(&body))
            .await?
            .json()
            .await?;
        Ok(Self {
            token: answer.token,
            ..unpaired
        })
    }

    fn file(data_folder: &Path) -> StateFile {
        StateFile::new(data_folder, "simulated-phone.json")
    }

    pub fn load(data_folder: &Path) -> Result<Option<Self>> {
        Ok(Self::file(data_folder).read_or_set_aside()?)
    }

    pub fn save(&self, data_folder: &Path) -> Result<()> {
        Ok(Self::file(data_folder).write(self)?)
    }

    pub fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        let mut client = Client::builder()
            .no_proxy()
            .http1_only()
            .connect_timeout(CONNECT_PATIENCE);
        if let Some(authority) = &self.authority {
            client = client.tls_certs_only([Certificate::from_pem(authority.as_bytes())?]);
        }
        Ok(client
            .build()?
            .request(method, format!("{}{path}", self.origin))
            .bearer_auth(&self.token))
    }

    pub async fn open_socket(&self) -> Result<WebSocketStream<Upgraded>> {
        let request = self
            .request(Method::GET, "/link")?
            .header(header::CONNECTION, "upgrade");
        let request = request
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13");
        let upgraded = send(request.header(header::SEC_WEBSOCKET_KEY, generate_key()))
            .await?
            .upgrade()
            .await?;
        Ok(WebSocketStream::from_raw_socket(upgraded, Role::Client, None).await)
    }
}

async fn send(request: RequestBuilder) -> Result<Response> {
    let started = Instant::now();
    loop {
        match request
            .try_clone()
            .context("the request cannot be repeated")?
            .send()
            .await
        {
            Err(error) if error.is_connect() && started.elapsed() < CONNECT_PATIENCE => {
                tokio::time::sleep(FRAME * 10).await
            }
            Err(error) => return Err(error).context("cannot reach Sayso; is `sayso run` running?"),
            Ok(response) if response.status().as_u16() >= 400 => bail!("{}", response.text().await?),
            Ok(response) => return Ok(response),
        }
    }
}

/// It sends and plays at the pace of real time, and only while one of its methods is awaited.
pub struct SimulatedPhone {
    credentials: Credentials,
    socket: WebSocketStream<Upgraded>,
    clock: Interval,
    hands_free: bool,
    is_talking: bool,
    to_say: VecDeque<f32>,
    rate: u32,
    /// When each frame in its earpiece will have been played.
    playing: VecDeque<Instant>,
    played: u64,
    /// What its camera sees.
    pub photo: Option<Vec<u8>>,
    /// All the sound that it was sent, in runs of one rate.
    pub received: Vec<Audio>,
}

impl SimulatedPhone {
    pub async fn connect(credentials: &Credentials, hands_free: bool) -> Result<Self> {
        let socket = credentials.open_socket().await?;
        let (is_talking, to_say, rate, playing, played, photo, received) = Default::default();
        let (credentials, clock) = (credentials.clone(), interval(FRAME));
        let mut phone = Self {
            credentials,
            socket,
            clock,
            hands_free,
            is_talking,
            to_say,
            rate,
            playing,
            played,
            photo,
            received,
        };
        phone.tell(&Up::Mode { hands_free }).await?;
        Ok(phone)
    }

    pub async fn tell(&mut self, message: &Up) -> Result<()> {
        Ok(self.socket.send(Message::text(serde_json::to_string(message)?)).await?)
    }

    /// Begins to say this. Unless it is hands-free, it holds the button meanwhile.
    pub async fn speak(&mut self, audio: &Audio) -> Result<()> {
        self.to_say.extend(to_rate(audio, UPLINK_RATE).samples);
        self.is_talking = !self.hands_free;
        if self.is_talking {
            self.tell(&Up::Talk { open: true }).await
        } else {
            Ok(())
        }
    }

    /// Whether it is speaking or playing.
    pub fn is_busy(&self) -> bool {
        !(self.to_say.is_empty() && self.playing.is_empty())
    }

    /// Goes on until a message comes, or for one frame.
    pub async fn step(&mut self) -> Result<Option<Down>> {
        let message = tokio::select! {
            _ = self.clock.tick() => return self.tick().await.map(|()| None),
            message = self.socket.next() => message.context("Sayso closed the link")??,
        };
        match message {
            Message::Binary(bytes) => {
                let audio = Audio::from_pcm16(self.rate, &bytes);
                self.playing
                    .push_back(self.playing.back().copied().unwrap_or_else(Instant::now) + audio.duration());
                self.received
                    .last_mut()
                    .context("sound came before its rate")?
                    .samples
                    .extend(audio.samples);
            }
            Message::Text(text) => return self.obey(serde_json::from_str(&text)?).await.map(Some),
            Message::Close(why) => bail!("Sayso closed the link. {}", why.map(|it| it.reason).unwrap_or_default()),
            _ => {}
        }
        Ok(None)
    }

    /// The time from sending a frame of sound until the pipeline has taken it and an answer is back.
    pub async fn round_trip(&mut self) -> Result<Duration> {
        self.clock.tick().await;
        let started = Instant::now();
        self.send_frame().await?;
        self.tell(&Up::Ping { id: 0 }).await?;
        while !matches!(self.step().await?, Some(Down::Pong { .. })) {}
        Ok(started.elapsed())
    }

    async fn obey(&mut self, message: Down) -> Result<Down> {
        match message {
            Down::Rate { hz } => {
                self.rate = hz;
                self.received.push(Audio {
                    rate: hz,
                    samples: Vec::new(),
                });
            }
            Down::Flush => self.playing.iter_mut().for_each(|due| *due = Instant::now()),
            Down::Photo { id } => match self.photo.clone() {
                Some(photo) => {
                    _ = send(
                        self.credentials
                            .request(Method::POST, &format!("/photo/{id}"))?
                            .body(photo),
                    )
                    .await?
                }
                None => self.tell(&Up::NoPhoto { id }).await?,
            },
            _ => {}
        }
        Ok(message)
    }

    async fn send_frame(&mut self) -> Result<()> {
        let samples = (0..FRAME_SAMPLES)
            .map(|_| self.to_say.pop_front().unwrap_or_default())
            .collect();
        Ok(self
            .socket
            .send(Message::binary(
                Audio {
                    rate: UPLINK_RATE,
                    samples,
                }
                .to_pcm16(),
            ))
            .await?)
    }

    async fn tick(&mut self) -> Result<()> {
        let is_sending = self.hands_free || self.is_talking;
        if is_sending {
            self.send_frame().await?;
        }
        if self.is_talking && self.to_say.is_empty() {
            self.is_talking = false;
            self.tell(&Up::Talk { open: false }).await?;
        }
        let finished = std::iter::from_fn(|| self.playing.pop_front_if(|due| *due <= Instant::now())).count();
        self.played += finished as u64;
        // With no sound going up, this also shows that the phone is still there.
        if finished > 0 || !is_sending {
            self.tell(&Up::Played { frames: self.played }).await
        } else {
            Ok(())
        }
    }
}
