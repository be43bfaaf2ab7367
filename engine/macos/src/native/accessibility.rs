//! `AXUIElement`. Whatever a `Create` or `Copy` call returns is ours to release, which `CFType` does when dropped.

use std::hash::{Hash, Hasher};
use std::ptr;
use std::sync::LazyLock;

use accessibility_sys as ax;
use core_foundation::array::CFArray;
use core_foundation::base::{CFHash, CFIndex, CFType, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::CFDictionary;
use core_foundation::string::CFString;
use objc2::MainThreadMarker;
use sayso_desktop::Point;

use super::{NativeValue, convert};
use crate::{AxError, AxResult};

/// How long a hung app can hold up one call.
const TIMEOUT_SECONDS: f32 = 0.2;

static SYSTEM_WIDE: LazyLock<AxElement> = LazyLock::new(|| {
    // SAFETY: it takes no argument, and returns a new element that we own.
    let element = AxElement(unsafe { CFType::wrap_under_create_rule(ax::AXUIElementCreateSystemWide().cast()) });
    // SAFETY: the element is live. Set on this one, the timeout holds for every element in the process; the call
    // fails only for a timeout that is not positive.
    unsafe { ax::AXUIElementSetMessagingTimeout(element.raw(), TIMEOUT_SECONDS) };
    element
});

/// Always holds an `AXUIElementRef`.
#[derive(Clone, PartialEq)]
pub struct AxElement(CFType);

// SAFETY: an element is a process id and a token for another process's object. Sayso changes nothing in one after
// sharing it, Core Foundation counts references atomically, and the header ties these calls to no thread. Only
// calls on Sayso's own elements would need the main thread, and none is made.
unsafe impl Send for AxElement {}
// SAFETY: as for `Send`.
unsafe impl Sync for AxElement {}

impl Eq for AxElement {}

impl Hash for AxElement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the object is live. `CFHash` agrees with the `CFEqual` behind `==`.
        unsafe { CFHash(self.0.as_CFTypeRef()) }.hash(state);
    }
}

pub fn is_trusted(prompt: bool) -> bool {
    // SAFETY: a constant string that the framework owns, retained here.
    let key = unsafe { CFString::wrap_under_get_rule(ax::kAXTrustedCheckOptionPrompt) };
    let options = CFDictionary::from_CFType_pairs(&[(key, CFBoolean::from(prompt))]);
    // SAFETY: the dictionary outlives the call, and the key has the boolean that the header asks for.
    unsafe { ax::AXIsProcessTrustedWithOptions(options.as_concrete_TypeRef()) }
}

impl AxElement {
    pub fn from_object(object: &CFType) -> Option<Self> {
        // SAFETY: it takes no argument, and returns a number.
        (object.type_of() == unsafe { ax::AXUIElementGetTypeID() }).then(|| Self(object.clone()))
    }

    pub fn to_object(&self) -> CFType {
        self.0.clone()
    }

    pub fn system_wide() -> Self {
        SYSTEM_WIDE.clone()
    }

    pub fn application(pid: u32) -> Self {
        LazyLock::force(&SYSTEM_WIDE);
        // SAFETY: it returns a new element that we own, even for a process that does not exist.
        Self(unsafe { CFType::wrap_under_create_rule(ax::AXUIElementCreateApplication(pid.cast_signed()).cast()) })
    }

    /// If the point is in one of Sayso's own windows, macOS runs AppKit on the calling thread, hence the marker.
    pub fn at(_: MainThreadMarker, point: Point) -> AxResult<Self> {
        let (x, y, mut found) = (point.x as f32, point.y as f32, ptr::null_mut());
        // SAFETY: the element is live, and `found` can be written.
        AxError::check(unsafe { ax::AXUIElementCopyElementAtPosition(SYSTEM_WIDE.raw(), x, y, &mut found) })?;
        // SAFETY: null, or a copy that we own.
        unsafe { convert::owned(found.cast()) }
            .as_ref()
            .and_then(Self::from_object)
            .ok_or(AxError::Unsupported)
    }

