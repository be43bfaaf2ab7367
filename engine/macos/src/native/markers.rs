//! `AXTextMarker` and `AXTextMarkerRange`, which accessibility-sys lacks. They are plain bytes, tied to no thread.

use std::ptr;

use core_foundation::base::{CFAllocatorRef, CFIndex, CFType, CFTypeID, CFTypeRef, TCFType};

use super::{NativeValue, convert};

#[link(name = "ApplicationServices", kind = "framework")]
unsafe extern "C" {
    safe fn AXTextMarkerGetTypeID() -> CFTypeID;
    safe fn AXTextMarkerRangeGetTypeID() -> CFTypeID;
    fn AXTextMarkerCreate(allocator: CFAllocatorRef, bytes: *const u8, length: CFIndex) -> CFTypeRef;
    fn AXTextMarkerGetLength(marker: CFTypeRef) -> CFIndex;
    fn AXTextMarkerGetBytePtr(marker: CFTypeRef) -> *const u8;
    fn AXTextMarkerRangeCreate(allocator: CFAllocatorRef, start: CFTypeRef, end: CFTypeRef) -> CFTypeRef;
    fn AXTextMarkerRangeCopyStartMarker(range: CFTypeRef) -> CFTypeRef;
    fn AXTextMarkerRangeCopyEndMarker(range: CFTypeRef) -> CFTypeRef;
}

pub fn read(object: &CFType) -> Option<NativeValue> {
    if object.type_of() != AXTextMarkerRangeGetTypeID() {
        return bytes(object).map(NativeValue::Marker);
    }
    let range = object.as_CFTypeRef();
    // SAFETY: it is a live marker range, and each result is null or a copy that we own.
    let (start, end) = unsafe {
        (
            convert::owned(AXTextMarkerRangeCopyStartMarker(range)),
            convert::owned(AXTextMarkerRangeCopyEndMarker(range)),
        )
    };
    Some(NativeValue::Span(bytes(&start?)?, bytes(&end?)?))
}

fn bytes(object: &CFType) -> Option<Vec<u8>> {
    let marker = (object.type_of() == AXTextMarkerGetTypeID()).then(|| object.as_CFTypeRef())?;
    // SAFETY: it is a live marker.
    let (start, length) = unsafe { (AXTextMarkerGetBytePtr(marker), AXTextMarkerGetLength(marker)) };
    let length = usize::try_from(length).ok().filter(|_| !start.is_null())?;
    // SAFETY: the marker owns that many bytes from `start`, and outlives the copying.
    Some(unsafe { std::slice::from_raw_parts(start, length) }.to_vec())
}

pub fn marker(bytes: &[u8]) -> Option<CFType> {
    let length = bytes.len().try_into().ok()?;
    // SAFETY: null is the default allocator, the bytes are copied, and the result is null or ours.
    unsafe { convert::owned(AXTextMarkerCreate(ptr::null(), bytes.as_ptr(), length)) }
}

pub fn span(start: &[u8], end: &[u8]) -> Option<CFType> {
    let (start, end) = (marker(start)?, marker(end)?);
    // SAFETY: both are live markers that it only borrows, and the result is null or ours.
    unsafe {
        convert::owned(AXTextMarkerRangeCreate(
            ptr::null(),
            start.as_CFTypeRef(),
            end.as_CFTypeRef(),
        ))
    }
}
