//! A note on the X server of the spare keys that carry lent symbols, so that a killed Sayso's can be taken back.

use std::collections::HashMap;
use std::path::Path;

use sayso_desktop::Result;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, Keycode, Keysym, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::Display;

impl Display {
    /// The note is the process id, and then each key with its symbol.
    pub(super) fn note_loans(&self, lent: &HashMap<Keysym, Keycode>) -> Result<()> {
        let pairs = lent.iter().flat_map(|(symbol, key)| [u32::from(*key), *symbol]);
        let note: Vec<_> = [std::process::id()].into_iter().chain(pairs).collect();
        self.x.change_property32(
            PropMode::REPLACE,
            self.root,
            self.atoms._SAYSO_LENT_KEYS,
            AtomEnum::CARDINAL,
            &note,
        )?;
        Ok(())
    }

    pub(super) fn clear_loans(&self) -> Result<()> {
        self.x.delete_property(self.root, self.atoms._SAYSO_LENT_KEYS)?;
        self.sync()
    }

    pub(super) fn take_back_abandoned_keys(&self) -> Result<()> {
        let note = self.property(self.root, self.atoms._SAYSO_LENT_KEYS)?.numbers()?;
        let has_ended = |(pid, _): &(&u32, _)| !Path::new(&format!("/proc/{pid}")).exists();
        let Some((_, pairs)) = note.split_first().filter(has_ended) else {
            return Ok(());
        };
        for pair in pairs.chunks_exact(2) {
            let (key, symbol) = (pair[0] as Keycode, pair[1]);
            // A layout that was loaded since may have its own use for the key.
            if self.x.get_keyboard_mapping(key, 1)?.reply()?.keysyms.first() == Some(&symbol) {
                self.assign(key, x11rb::NO_SYMBOL)?;
            }
        }
        self.clear_loans()
    }

    /// On both levels: given alone, a capital would be taken as the shifted form of its small letter.
    pub(super) fn assign(&self, key: Keycode, symbol: Keysym) -> Result<()> {
        self.x.change_keyboard_mapping(1, key, 2, &[symbol, symbol])?;
        Ok(())
    }
}
