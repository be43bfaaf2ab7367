//! The thread that owns the overlay's windows. Nothing waits for it but a worker that shows marks.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::{Mutex, MutexGuard};
use sayso_desktop::{Point, Rect};
use sayso_skills::pointer::{Overlay, Picture};

use crate::draw::{self, Fonts, Scale};
use crate::status::{StripButton, StripView};
use crate::surface::{Layer, Surface};

const DRAWS_WITHIN: Duration = Duration::from_secs(3);
const LOOKS_AT_POINTER_EVERY: Duration = Duration::from_millis(100);
/// A pointer that is passing, or aiming at something beneath, does not open the buttons.
const HOVER_AFTER: Duration = Duration::from_millis(400);

/// What should be on the screen. Only the latest counts, so nothing queues up.
#[derive(Default)]
struct Wanted {
    strip: Option<StripView>,
    /// A change that is yet to be drawn: a picture and who waits for it, or `None` to hide.
    marks: Option<Option<(Picture, SyncSender<()>)>>,
}

pub struct Painter {
    wanted: Arc<Mutex<Wanted>>,
    nudge: SyncSender<()>,
}

fn held(wanted: &Mutex<Wanted>) -> MutexGuard<'_, Wanted> {
    wanted.lock()
}

impl Painter {
    /// Connects to the display only once there is something to show. The thread ends when this is dropped.
    pub fn start(size: f32, on_press: impl Fn(StripButton) + Send + 'static) -> Self {
        let (wanted, (nudge, nudges)) = (Arc::<Mutex<Wanted>>::default(), sync_channel(1));
        let shared = Arc::clone(&wanted);
        std::thread::spawn(move || {
            while nudges.recv().is_ok() {
                if let Err(error) = Easel::open(size).and_then(|easel| easel.serve(&shared, &nudges, &on_press)) {
                    log::info!("nothing can be drawn on the screen: {error:#}");
                    held(&shared).marks = None;
                }
            }
        });
        Self { wanted, nudge }
    }

    pub fn show_strip(&self, view: StripView) {
        self.change(|wanted| wanted.strip = Some(view));
    }

    fn change(&self, change: impl FnOnce(&mut Wanted)) {
        change(&mut held(&self.wanted));
        // If it is full, the thread is about to look anyway.
        let _ = self.nudge.try_send(());
    }
}

impl Overlay for Painter {
    fn show(&self, picture: Picture) -> bool {
        let (drawn, is_drawn) = sync_channel(1);
        self.change(|wanted| wanted.marks = Some(Some((picture, drawn))));
        is_drawn.recv_timeout(DRAWS_WITHIN).is_ok()
    }

    fn hide(&self) {
        self.change(|wanted| wanted.marks = Some(None));
    }
}

struct Easel {
    surface: Surface,
    fonts: Fonts,
    size: f32,
    /// What the strip shows, and whether with its buttons.
    shown: Option<(StripView, bool)>,
    strip_area: Rect,
    buttons: Vec<(StripButton, Rect)>,
    pointer: Option<Point>,
    hovering_since: Option<Instant>,
}

impl Easel {
    fn open(size: f32) -> Result<Self> {
        let (shown, strip_area, buttons, pointer, hovering_since) = Default::default();
        Ok(Self {
            surface: Surface::open()?,
            fonts: Fonts::new(),
            size,
            shown,
            strip_area,
            buttons,
            pointer,
            hovering_since,
        })
    }

    fn serve(mut self, wanted: &Mutex<Wanted>, nudges: &Receiver<()>, on_press: &dyn Fn(StripButton)) -> Result<()> {
        loop {
            let marks = held(wanted).marks.take();
            match marks {
                Some(Some((picture, drawn))) => {
                    let scale = self.sized(self.surface.display()?.1);
                    self.surface
                        .show(Layer::Marks, draw::marks::draw(&picture, scale, &mut self.fonts), false)?;
                    let _ = drawn.try_send(());
                }
                Some(None) => self.surface.hide(Layer::Marks)?,
                None => {}
            }
            let strip = held(wanted).strip.clone();
            let pause = if strip.is_some() {
                LOOKS_AT_POINTER_EVERY
            } else {
                Duration::MAX
            };
            strip.map(|view| self.tend_strip(view, on_press)).transpose()?;
            if nudges.recv_timeout(pause) == Err(RecvTimeoutError::Disconnected) {
                return Ok(());
            }
        }
    }

    fn sized(&self, scale: Scale) -> Scale {
        Scale {
            zoom: scale.zoom * self.size,
            ..scale
        }
    }

    fn tend_strip(&mut self, view: StripView, on_press: &dyn Fn(StripButton)) -> Result<()> {
        let (pointer, was_clicked) = self.surface.pointer()?;
        let has_moved = self.pointer.replace(pointer).is_some_and(|earlier| earlier != pointer);
        // Only a hand opens the buttons: not a pointer that Sayso is moving, or has left there.
        if view.buttons.is_empty() || !self.strip_area.contains(pointer) {
            self.hovering_since = None;
        } else if has_moved && self.shown.as_ref().is_some_and(|(shown, _)| !shown.buttons.is_empty()) {
            self.hovering_since.get_or_insert_with(Instant::now);
        }
        let is_open = self.hovering_since.is_some_and(|since| since.elapsed() >= HOVER_AFTER);
        let pressed = self
            .buttons
            .iter()
            .find(|(_, place)| is_open && was_clicked && place.contains(pointer));
        pressed.into_iter().for_each(|(button, _)| on_press(*button));
        let wanted = (view, is_open);
        if self.shown.as_ref() != Some(&wanted) {
            let (top, scale) = self.surface.display()?;
            let strip = draw::strip::draw(&wanted.0, is_open, top, self.sized(scale), &mut self.fonts);
            (self.strip_area, self.buttons, self.shown) = (strip.canvas.area, strip.buttons, Some(wanted));
            self.surface.show(Layer::Strip, strip.canvas, is_open)?;
        }
        Ok(())
    }
}
