//! Core Foundation objects to and from [`NativeValue`]. Each object's type is checked before it is read.

use std::ffi::c_void;
use std::ptr;

use accessibility_sys as ax;
use core_foundation::array::CFArray;
use core_foundation::attributed_string::{CFAttributedString, CFAttributedStringGetString};
use core_foundation::base::{CFRange, CFType, CFTypeRef, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::{CFString, CFStringGetCharacters};
use core_foundation::url::{CFURL, CFURLCopyAbsoluteURL, CFURLGetString};
use core_graphics::geometry::{CGPoint, CGSize};

use super::{AxElement, NativeValue, markers};

/// Deeper than anything that Sayso reads, so that an app's data cannot exhaust the stack.
const DEPTH_LIMIT: usize = 8;

/// # Safety
/// `object` is null, or a Core Foundation object whose reference the caller gives up.
pub unsafe fn owned(object: CFTypeRef) -> Option<CFType> {
    // SAFETY: it is not null, and the caller promises the rest.
    (!object.is_null()).then(|| unsafe { CFType::wrap_under_create_rule(object) })
}

/// # Safety
/// `object` is null, or a live Core Foundation object.
pub unsafe fn borrowed(object: CFTypeRef) -> Option<CFType> {
    // SAFETY: it is not null, and the caller promises the rest. This takes a reference of its own.
    (!object.is_null()).then(|| unsafe { CFType::wrap_under_get_rule(object) })
}

/// # Safety
/// As for [`owned`].
pub unsafe fn take(object: CFTypeRef) -> NativeValue {
    // SAFETY: the caller's promise.
    unsafe { owned(object) }
        .as_ref()
        .map_or(NativeValue::Missing, from_object)
}

pub fn from_object(object: &CFType) -> NativeValue {
    read(object, DEPTH_LIMIT).unwrap_or_default()
}

fn read(object: &CFType, depth: usize) -> Option<NativeValue> {
    let depth = depth.checked_sub(1)?;
    let inner = |item: CFTypeRef| {
        // SAFETY: called only on what `object` holds, which lives as long as it does. The collections that reach here
        // are property lists and accessibility replies, which hold nothing but Core Foundation objects.
        unsafe { borrowed(item) }
            .and_then(|item| read(&item, depth))
            .unwrap_or_default()
    };
    Some(if let Some(string) = object.downcast::<CFString>() {
        NativeValue::Text(text(&string))
    } else if let Some(flag) = object.downcast::<CFBoolean>() {
        NativeValue::Flag(flag.into())
    } else if let Some(number) = object.downcast::<CFNumber>() {
        NativeValue::Number(number.to_f64()?)
    } else if let Some(element) = AxElement::from_object(object) {
        NativeValue::Element(element)
    } else if let Some(url) = object.downcast::<CFURL>() {
        // SAFETY: it is a live URL, and the result is null or a copy that we own. `CFURL::absolute` panics on null.
        let whole = unsafe { owned(CFURLCopyAbsoluteURL(url.as_concrete_TypeRef()).cast()) }?;
        // SAFETY: `whole` is a live URL, which keeps ownership of the result.
        inner(unsafe { CFURLGetString(whole.as_CFTypeRef().cast()) }.cast())
    } else if let Some(styled) = object.downcast::<CFAttributedString>() {
        // SAFETY: it is a live attributed string, which keeps ownership of the result.
        inner(unsafe { CFAttributedStringGetString(styled.as_concrete_TypeRef()) }.cast())
    } else if let Some(array) = object.downcast::<CFArray>() {
        NativeValue::List(array.iter().map(|item| inner(*item)).collect())
    } else if let Some(dictionary) = object.downcast::<CFDictionary>() {
        let (keys, values) = dictionary.get_keys_and_values();
        let entry = |(key, value)| Some((inner(key).text()?.to_owned(), inner(value)));
        NativeValue::Map(keys.into_iter().zip(values).filter_map(entry).collect())
    } else {
        structure(object).or_else(|| markers::read(object))?
    })
}

/// `CFString`'s own conversion panics on half a surrogate pair, which any app can send. Here that half becomes
/// U+FFFD, also one unit long, so that positions still hold.
fn text(string: &CFString) -> String {
    let length = string.char_len();
    let mut units = vec![0; length.unsigned_abs()];
    // SAFETY: the range is the whole string, and the buffer holds that many UTF-16 units.
    unsafe {
        CFStringGetCharacters(
            string.as_concrete_TypeRef(),
            CFRange::init(0, length),
            units.as_mut_ptr(),
        )
    };
    String::from_utf16_lossy(&units)
}

fn structure(object: &CFType) -> Option<NativeValue> {
    // SAFETY: it takes no argument, and returns a number.
    if object.type_of() != unsafe { ax::AXValueGetTypeID() } {
        return None;
    }
    let value: ax::AXValueRef = object.as_CFTypeRef().cast_mut().cast();
    // SAFETY: `value` is a live AXValue, and each use below pairs a kind with its own structure. For another kind the
    // call returns false.
    let decode = |kind, into: *mut c_void| unsafe { ax::AXValueGetValue(value, kind, into) };
    let (mut point, mut size, mut range) = (CGPoint::default(), CGSize::default(), CFRange::init(0, 0));
    if decode(ax::kAXValueTypeCGPoint, (&raw mut point).cast()) {
        Some(NativeValue::Point(point.x, point.y))
    } else if decode(ax::kAXValueTypeCGSize, (&raw mut size).cast()) {
        Some(NativeValue::Size(size.width, size.height))
    } else if decode(ax::kAXValueTypeCFRange, (&raw mut range).cast()) {
        let start = usize::try_from(range.location).ok()?;
        Some(NativeValue::Range(
            start..start.checked_add(range.length.try_into().ok()?)?,
        ))
    } else {
        None
    }
}

/// `None` for the kinds of value that Sayso never writes.
pub fn to_object(value: &NativeValue) -> Option<CFType> {
    // SAFETY: each use below pairs a kind with its own structure, which lives through the call and is copied. The
    // result is null or ours.
    let encode = |kind, from: *const c_void| unsafe { owned(ax::AXValueCreate(kind, from).cast()) };
    match value {
        NativeValue::Flag(flag) => Some(CFBoolean::from(*flag).into_CFType()),
        // As an index must be.
        NativeValue::Number(number) if *number == f64::from(*number as i32) => {
            Some(CFNumber::from(*number as i32).into_CFType())
        }
        NativeValue::Number(number) => Some(CFNumber::from(*number).into_CFType()),
        NativeValue::Point(x, y) => encode(ax::kAXValueTypeCGPoint, ptr::from_ref(&CGPoint::new(*x, *y)).cast()),
        NativeValue::Size(wide, high) => {
            encode(ax::kAXValueTypeCGSize, ptr::from_ref(&CGSize::new(*wide, *high)).cast())
        }
        NativeValue::Range(range) => {
            let range = CFRange::init(range.start.try_into().ok()?, range.len().try_into().ok()?);
            encode(ax::kAXValueTypeCFRange, ptr::from_ref(&range).cast())
        }
        NativeValue::Element(element) => Some(element.to_object()),
        NativeValue::Marker(bytes) => markers::marker(bytes),
        NativeValue::Span(start, end) => markers::span(start, end),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use core_foundation::base::kCFAllocatorDefault;
    use core_foundation::string::CFStringCreateWithCharacters;

    use super::*;

    #[test]
    fn values_survive_the_round_trip() {
        let values = [
            NativeValue::Flag(true),
            NativeValue::Number(0.5),
            NativeValue::Point(1.0, -2.0),
            NativeValue::Size(3.0, 4.0),
            NativeValue::Range(5..9),
            NativeValue::Number(7.0),
            NativeValue::Marker(vec![1, 2]),
            NativeValue::Span(vec![1, 2], vec![3, 4]),
        ];
        let objects: Vec<CFType> = values.iter().map(|value| to_object(value).unwrap()).collect();
        assert!(from_object(&CFArray::from_CFTypes(&objects).as_CFType()).items() == values);
    }

    #[test]
    fn half_a_surrogate_pair_is_replaced() {
        let units = [0x61, 0xD83D];
        // SAFETY: the buffer holds two units, and the new string is ours.
        let value = unsafe { take(CFStringCreateWithCharacters(kCFAllocatorDefault, units.as_ptr(), 2).cast()) };
        assert_eq!(value.text(), Some("a\u{FFFD}"));
    }
}
