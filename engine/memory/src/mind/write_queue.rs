//! The queue between a turn and the disk, so that remembering never makes anyone wait.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use parking_lot::Mutex;

use crate::error::Result;
use crate::memory::Memory;
use crate::record::MemoryEntry;

/// Entries kept while the store cannot be written. Beyond it the newest are dropped.
const WAITING_LIMIT: usize = 8_192;

#[derive(Default)]
pub struct WriteQueue {
    waiting: Mutex<Vec<MemoryEntry>>,
    /// The number of the latest entry written. Whoever writes holds it, so that entries keep their order.
    written: Mutex<i64>,
    bell: Mutex<Option<SyncSender<()>>>,
}

impl WriteQueue {
    pub fn add(&self, entry: MemoryEntry) {
        let mut waiting = self.waiting.lock();
        if waiting.len() < WAITING_LIMIT {
            waiting.push(entry);
        }
        // A full channel has been rung already.
        self.bell.lock().iter().for_each(|bell| _ = bell.try_send(()));
    }

    /// Rings whenever entries wait, until [`Self::silence`].
    pub fn bell(&self) -> Receiver<()> {
        let (sender, receiver) = sync_channel(1);
        *self.bell.lock() = Some(sender);
        receiver
    }

    pub fn is_heeded(&self) -> bool {
        self.bell.lock().is_some()
    }

    pub fn silence(&self) {
        self.bell.lock().take();
    }

    /// Writes what waits, and returns the number of the latest entry. After a failure, it all still waits.
    pub fn write(&self, memory: &Memory) -> Result<i64> {
        let mut written = self.written.lock();
        let entries = self.waiting.lock().clone();
        if let count @ 1.. = entries.len() {
            *written = memory.write(entries)?;
            self.waiting.lock().drain(..count);
        }
        Ok(*written)
    }
}
