//! Typing and hotkeys. Every stroke is pressed and released in one write, so no key can be left down.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use sayso_desktop::common::typing::{Keystroke, pieces};
use sayso_desktop::{Chord, Error, InputGuard, Key, Result, Window};
use x11rb::protocol::xkb::{self, ConnectionExt as _, GetStateReply};
use x11rb::protocol::xproto::{ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, Keysym, ModMask};

use super::keymap::{Keymap, Stroke, keysym};
use super::pacer::Pacer;
use super::windows::native;
use super::{Display, chord_watch};
use crate::{PATIENCE, held};

/// No more keys than this ever wait in the app, so little arrives after "stop".
const KEYS_AHEAD: usize = 8;
/// A hotkey may start something slow, which is not for the keyboard to wait out.
const HOTKEY_PATIENCE: Duration = Duration::from_millis(150);
/// How long a person has to let go of a modifier before it is released for them.
const TIME_TO_LET_GO: Duration = Duration::from_millis(300);
const LOCK_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// The keyboard, for one piece of input to one window. Dropping it puts back what was changed.
pub struct Keyboard<'a> {
    display: &'a Display,
    window: &'a Window,
    clearance: &'a dyn InputGuard,
    require_unlocked: &'a dyn Fn() -> Result<()>,
    lock_checked: Instant,
    pacer: MutexGuard<'a, Pacer>,
    keymap: Keymap,
    /// Symbols that the layout lacks, and the spare keys that carry them for now.
    lent: HashMap<Keysym, Keycode>,
    /// Caps Lock and its kin, which are off while Sayso types.
    suspended_locks: ModMask,
    keys_ahead: usize,
}

impl<'a> Keyboard<'a> {
    pub fn take(
        display: &'a Display,
        window: &'a Window,
        clearance: &'a dyn InputGuard,
        require_unlocked: &'a dyn Fn() -> Result<()>,
    ) -> Result<Self> {
        let pacer = match display.pacer.get() {
            Some(pacer) => pacer,
            None => Pacer::open().map(|opened| display.pacer.get_or_init(|| Mutex::new(opened)))?,
        };
        require_unlocked()?;
        display.take_back_abandoned_keys()?;
        let mut keyboard = Self {
            pacer: held(pacer),
            keymap: Keymap::read(display, state(display)?.group.into())?,
            display,
            window,
            clearance,
            require_unlocked,
            lock_checked: Instant::now(),
            lent: HashMap::new(),
            suspended_locks: ModMask::default(),
            keys_ahead: 0,
        };
        keyboard.require_front()?;
        Ok(keyboard)
    }

    pub fn type_text(&mut self, text: &str) -> Result<()> {
        let keys = pieces(text, usize::MAX).into_iter().flat_map(|piece| match piece {
            Keystroke::Text(run) => run.chars().map(Key::Character).collect(),
            Keystroke::Key(key) => vec![key],
        });
        let symbols: Vec<_> = keys.map(keysym).collect();
        // Keys sent to a hung app would arrive whenever it recovers.
        self.catch_up()?;
        for (at, symbol) in symbols.iter().enumerate() {
            let stroke = self.prepare(&symbols[at..], Keymap::stroke)?;
            self.strike(&stroke)?;
            // Return may open another window, which must not get the rest.
            if at + 1 < symbols.len() && (self.keys_ahead >= KEYS_AHEAD || *symbol == keysym(Key::Return)) {
                self.catch_up()?;
            }
        }
        self.linger(PATIENCE);
        Ok(())
    }

    pub fn press_chord(&mut self, chord: &Chord, times: usize) -> Result<()> {
        // Media keys go to the desktop, and keys with Alt or Super are a way out of a hung app.
        let is_media = keysym(chord.key) >> 16 == 0x1008;
        if !(is_media || chord.modifiers.alt || chord.modifiers.command) {
            self.catch_up()?;
        }
        for _ in 0..times {
            let stroke = self.prepare(&[keysym(chord.key)], Keymap::hotkey_stroke)?;
            let mut keys = self
                .keymap
                .keys_for(chord.modifiers)
                .ok_or_else(|| Error::failed("this layout lacks that modifier key"))?;
            keys.retain(|key| !stroke.contains(key));
            self.strike(&[keys, stroke].concat())?;
            if self.keys_ahead >= KEYS_AHEAD {
                self.catch_up()?;
            }
        }
        self.linger(HOTKEY_PATIENCE);
        Ok(())
    }

    /// The stroke for the first of `upcoming`, once there is clearance and nothing would change its meaning.
    fn prepare(&mut self, upcoming: &[Keysym], find: fn(&Keymap, Keysym) -> Option<Stroke>) -> Result<Stroke> {
        loop {
            self.clearance.proceed()?;
            if self.lock_checked.elapsed() > LOCK_CHECK_INTERVAL {
                (self.require_unlocked)()?;
                self.lock_checked = Instant::now();
            }
            self.require_front()?;
            let state = state(self.display)?;
            let locks = u16::from(state.locked_mods) & !u16::from(ModMask::M2);
            if u16::from(state.base_mods) != 0 {
                self.release_modifiers()?;
            } else if locks | u16::from(state.latched_mods) != 0 {
                self.suspended_locks |= locks;
                self.set_locks(locks.into(), ModMask::default())?;
            } else if u8::from(state.group) != self.keymap.group {
                self.take_back_keys()?;
                self.keymap = Keymap::read(self.display, state.group.into())?;
            } else if let Some(stroke) =
                find(&self.keymap, upcoming[0]).or_else(|| Some(vec![*self.lent.get(&upcoming[0])?]))
            {
                return Ok(stroke);
            } else {
                self.lend_keys(upcoming)?;
            }
        }
    }

