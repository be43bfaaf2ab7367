//! Finds out when an app has caught up with the keys sent to it.

use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use sayso_desktop::{Error, Result, Window};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask};
use x11rb::rust_connection::RustConnection;

use super::windows::native;
use super::{Display, connect};

const LOOK_AGAIN: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 10_000_000,
};
const IDLE_SAMPLE: Duration = Duration::from_millis(3);

/// Has a connection of its own, so that no other thread takes the answer that it waits for.
pub struct Pacer {
    x: RustConnection,
    pings: u32,
}

impl Pacer {
    pub fn open() -> Result<Self> {
        Ok(Self {
            x: connect()?.0,
            pings: 0,
        })
    }

    /// Fails with [`Error::Hung`] after `patience`, and with [`Error::Gone`] if the window closes.
    pub fn catch_up(&mut self, display: &Display, window: &Window, patience: Duration) -> Result<()> {
        // Asking also makes the server deliver the keys first.
        let protocols = display
            .property(native(window.id), display.atoms.WM_PROTOCOLS)?
            .numbers()?;
        let deadline = Instant::now() + patience;
        let caught_up = if protocols.contains(&display.atoms._NET_WM_PING) {
            let listen = |to: EventMask| ChangeWindowAttributesAux::new().event_mask(to);
            // GTK and Chromium address their answer to the second kind of listener, and Qt to the first.
            self.x.change_window_attributes(
                display.root,
                &listen(EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY),
            )?;
            let answered = self.ping(display, window, deadline);
            self.x
                .change_window_attributes(display.root, &listen(EventMask::NO_EVENT))?;
            self.x.flush()?;
            answered?
        } else {
            goes_idle(window.pid, deadline)
        };
        if caught_up {
            Ok(())
        } else {
            Err(Error::Hung {
                app: window.app.name.clone(),
            })
        }
    }

    /// An app answers the window manager's ping in turn, after the keys that came before it.
    fn ping(&mut self, display: &Display, window: &Window, deadline: Instant) -> Result<bool> {
        self.pings = self.pings.wrapping_add(1);
        let (id, atoms) = (native(window.id), &display.atoms);
        let question = [atoms._NET_WM_PING, self.pings, id, 0, 0];
        self.x.send_event(
            false,
            id,
            EventMask::NO_EVENT,
            ClientMessageEvent::new(32, id, atoms.WM_PROTOCOLS, question),
        )?;
        self.x.flush()?;
        loop {
            match self.x.poll_for_event()? {
                Some(Event::ClientMessage(answer)) if answer.data.as_data32()[..2] == question[..2] => return Ok(true),
                Some(_) => {}
                None if Instant::now() > deadline => return Ok(false),
                None if poll(&mut [PollFd::new(self.x.stream(), PollFlags::IN)], Some(&LOOK_AGAIN)) == Ok(0) => {
                    display.bounds(window.id)?;
                }
                None => {}
            }
        }
    }
}

/// For an app that takes no pings: one that keeps being found asleep has nothing left to read.
fn goes_idle(pid: u32, deadline: Instant) -> bool {
    let is_asleep = || match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(status) => status
            .rsplit_once(") ")
            .is_some_and(|(_, fields)| fields.starts_with('S')),
        Err(_) => true,
    };
    let mut times_asleep = 0;
    while times_asleep < 3 && Instant::now() < deadline {
        sleep(IDLE_SAMPLE);
        times_asleep = if is_asleep() { times_asleep + 1 } else { 0 };
    }
    times_asleep == 3
}
