//! Lets an action on a worker thread ask a connected device for a photo.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use parking_lot::{Mutex, MutexGuard};
use sayso_pipeline::Services;

use super::protocol::Down;
use super::socket::PhoneLine;

pub struct Photo {
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl Photo {
    /// The type comes from the content, never from the sender.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let kinds: [(&[u8], _); 2] = [(b"\xff\xd8\xff", "jpg"), (b"\x89PNG\r\n\x1a\n", "png")];
        kinds
            .into_iter()
            .find(|(start, _)| bytes.starts_with(start))
            .map(|(_, extension)| Self { extension, bytes })
    }
}

#[derive(Default)]
struct CameraState {
    lines: BTreeMap<u32, PhoneLine>,
    /// The latest request to each device.
    awaited: HashMap<u32, (u64, SyncSender<Photo>)>,
    requests: u64,
}

#[derive(Default)]
pub struct Cameras(Mutex<CameraState>);

impl Cameras {
    pub fn shared(services: &Services) -> anyhow::Result<Arc<Self>> {
        services.shared(|| Ok(Arc::default()))
    }

    fn state(&self) -> MutexGuard<'_, CameraState> {
        self.0.lock()
    }

    pub(super) fn connect(&self, device: u32, line: PhoneLine) {
        self.state().lines.insert(device, line);
    }

    pub(super) fn disconnect(&self, device: u32) {
        let mut state = self.state();
        state.lines.remove(&device);
        state.awaited.remove(&device);
    }

    pub fn connected(&self) -> Vec<u32> {
        self.state().lines.keys().copied().collect()
    }

    /// The channel closes with nothing in it if the device cannot take a photo, or is gone.
    pub fn ask(&self, device: u32) -> Receiver<Photo> {
        let (mut state, (sender, receiver)) = (self.state(), sync_channel(1));
        state.requests += 1;
        let id = state.requests;
        if state
            .lines
            .get(&device)
            .is_some_and(|line| line.tell(&Down::Photo { id }))
        {
            state.awaited.insert(device, (id, sender));
        }
        receiver
    }

    /// False if that device was not asked for that photo, or nobody waits for it any more.
    pub(super) fn answer(&self, device: u32, id: u64, photo: Option<Photo>) -> bool {
        let mut state = self.state();
        let is_awaited = state.awaited.get(&device).is_some_and(|(awaited, _)| *awaited == id);
        let waiting = is_awaited.then(|| state.awaited.remove(&device)).flatten();
        waiting.is_some_and(|(_, sender)| photo.is_none_or(|photo| sender.try_send(photo).is_ok()))
    }
}