    fn require_front(&mut self) -> Result<()> {
        if self.display.front_id()? == Some(self.window.id) {
            Ok(())
        } else {
            Err(Error::Changed)
        }
    }

    /// A window manager moves the focus before it says which window is in front.
    fn require_focus(&self) -> Result<()> {
        const POINTER_ROOT: u32 = 1;
        let mut holder = self.display.x.get_input_focus()?.reply()?.focus;
        while holder != native(self.window.id) && holder != POINTER_ROOT {
            if holder == x11rb::NONE {
                return Err(Error::Changed);
            }
            holder = self.display.x.query_tree(holder)?.reply()?.parent;
        }
        Ok(())
    }

    /// The server is held meanwhile, so that the focus cannot move between the look and the keys.
    fn strike(&mut self, stroke: &[Keycode]) -> Result<()> {
        self.display.x.grab_server()?;
        let struck = self.require_focus().and_then(|()| {
            chord_watch::note_own_keys();
            stroke
                .iter()
                .try_for_each(|key| self.display.fake(KEY_PRESS_EVENT, *key))?;
            stroke
                .iter()
                .rev()
                .try_for_each(|key| self.display.fake(KEY_RELEASE_EVENT, *key))
        });
        self.display.x.ungrab_server()?;
        self.keys_ahead += 1;
        self.display.sync().and(struck)
    }

    fn catch_up(&mut self) -> Result<()> {
        self.keys_ahead = 0;
        let caught_up = self.pacer.catch_up(self.display, self.window, PATIENCE);
        caught_up.map_err(|error| if error == Error::Gone { Error::Changed } else { error })
    }

    /// Lets the app take in the last keys. They are sent, whether it then closes or stalls.
    fn linger(&mut self, patience: Duration) {
        if self.keys_ahead > 0 && self.pacer.catch_up(self.display, self.window, patience).is_ok() {
            self.keys_ahead = 0;
        }
    }

    fn release_modifiers(&mut self) -> Result<()> {
        let is_held = |display| state(display).map(|state| u16::from(state.base_mods) != 0);
        let since = Instant::now();
        while is_held(self.display)? && since.elapsed() < TIME_TO_LET_GO {
            std::thread::sleep(Duration::from_millis(10));
        }
        let down = self.display.x.query_keymap()?.reply()?.keys;
        let is_down = |key: &Keycode| down[usize::from(key / 8)] & 1 << (key % 8) != 0;
        // The server ignores a release from a keyboard that did not press the key, so each is pressed first.
        let stuck: Stroke = self.keymap.modifier_keys.iter().copied().filter(is_down).collect();
        self.strike(&stuck)?;
        if is_held(self.display)? {
            Err(Error::failed("a modifier key is being held down"))
        } else {
            Ok(())
        }
    }

    /// Also clears the modifiers that sticky keys have latched.
    fn set_locks(&self, which: ModMask, to: ModMask) -> Result<()> {
        let (keyboard, latches) = (xkb::ID::USE_CORE_KBD.into(), ModMask::from(u8::MAX));
        Ok(self
            .display
            .x
            .xkb_latch_lock_state(keyboard, which, to, false, xkb::Group::M1, latches, false, 0)?
            .check()?)
    }

    /// Puts as many of the missing symbols on spare keys as will fit.
    fn lend_keys(&mut self, upcoming: &[Keysym]) -> Result<()> {
        if self.keymap.spare.is_empty() {
            return Err(Error::failed(
                "this layout has no free key for characters that it lacks",
            ));
        }
        // An app looks a key up when it gets to it, and would find the new symbol under an earlier press.
        self.catch_up()?;
        let mut lent = HashMap::new();
        let mut spare = self.keymap.spare.iter().rev();
        for symbol in upcoming.iter().filter(|symbol| self.keymap.stroke(**symbol).is_none()) {
            if !lent.contains_key(symbol) {
                let Some(key) = spare.next() else { break };
                lent.insert(*symbol, *key);
            }
        }
        self.lent
            .retain(|symbol, key| !lent.contains_key(symbol) && !lent.values().any(|taken| taken == key));
        self.lent.extend(&lent);
        self.display.note_loans(&self.lent)?;
        lent.into_iter()
            .try_for_each(|(symbol, key)| self.display.assign(key, symbol))?;
        self.catch_up()
    }

    fn take_back_keys(&mut self) -> Result<()> {
        if self.lent.is_empty() {
            return Ok(());
        }
        self.linger(PATIENCE);
        self.lent.clear();
        self.keymap
            .spare
            .iter()
            .try_for_each(|key| self.display.assign(*key, x11rb::NO_SYMBOL))?;
        self.display.clear_loans()
    }
}

impl Drop for Keyboard<'_> {
    fn drop(&mut self) {
        let locks = Some(self.suspended_locks).filter(|locks| u16::from(*locks) != 0);
        if let Err(error) = self
            .take_back_keys()
            .and(locks.map_or(Ok(()), |locks| self.set_locks(locks, locks)))
        {
            log::warn!("the keyboard could not be put back as it was: {error}");
        }
    }
}

fn state(display: &Display) -> Result<GetStateReply> {
    Ok(display.x.xkb_get_state(xkb::ID::USE_CORE_KBD.into())?.reply()?)
}
