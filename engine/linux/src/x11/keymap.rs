//! Which keys produce a symbol on the layout in use.

use std::collections::HashMap;

use sayso_desktop::{Key, Modifiers, Result};
use x11rb::protocol::xkb::{ConnectionExt as _, KeySymMap, KeyType, MapPart};
use x11rb::protocol::xproto::{Keycode, Keysym, ModMask};

use super::Display;

const SHIFT_L: Keysym = 0xffe1;
const CONTROL_L: Keysym = 0xffe3;
const ALT_L: Keysym = 0xffe9;
const SUPER_L: Keysym = 0xffeb;
const LEVEL3_SHIFT: Keysym = 0xfe03;
const UNICODE_KEYSYMS: Keysym = 0x0100_0000;
/// Characters on keys beyond this are extras that few keyboards have and some apps do not know.
const LAST_TYPING_KEY: Keycode = 104;

pub fn keysym(key: Key) -> Keysym {
    match key {
        Key::Character(character @ (' '..='~' | '\u{a0}'..='\u{ff}')) => character.into(),
        Key::Character(character) => UNICODE_KEYSYMS + Keysym::from(character),
        Key::Function(number) => 0xffbd + Keysym::from(number),
        Key::Space => 0x20,
        Key::Backspace => 0xff08,
        Key::Tab => 0xff09,
        Key::Return => 0xff0d,
        Key::Escape => 0xff1b,
        Key::Home => 0xff50,
        Key::Left => 0xff51,
        Key::Up => 0xff52,
        Key::Right => 0xff53,
        Key::Down => 0xff54,
        Key::PageUp => 0xff55,
        Key::PageDown => 0xff56,
        Key::End => 0xff57,
        Key::Insert => 0xff63,
        Key::Delete => 0xffff,
        Key::VolumeDown => 0x1008_ff11,
        Key::Mute => 0x1008_ff12,
        Key::VolumeUp => 0x1008_ff13,
        Key::PlayPause => 0x1008_ff14,
        Key::PreviousTrack => 0x1008_ff16,
        Key::NextTrack => 0x1008_ff17,
    }
}

/// Which modifier a key is, left or right, as Control, Alt, Shift, Super.
pub fn modifier_index(symbol: Keysym) -> Option<usize> {
    [CONTROL_L, ALT_L, SHIFT_L, SUPER_L]
        .iter()
        .position(|left| (*left..=left + 1).contains(&symbol))
}

/// The keys to hold, and last the key to tap.
pub type Stroke = Vec<Keycode>;

pub struct Keymap {
    /// The layout, of up to four, that this was worked out for.
    pub group: u8,
    /// Keys that produce nothing, and so can be lent any symbol.
    pub spare: Vec<Keycode>,
    pub modifier_keys: Vec<Keycode>,
    strokes: HashMap<Keysym, Stroke>,
    /// Hotkeys go by the key's Latin letter even while another layout is on.
    unshifted_in_any_group: HashMap<Keysym, Keycode>,
}

impl Keymap {
    pub fn read(display: &Display, group: u8) -> Result<Self> {
        let (parts, none) = (MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP, 0_u16);
        let device = display.synthetic_keyboard;
        let asked = display.x.xkb_get_map(
            device,
            parts,
            none.into(),
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            none.into(),
            0,
            0,
            0,
            0,
            0,
            0,
        )?;
        let reply = asked.reply()?;
        let (types, keys) = (
            reply.map.types_rtrn.unwrap_or_default(),
            reply.map.syms_rtrn.unwrap_or_default(),
        );
        let masks: HashMap<_, _> = reply
            .map
            .modmap_rtrn
            .into_iter()
            .flatten()
            .map(|it| (it.keycode, it.mods))
            .collect();
        let keys: Vec<_> = (reply.first_key_sym..=Keycode::MAX).zip(&keys).collect();

        let mut unshifted_in_any_group = HashMap::new();
        for (code, key) in &keys {
            for symbol in key.syms.iter().step_by(usize::from(key.width).max(1)) {
                unshifted_in_any_group.entry(*symbol).or_insert(*code);
            }
        }
        let plain = |key| symbol_of(key, &types, group, ModMask::default());
        let modifier = |symbol| {
            keys.iter()
                .find(|(code, key)| plain(key) == Some(symbol) && masks.contains_key(code))
        };
        let (shift, level3) = (modifier(SHIFT_L).map(|it| it.0), modifier(LEVEL3_SHIFT).map(|it| it.0));
        let mut strokes = HashMap::new();
        for holding in [[None, None], [shift, None], [level3, None], [shift, level3]] {
            let holding: Stroke = holding.into_iter().flatten().collect();
            let mask = holding.iter().fold(ModMask::default(), |mask, code| mask | masks[code]);
            for (code, key) in &keys {
                let is_usable = |symbol: &Keysym| *code <= LAST_TYPING_KEY || *symbol > 0xff;
                if let Some(symbol) = symbol_of(key, &types, group, mask).filter(is_usable) {
                    strokes
                        .entry(symbol)
                        .or_insert_with(|| [&holding[..], &[*code]].concat());
                }
            }
        }
        // Toolkits take the lowest key code for no key at all.
        let is_spare = |(code, key): &&(Keycode, &KeySymMap)| *code > 8 && key.syms.iter().all(|symbol| *symbol == 0);
        let spare = keys.iter().filter(is_spare).map(|(code, _)| *code).collect();
        Ok(Self {
            group,
            spare,
            modifier_keys: masks.into_keys().collect(),
            strokes,
            unshifted_in_any_group,
        })
    }

    pub fn stroke(&self, symbol: Keysym) -> Option<Stroke> {
        self.strokes.get(&symbol).cloned()
    }

    pub fn hotkey_stroke(&self, symbol: Keysym) -> Option<Stroke> {
        self.stroke(symbol)
            .or_else(|| self.unshifted_in_any_group.get(&symbol).map(|code| vec![*code]))
    }

    pub fn keys_for(&self, modifiers: Modifiers) -> Option<Stroke> {
        let Modifiers {
            control,
            alt,
            shift,
            command,
        } = modifiers;
        let wanted = [(control, CONTROL_L), (alt, ALT_L), (shift, SHIFT_L), (command, SUPER_L)];
        wanted
            .iter()
            .filter(|(is_held, _)| *is_held)
            .map(|(_, it)| self.unshifted_in_any_group.get(it).copied())
            .collect()
    }
}

fn symbol_of(key: &KeySymMap, types: &[KeyType], group: u8, held: ModMask) -> Option<Keysym> {
    let group = usize::from(group.checked_rem(key.group_info & 0x0f)?);
    let kind = types.get(usize::from(*key.kt_index.get(group)?))?;
    let relevant = u16::from(held) & u16::from(kind.mods_mask);
    let entry = kind
        .map
        .iter()
        .find(|entry| entry.active && u16::from(entry.mods_mask) == relevant);
    key.syms
        .get(group * usize::from(key.width) + entry.map_or(0, |entry| usize::from(entry.level)))
        .copied()
}
