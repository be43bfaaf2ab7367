//! Posting and watching input events.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use core_foundation::runloop::{CFRunLoop, CFRunLoopRunResult, kCFRunLoopDefaultMode};
use core_graphics::event::{
    CGEvent, CGEventFlags, CGEventTap, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement, CGEventType,
    CGMouseButton, CallbackResult, EventField, ScrollEventUnit,
};
use core_graphics::event_source::{CGEventSource, CGEventSourceStateID};
use core_graphics::geometry::CGPoint;
use objc2::rc::autoreleasepool;
use objc2_app_kit::{NSEvent, NSEventModifierFlags, NSEventType};
use objc2_foundation::NSPoint;
use parking_lot::Mutex;
use sayso_desktop::{Button, Error, Point, Result};

use crate::{MacInput, MouseAction, Observed, Permission};

/// Marks Sayso's own events, so that they are never taken for the person's.
const OURS: i64 = i64::from_be_bytes(*b"\0\0\0Sayso");

pub fn post(event: &MacInput) -> Result<()> {
    send(event).map_err(|()| Error::failed("macOS would not create an input event"))
}

fn send(event: &MacInput) -> std::result::Result<(), ()> {
    // The state for programs in a login session. The HID one is for drivers, and is left to count the person's keys.
    let source = CGEventSource::new(CGEventSourceStateID::CombinedSessionState)?;
    let position = |at: &Point| CGPoint::new(at.x.into(), at.y.into());
    let (native, flags) = match event {
        MacInput::Media { code, down } => return autoreleasepool(|_| send_media(*code, *down)).ok_or(()),
        MacInput::Key {
            code,
            flags,
            text,
            down,
        } => {
            let key = CGEvent::new_keyboard_event(source, *code, *down)?;
            if let Some(text) = text {
                key.set_string(text);
            }
            (key, *flags)
        }
        MacInput::Mouse { action, at, clicks } => {
            let (kind, button) = mouse_kind(*action);
            let mouse = CGEvent::new_mouse_event(source, kind, position(at), button)?;
            mouse.set_integer_value_field(EventField::MOUSE_EVENT_CLICK_STATE, (*clicks).into());
            (mouse, 0)
        }
        MacInput::Wheel { at, up, left } => {
            let wheel = CGEvent::new_scroll_event(source, ScrollEventUnit::LINE, 2, *up, *left, 0)?;
            wheel.set_location(position(at));
            (wheel, 0)
        }
    };
    native.set_flags(CGEventFlags::from_bits_truncate(flags));
    native.set_integer_value_field(EventField::EVENT_SOURCE_USER_DATA, OURS);
    native.post(CGEventTapLocation::HID);
    Ok(())
}

fn mouse_kind(action: MouseAction) -> (CGEventType, CGMouseButton) {
    match action {
        MouseAction::Move => (CGEventType::MouseMoved, CGMouseButton::Left),
        MouseAction::Drag => (CGEventType::LeftMouseDragged, CGMouseButton::Left),
        MouseAction::Down(Button::Left) => (CGEventType::LeftMouseDown, CGMouseButton::Left),
        MouseAction::Up(Button::Left) => (CGEventType::LeftMouseUp, CGMouseButton::Left),
        MouseAction::Down(Button::Right) => (CGEventType::RightMouseDown, CGMouseButton::Right),
        MouseAction::Up(Button::Right) => (CGEventType::RightMouseUp, CGMouseButton::Right),
        MouseAction::Down(Button::Middle) => (CGEventType::OtherMouseDown, CGMouseButton::Center),
        MouseAction::Up(Button::Middle) => (CGEventType::OtherMouseUp, CGMouseButton::Center),
    }
}

/// A media key is a system-defined event, which only AppKit can make.
fn send_media(code: u8, down: bool) -> Option<()> {
    /// `NX_SUBTYPE_AUX_CONTROL_BUTTONS`.
    const SUBTYPE: i16 = 8;
    // `NX_KEYDOWN` or `NX_KEYUP`, in the second byte.
    let state: u16 = if down { 0xA00 } else { 0xB00 };
    let event = NSEvent::otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2(
        NSEventType::SystemDefined,
        NSPoint::ZERO,
        NSEventModifierFlags(state.into()),
        0.0,
        0,
        None,
        SUBTYPE,
        (isize::from(code) << 16) | state as isize,
        -1,
    )?;
    let event = event.CGEvent()?;
    objc2_core_graphics::CGEvent::post(objc2_core_graphics::CGEventTapLocation::HIDEventTap, Some(&event));
    Some(())
}

/// Listens on a thread of its own for the life of the process. The tap cannot delay or change an event.
pub fn observe(observer: Box<dyn FnMut(Observed) + Send>) -> Result<()> {
    let (started, start) = mpsc::channel();
    let listen = move || {
        let tap = open_tap(observer);
        let source = tap
            .as_ref()
            .and_then(|tap| tap.mach_port().create_runloop_source(0).ok());
        let _ = started.send(source.is_some());
        let (Some(tap), Some(source)) = (tap, source) else {
            return;
        };
        // SAFETY: a constant string that the framework owns for the life of the process.
        let mode = unsafe { kCFRunLoopDefaultMode };
        CFRunLoop::get_current().add_source(&source, mode);
        loop {
            tap.enable();
            if CFRunLoop::run_in_mode(mode, Duration::from_secs(60), false) == CFRunLoopRunResult::Finished {
                return log::warn!("macOS closed the event tap, so the push-to-talk chord no longer works");
            }
        }
    };
    std::thread::Builder::new()
        .name("event tap".into())
        .spawn(listen)
        .map_err(Error::failed)?;
    if start.recv() == Ok(true) {
        Ok(())
    } else {
        Err(Permission::InputMonitoring.missing())
    }
}

/// Secure input hides every key but the modifiers from a tap, so the window server's own count is asked as well.
fn keys_pressed() -> u32 {
    use objc2_core_graphics::{CGEventSource, CGEventSourceStateID, CGEventType};
    CGEventSource::counter_for_event_type(CGEventSourceStateID::HIDSystemState, CGEventType::KeyDown)
}

fn open_tap(observer: Box<dyn FnMut(Observed) + Send>) -> Option<CGEventTap<'static>> {
    use CGEventType::{FlagsChanged, KeyDown, LeftMouseDown, OtherMouseDown, RightMouseDown};
    let (observer, keys_seen) = (Mutex::new(observer), AtomicU32::new(keys_pressed()));
    let kinds = vec![FlagsChanged, KeyDown, LeftMouseDown, RightMouseDown, OtherMouseDown];
    let (place, options) = (CGEventTapPlacement::TailAppendEventTap, CGEventTapOptions::ListenOnly);
    let tap = CGEventTap::new(
        CGEventTapLocation::Session,
        place,
        options,
        kinds,
        move |_, kind, event| {
            match kind {
                // Stopping the run loop returns to the code that enables the tap again.
                CGEventType::TapDisabledByTimeout | CGEventType::TapDisabledByUserInput => {
                    CFRunLoop::get_current().stop()
                }
                _ if event.get_integer_value_field(EventField::EVENT_SOURCE_USER_DATA) == OURS => {}
                FlagsChanged => {
                    let pressed = keys_pressed();
                    if keys_seen.swap(pressed, Ordering::Relaxed) != pressed {
                        observer.lock()(Observed::Press);
                    }
                    observer.lock()(Observed::Flags(event.get_flags().bits()));
                }
                _ => observer.lock()(Observed::Press),
            }
            CallbackResult::Keep
        },
    );
    tap.ok()
}
