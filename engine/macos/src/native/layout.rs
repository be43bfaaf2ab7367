//! What the keys type on the current layout, from Text Input Sources and `UCKeyTranslate`.

use std::ffi::c_ulong;

use core_foundation::base::{CFTypeRef, TCFType};
use core_foundation::data::CFData;
use core_foundation::string::CFStringRef;
use objc2::MainThreadMarker;
use sayso_desktop::{Error, Result};

use super::convert;
use crate::keys;

const ACTION_DOWN: u16 = 0;
const NO_DEAD_KEYS: u32 = 1;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: CFStringRef;
    fn TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> CFTypeRef;
    fn TISGetInputSourceProperty(source: CFTypeRef, key: CFStringRef) -> CFTypeRef;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const u8,
        code: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: *mut u32,
        capacity: c_ulong,
        length: *mut c_ulong,
        units: *mut u16,
    ) -> i32;
}

/// Text Input Sources is not thread-safe, hence the marker.
pub fn translate(_: MainThreadMarker, codes: &[u16], flags: u64) -> Result<Vec<String>> {
    let unreadable = || Error::failed("macOS gave no keyboard layout");
    // SAFETY: this is the main thread, and the result is null or a copy that we own.
    let source = unsafe { convert::owned(TISCopyCurrentASCIICapableKeyboardLayoutInputSource()) };
    let source = source.ok_or_else(unreadable)?;
    // SAFETY: the source is live and the key is the framework's constant. The result is null or belongs to the source.
    let layout = unsafe {
        convert::borrowed(TISGetInputSourceProperty(
            source.as_CFTypeRef(),
            kTISPropertyUnicodeKeyLayoutData,
        ))
    };
    let layout = layout
        .and_then(|layout| layout.downcast::<CFData>())
        .ok_or_else(unreadable)?;
    // SAFETY: it takes no argument, and this is the main thread.
    let keyboard = unsafe { LMGetKbdType() }.into();
    // Carbon's `cmdKey`, `shiftKey` and `optionKey`, shifted right by eight bits.
    let carbon = [(keys::COMMAND, 1), (keys::SHIFT, 2), (keys::OPTION, 8)];
    let modifiers = carbon
        .into_iter()
        .filter(|(flag, _)| flags & flag != 0)
        .map(|(_, bit)| bit)
        .sum();

    let typed_by = |code: &u16| {
        let (mut dead_keys, mut length, mut units) = (0, 0, [0; 8]);
        // SAFETY: the data is a layout that outlives the call, all three outputs can be written, and the capacity is
        // the buffer's own.
        let status = unsafe {
            UCKeyTranslate(
                layout.bytes().as_ptr(),
                *code,
                ACTION_DOWN,
                modifiers,
                keyboard,
                NO_DEAD_KEYS,
                &mut dead_keys,
                units.len() as c_ulong,
                &mut length,
                units.as_mut_ptr(),
            )
        };
        units
            .get(..length as usize)
            .filter(|_| status == 0)
            .map(String::from_utf16_lossy)
            .unwrap_or_default()
    };
    Ok(codes.iter().map(typed_by).collect())
}
