//! Notices a tap of modifier keys in any app, from XInput's raw events. It grabs nothing and keeps no other key.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sayso_desktop::{Error, Modifiers, Result};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xproto::ConnectionExt as _;

use super::Display;
use super::keymap::modifier_index;
use crate::held;

const ALL_MASTER_DEVICES: u16 = 1;
/// On-screen keyboards and switches also type through XTEST, so its keys are Sayso's only just after Sayso typed.
const OWN_KEYS_ECHO: Duration = Duration::from_millis(250);

static LAST_OWN_KEY: Mutex<Option<Instant>> = Mutex::new(None);

pub(super) fn note_own_keys() {
    *held(&LAST_OWN_KEY) = Some(Instant::now());
}

pub fn watch_chord(modifiers: Modifiers, on_tap: Box<dyn Fn() + Send + Sync>) -> Result<()> {
    let display = Display::open()?;
    let mask = vec![XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE | XIEventMask::RAW_BUTTON_PRESS];
    display
        .x
        .xinput_xi_select_events(
            display.root,
            &[xinput::EventMask {
                deviceid: ALL_MASTER_DEVICES,
                mask,
            }],
        )?
        .check()?;
    let watch = move || {
        if let Err(error) = listen(&display, TapDetector::of(modifiers), &on_tap) {
            log::warn!("no longer watching the keyboard: {error}");
        }
    };
    std::thread::Builder::new()
        .name("chord watch".into())
        .spawn(watch)
        .map(drop)
        .map_err(Error::failed)
}

fn listen(display: &Display, mut tap: TapDetector, on_tap: &dyn Fn()) -> Result<()> {
    let is_own = |source: u16| {
        source == display.synthetic_keyboard && held(&LAST_OWN_KEY).is_some_and(|at| at.elapsed() < OWN_KEYS_ECHO)
    };
    loop {
        match display.x.wait_for_event()? {
            Event::XinputRawKeyPress(key) if !is_own(key.sourceid) => {
                let symbols = display.x.get_keyboard_mapping(key.detail as u8, 1)?.reply()?.keysyms;
                tap.press(key.detail, symbols.first().and_then(|symbol| modifier_index(*symbol)));
            }
            Event::XinputRawKeyRelease(key) if tap.release(key.detail) && !is_own(key.sourceid) => on_tap(),
            Event::XinputRawButtonPress(_) => tap.spoil(),
            _ => {}
        }
    }
}

#[derive(Default)]
struct TapDetector {
    wanted: [bool; 4],
    /// The keys that are down, and which modifier each is.
    down: HashMap<u32, Option<usize>>,
    was_complete: bool,
    is_spoilt: bool,
}

impl TapDetector {
    fn of(
        Modifiers {
            control,
            alt,
            shift,
            command,
        }: Modifiers,
    ) -> Self {
        Self {
            wanted: [control, alt, shift, command],
            ..Self::default()
        }
    }

    fn press(&mut self, key: u32, modifier: Option<usize>) {
        self.down.insert(key, modifier);
        self.is_spoilt |= !modifier.is_some_and(|modifier| self.wanted[modifier]);
        self.was_complete |=
            std::array::from_fn(|index| self.down.values().any(|it| *it == Some(index))) == self.wanted;
    }

    fn spoil(&mut self) {
        self.is_spoilt |= !self.down.is_empty();
    }

    /// Whether this release completes a tap.
    fn release(&mut self, key: u32) -> bool {
        if self.down.remove(&key).is_none() || !self.down.is_empty() {
            return false;
        }
        std::mem::take(&mut self.was_complete) & !std::mem::take(&mut self.is_spoilt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keys 0 to 3 are the modifiers. All are pressed, then all released.
    fn taps(tap: &mut TapDetector, keys: &[u32]) -> usize {
        keys.iter()
            .for_each(|key| tap.press(*key, Some(*key as usize).filter(|key| *key < 4)));
        keys.iter().filter(|key| tap.release(**key)).count()
    }

    #[test]
    fn only_the_whole_chord_alone_is_a_tap() {
        let mut tap = TapDetector::of("control+alt".parse().unwrap());
        let counts = [&[0, 1][..], &[0], &[0, 1, 40], &[0, 1, 2], &[1, 0]].map(|keys| taps(&mut tap, keys));
        assert_eq!(counts, [1, 0, 0, 0, 1]);
    }
}
