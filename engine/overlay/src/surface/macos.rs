//! Borderless panels that do not activate Sayso, on every Space. All AppKit calls are made on the main thread.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result};
use objc2::rc::Retained;
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSBackingStoreType, NSBitmapImageRep, NSColor, NSControl, NSDeviceRGBColorSpace, NSEvent, NSImage, NSImageView,
    NSPanel, NSPopUpMenuWindowLevel, NSResponder, NSScreen, NSStatusWindowLevel, NSView, NSWindowAnimationBehavior,
    NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_foundation::{NSObject, NSPoint, NSRect, NSSize};
use sayso_desktop::Point;
use sayso_macos::{on_main_thread, serve_windows};

use super::Layer;
use crate::draw::{Canvas, Scale};

static WAS_CLICKED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static PANELS: [OnceCell<(Retained<NSPanel>, Retained<PictureView>)>; 2] = const { [OnceCell::new(), OnceCell::new()] };
}

define_class!(
    // SAFETY: NSImageView may be subclassed, and this class has no `Drop`.
    #[unsafe(super(NSImageView, NSControl, NSView, NSResponder, NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "SaysoPictureView"]
    struct PictureView;

    impl PictureView {
        // SAFETY: the signature is NSView's.
        #[unsafe(method(acceptsFirstMouse:))]
        fn accepts_first_mouse(&self, _: Option<&NSEvent>) -> bool {
            true
        }

        // SAFETY: the signature is NSResponder's.
        #[unsafe(method(mouseDown:))]
        fn mouse_down(&self, _: &NSEvent) {
            WAS_CLICKED.store(true, Ordering::SeqCst);
        }
    }
);

fn new_panel(layer: Layer, main: MainThreadMarker) -> (Retained<NSPanel>, Retained<PictureView>) {
    let (style, backing) = (NSWindowStyleMask::NonactivatingPanel, NSBackingStoreType::Buffered);
    let panel = NSPanel::initWithContentRect_styleMask_backing_defer(main.alloc(), NSRect::ZERO, style, backing, false);
    panel.setLevel(if layer == Layer::Marks {
        NSPopUpMenuWindowLevel + 1
    } else {
        NSStatusWindowLevel
    });
    panel.setCollectionBehavior(
        NSWindowCollectionBehavior::CanJoinAllSpaces
            | NSWindowCollectionBehavior::FullScreenAuxiliary
            | NSWindowCollectionBehavior::Stationary
            | NSWindowCollectionBehavior::IgnoresCycle,
    );
    panel.setOpaque(false);
    panel.setBackgroundColor(Some(&NSColor::clearColor()));
    panel.setHasShadow(false);
    panel.setHidesOnDeactivate(false);
    panel.setCanHide(false);
    // A panel would fade out, and so still be there for the click or screenshot that follows.
    panel.setAnimationBehavior(NSWindowAnimationBehavior::None);
    // SAFETY: this is NSView's designated initialiser, and the class adds no state.
    let view: Retained<PictureView> = unsafe { msg_send![PictureView::alloc(main), initWithFrame: NSRect::ZERO] };
    panel.setContentView(Some(&view));
    (panel, view)
}

/// The display with the menu bar. AppKit counts upwards from its bottom edge, and the desktop down from its top.
fn primary(main: MainThreadMarker) -> Option<Retained<NSScreen>> {
    NSScreen::screens(main).firstObject()
}

