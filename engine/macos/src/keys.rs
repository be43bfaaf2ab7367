//! Apple's numbers for keys: virtual key codes, event flags, media keys and the glyphs in menus.

use sayso_desktop::{Chord, Key, Modifiers};

use crate::node::AxNode;

pub(super) const SHIFT: u64 = 1 << 17;
pub(super) const CONTROL: u64 = 1 << 18;
pub(super) const OPTION: u64 = 1 << 19;
pub(super) const COMMAND: u64 = 1 << 20;
const KEYPAD: u64 = 1 << 21;
const FUNCTION: u64 = 1 << 23;

/// Each modifier's flag and key code.
pub(super) const MODIFIER_KEYS: [(u64, u16); 4] = [(CONTROL, 0x3B), (OPTION, 0x3A), (SHIFT, 0x38), (COMMAND, 0x37)];

const FUNCTION_KEYS: [u16; 20] = [
    0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40, 0x4F, 0x50,
    0x5A,
];

pub(super) fn flags(modifiers: Modifiers) -> u64 {
    let Modifiers {
        control,
        alt,
        shift,
        command,
    } = modifiers;
    let held = [(control, CONTROL), (alt, OPTION), (shift, SHIFT), (command, COMMAND)];
    held.into_iter()
        .filter(|(is_held, _)| *is_held)
        .map(|(_, flag)| flag)
        .sum()
}

/// The keys whose meaning depends on the layout. The keypad is left out, since apps tell it from the main keys.
pub(super) fn character_codes() -> Vec<u16> {
    (0..=0x32).chain([0x5D, 0x5E]).collect()
}

/// The code of a key that is the same on every layout, and the flags that a real keyboard sends with it.
pub(super) fn fixed(key: Key) -> Option<(u16, u64)> {
    Some(match key {
        Key::Return => (0x24, 0),
        Key::Tab => (0x30, 0),
        Key::Space => (0x31, 0),
        Key::Backspace => (0x33, 0),
        Key::Escape => (0x35, 0),
        Key::Insert => (0x72, FUNCTION),
        Key::Home => (0x73, FUNCTION),
        Key::PageUp => (0x74, FUNCTION),
        Key::Delete => (0x75, FUNCTION),
        Key::End => (0x77, FUNCTION),
        Key::PageDown => (0x79, FUNCTION),
        Key::Left => (0x7B, FUNCTION | KEYPAD),
        Key::Right => (0x7C, FUNCTION | KEYPAD),
        Key::Down => (0x7D, FUNCTION | KEYPAD),
        Key::Up => (0x7E, FUNCTION | KEYPAD),
        Key::Function(number) => (*FUNCTION_KEYS.get(usize::from(number).checked_sub(1)?)?, FUNCTION),
        _ => return None,
    })
}

/// From IOKit's `ev_keymap.h`.
pub(super) fn media(key: Key) -> Option<u8> {
    Some(match key {
        Key::VolumeUp => 0,
        Key::VolumeDown => 1,
        Key::Mute => 7,
        Key::PlayPause => 16,
        Key::NextTrack => 17,
        Key::PreviousTrack => 18,
        _ => return None,
    })
}

pub(super) fn menu_shortcut<E: Clone>(item: &AxNode<E>) -> Option<Chord> {
    let by_glyph = item
        .get("AXMenuItemCmdGlyph")
        .number()
        .and_then(|number| glyph(number as u8));
    let key = by_glyph.or_else(|| key_equivalent(item.get("AXMenuItemCmdChar").text()?.chars().next()?))?;
    let bits = item.get("AXMenuItemCmdModifiers").number()? as u8;
    // Command is implied; the fourth bit says that it is not held.
    let modifiers = Modifiers {
        shift: bits & 1 != 0,
        alt: bits & 2 != 0,
        control: bits & 4 != 0,
        command: bits & 8 == 0,
    };
    // The fifth is the Globe key, which a chord cannot express: without it the shortcut would read as a plain letter.
    (bits & 16 == 0).then_some(Chord { modifiers, key })
}

/// From HIToolbox's `Menus.h`.
fn glyph(number: u8) -> Option<Key> {
    Some(match number {
        0x02 => Key::Tab,
        0x04 | 0x0B..=0x0D => Key::Return,
        0x09 => Key::Space,
        0x0A => Key::Delete,
        0x17 => Key::Backspace,
        0x1B => Key::Escape,
        0x62 => Key::PageUp,
        0x64 => Key::Left,
        0x65 => Key::Right,
        0x66 => Key::Home,
        0x68 => Key::Up,
        0x69 => Key::End,
        0x6A => Key::Down,
        0x6B => Key::PageDown,
        0x6F..=0x7A => Key::Function(number - 0x6E),
        _ => return None,
    })
}

/// AppKit writes keys that type nothing as control characters, or as private-use ones from U+F700.
fn key_equivalent(character: char) -> Option<Key> {
    Some(match character {
        '\r' | '\n' | '\u{3}' => Key::Return,
        '\t' => Key::Tab,
        ' ' => Key::Space,
        '\u{8}' | '\u{7F}' => Key::Backspace,
        '\u{1B}' => Key::Escape,
        '\u{F700}' => Key::Up,
        '\u{F701}' => Key::Down,
        '\u{F702}' => Key::Left,
        '\u{F703}' => Key::Right,
        '\u{F704}'..='\u{F717}' => Key::Function((u32::from(character) - 0xF703) as u8),
        '\u{F728}' => Key::Delete,
        '\0'..='\u{1F}' | '\u{F718}'..='\u{F8FF}' => return None,
        _ => Key::Character(character.to_lowercase().next()?),
    })
}