    pub fn pid(&self) -> AxResult<u32> {
        let mut pid = 0;
        // SAFETY: the element is live, and `pid` can be written.
        AxError::check(unsafe { ax::AXUIElementGetPid(self.raw(), &mut pid) })?;
        Ok(pid.cast_unsigned())
    }

    pub fn attributes(&self, names: &[&str]) -> AxResult<Vec<NativeValue>> {
        let names = CFArray::from_CFTypes(&names.iter().map(|name| CFString::new(name)).collect::<Vec<_>>());
        let mut values = ptr::null();
        // SAFETY: the element and the array of strings are live, and `values` can be written. With options 0, an
        // attribute that fails leaves an error value or CFNull in its slot.
        AxError::check(unsafe {
            ax::AXUIElementCopyMultipleAttributeValues(self.raw(), names.as_concrete_TypeRef(), 0, &mut values)
        })?;
        // SAFETY: null, or a copy that we own.
        match unsafe { convert::take(values.cast()) } {
            NativeValue::List(slots) => Ok(slots),
            _ => Err(AxError::Unsupported),
        }
    }

    pub fn list(&self, name: &str, most: usize) -> AxResult<NativeValue> {
        let (name, most, mut values) = (
            CFString::new(name),
            most.try_into().unwrap_or(CFIndex::MAX),
            ptr::null(),
        );
        // SAFETY: the element and the string are live, and `values` can be written. `most` may exceed the length.
        AxError::check(unsafe {
            ax::AXUIElementCopyAttributeValues(self.raw(), name.as_concrete_TypeRef(), 0, most, &mut values)
        })?;
        // SAFETY: null, or a copy that we own.
        Ok(unsafe { convert::take(values.cast()) })
    }

    pub fn ask(&self, name: &str, about: &NativeValue) -> AxResult<NativeValue> {
        let (name, about) = (
            CFString::new(name),
            convert::to_object(about).ok_or(AxError::Unsupported)?,
        );
        let (name_ref, mut answer) = (name.as_concrete_TypeRef(), ptr::null());
        // SAFETY: all three are live and only borrowed, and `answer` can be written.
        AxError::check(unsafe {
            ax::AXUIElementCopyParameterizedAttributeValue(self.raw(), name_ref, about.as_CFTypeRef(), &mut answer)
        })?;
        // SAFETY: null, or a copy that we own.
        Ok(unsafe { convert::take(answer) })
    }

    pub fn actions(&self) -> AxResult<NativeValue> {
        let mut names = ptr::null();
        // SAFETY: the element is live, and `names` can be written.
        AxError::check(unsafe { ax::AXUIElementCopyActionNames(self.raw(), &mut names) })?;
        // SAFETY: null, or a copy that we own.
        Ok(unsafe { convert::take(names.cast()) })
    }

    pub fn is_settable(&self, name: &str) -> AxResult<bool> {
        let (name, mut settable) = (CFString::new(name), 0);
        // SAFETY: the element and the string are live, and `settable` can be written.
        AxError::check(unsafe {
            ax::AXUIElementIsAttributeSettable(self.raw(), name.as_concrete_TypeRef(), &mut settable)
        })?;
        Ok(settable != 0)
    }

    pub fn set(&self, name: &str, value: &NativeValue) -> AxResult<()> {
        let (name, value) = (
            CFString::new(name),
            convert::to_object(value).ok_or(AxError::Unsupported)?,
        );
        // SAFETY: all three are live and only borrowed. The app answers a value of the wrong type with an error.
        AxError::check(unsafe {
            ax::AXUIElementSetAttributeValue(self.raw(), name.as_concrete_TypeRef(), value.as_CFTypeRef())
        })
    }

    pub fn perform(&self, action: &str) -> AxResult<()> {
        let action = CFString::new(action);
        // SAFETY: both are live and only borrowed.
        AxError::check(unsafe { ax::AXUIElementPerformAction(self.raw(), action.as_concrete_TypeRef()) })
    }

    fn raw(&self) -> ax::AXUIElementRef {
        self.0.as_CFTypeRef().cast_mut().cast()
    }
}