fn image_of(canvas: &Canvas, size: NSSize) -> Option<Retained<NSImage>> {
    let (width, height) = (canvas.frame().width as isize, canvas.frame().height as isize);
    let count = usize::try_from(width)
        .ok()?
        .checked_mul(height.try_into().ok()?)
        .filter(|count| *count > 0)?;
    // SAFETY: with null planes the bitmap allocates its own memory, and the colour space is AppKit's constant.
    let bitmap = unsafe {
        NSBitmapImageRep::initWithBitmapDataPlanes_pixelsWide_pixelsHigh_bitsPerSample_samplesPerPixel_hasAlpha_isPlanar_colorSpaceName_bytesPerRow_bitsPerPixel(
            NSBitmapImageRep::alloc(), std::ptr::null_mut(), width, height, 8, 4, true, false, NSDeviceRGBColorSpace, width * 4, 32,
        )
    };
    let bitmap = bitmap.filter(|bitmap| bitmap.bytesPerRow() == width * 4 && bitmap.pixelsHigh() == height)?;
    let start = std::ptr::NonNull::new(bitmap.bitmapData())?.cast::<[u8; 4]>();
    // SAFETY: the bitmap has just said that it holds `width * height` pixels of four bytes. It outlives the slice, and
    // nothing else refers to them yet.
    let pixels = unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), count) };
    for (to, [blue, green, red, alpha]) in pixels.iter_mut().zip(&canvas.pixels) {
        *to = [*red, *green, *blue, *alpha];
    }
    let image = NSImage::initWithSize(NSImage::alloc(), size);
    bitmap.setSize(size);
    image.addRepresentation(&bitmap);
    Some(image)
}

pub struct Surface(());

impl Surface {
    pub fn open() -> Result<Self> {
        on_main_thread(|main| primary(main).map(drop))?.context("there is no display")?;
        serve_windows();
        Ok(Self(()))
    }

    /// Where the middle of the strip's top edge goes: just under the notch, or else the menu bar.
    pub fn display(&self) -> Result<(Point, Scale)> {
        let measure = |main| {
            let screen = primary(main)?;
            let (frame, usable) = (screen.frame(), screen.visibleFrame());
            let top = screen
                .safeAreaInsets()
                .top
                .max(frame.size.height - usable.origin.y - usable.size.height);
            let scale = Scale {
                zoom: 1.0,
                density: screen.backingScaleFactor().ceil() as i32,
            };
            Some((
                Point {
                    x: (frame.size.width / 2.0) as i32,
                    y: top as i32,
                },
                scale,
            ))
        };
        on_main_thread(measure)?.context("there is no display")
    }

    /// Returns once it is on the screen. Unless it `takes_clicks`, they go to whatever is beneath.
    pub fn show(&self, layer: Layer, canvas: Canvas, takes_clicks: bool) -> Result<()> {
        let show = move |main| {
            let size = NSSize::new(canvas.area.width.into(), canvas.area.height.into());
            let bottom = primary(main)?.frame().size.height - f64::from(canvas.area.y) - size.height;
            let image = image_of(&canvas, size)?;
            PANELS.with(|panels| {
                let (panel, view) = panels[layer as usize].get_or_init(|| new_panel(layer, main));
                panel.setIgnoresMouseEvents(!takes_clicks);
                view.setImage(Some(&image));
                panel.setFrame_display(NSRect::new(NSPoint::new(canvas.area.x.into(), bottom), size), true);
                panel.orderFrontRegardless();
            });
            Some(())
        };
        on_main_thread(show)?.context("the picture could not be made")
    }

    pub fn hide(&self, layer: Layer) -> Result<()> {
        let hide = move |panels: &[OnceCell<(Retained<NSPanel>, _)>; 2]| {
            panels[layer as usize]
                .get()
                .into_iter()
                .for_each(|(panel, _)| panel.orderOut(None));
        };
        Ok(on_main_thread(move |_| PANELS.with(hide))?)
    }

    /// Where the pointer is, and whether the strip was clicked since the last call.
    pub fn pointer(&self) -> Result<(Point, bool)> {
        let locate = |main| {
            let (at, height) = (NSEvent::mouseLocation(), primary(main)?.frame().size.height);
            Some(Point {
                x: at.x as i32,
                y: (height - at.y) as i32,
            })
        };
        Ok((
            on_main_thread(locate)?.context("there is no display")?,
            WAS_CLICKED.swap(false, Ordering::SeqCst),
        ))
    }
}
