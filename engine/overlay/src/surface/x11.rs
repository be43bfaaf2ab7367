//! Shaped windows that bypass the window manager. The server redraws each from its background, with no help.

use anyhow::{Result, ensure};
use sayso_desktop::{Point, Rect};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux,
    EventMask, GcontextWrapper, ImageFormat, ImageOrder, PixmapWrapper, PropMode, Rectangle, StackMode, Window,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::Layer;
use crate::draw::{Canvas, Scale};

const DEPTH: u8 = 24;
const USUAL_DOTS_PER_INCH: f32 = 96.0;
const LEFT_BUTTON: u8 = 1;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_WM_PID,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WORKAREA,
    }
}

pub struct Surface {
    x: RustConnection,
    root: Window,
    atoms: Atoms,
    windows: [Window; 2],
}

impl Surface {
    pub fn open() -> Result<Self> {
        let (x, screen) = RustConnection::connect(None)?;
        let (root, depth) = (x.setup().roots[screen].root, x.setup().roots[screen].root_depth);
        ensure!(
            depth == DEPTH && x.setup().image_byte_order == ImageOrder::LSB_FIRST,
            "it needs 24-bit colour"
        );
        let (atoms, windows) = (Atoms::new(&x)?.reply()?, [x.generate_id()?, x.generate_id()?]);
        for (window, name) in windows.into_iter().zip(["Sayso strip", "Sayso marks"]) {
            let settings = CreateWindowAux::new()
                .override_redirect(1)
                .event_mask(EventMask::BUTTON_PRESS);
            x.create_window(
                DEPTH,
                window,
                root,
                0,
                0,
                1,
                1,
                0,
                WindowClass::INPUT_OUTPUT,
                0,
                &settings,
            )?;
            x.change_property8(
                PropMode::REPLACE,
                window,
                AtomEnum::WM_NAME,
                AtomEnum::STRING,
                name.as_bytes(),
            )?;
            // By these the desktop back end knows that it is neither a menu nor a lock screen.
            let (pid, kind) = ([std::process::id()], [atoms._NET_WM_WINDOW_TYPE_NOTIFICATION]);
            x.change_property32(PropMode::REPLACE, window, atoms._NET_WM_PID, AtomEnum::CARDINAL, &pid)?;
            x.change_property32(
                PropMode::REPLACE,
                window,
                atoms._NET_WM_WINDOW_TYPE,
                AtomEnum::ATOM,
                &kind,
            )?;
        }
        Ok(Self {
            x,
            root,
            atoms,
            windows,
        })
    }

    /// Where the middle of the strip's top edge goes, just under any panel.
    pub fn display(&self) -> Result<(Point, Scale)> {
        let property = |name: u32| self.x.get_property(false, self.root, name, AtomEnum::ANY, 0, 1 << 16);
        let (work_area, resources) = (
            property(self.atoms._NET_WORKAREA)?,
            property(AtomEnum::RESOURCE_MANAGER.into())?,
        );
        let width = self.x.get_geometry(self.root)?.reply()?.width;
        let top = work_area
            .reply()?
            .value32()
            .and_then(|mut numbers| numbers.nth(1))
            .unwrap_or(0);
        let resources = String::from_utf8_lossy(&resources.reply()?.value).into_owned();
        let dots = resources
            .lines()
            .find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse::<f32>().ok());
        let zoom = dots.map_or(1.0, |dots| (dots / USUAL_DOTS_PER_INCH).clamp(1.0, 4.0));
        Ok((
            Point {
                x: i32::from(width / 2),
                y: top as i32,
            },
            Scale { zoom, density: 1 },
        ))
    }

    /// Returns once it is on the screen. Unless it `takes_clicks`, they go to whatever is beneath.
    pub fn show(&self, layer: Layer, canvas: Canvas, takes_clicks: bool) -> Result<()> {
        let (x, window) = (&self.x, self.windows[layer as usize]);
        let (width, height) = (canvas.frame().width as u16, canvas.frame().height as u16);
        let picture = PixmapWrapper::create_pixmap(x, DEPTH, self.root, width, height)?;
        let pen = GcontextWrapper::create_gc(x, self.root, &Default::default())?;
        let rows_at_once = (x.maximum_request_bytes() / 8 / usize::from(width)).max(1);
        for (index, band) in canvas.pixels.chunks(rows_at_once * usize::from(width)).enumerate() {
            let (rows, y) = ((band.len() / usize::from(width)) as u16, (index * rows_at_once) as i16);
            let (to, pen) = (picture.pixmap(), pen.gcontext());
            x.put_image(
                ImageFormat::Z_PIXMAP,
                to,
                pen,
                width,
                rows,
                0,
                y,
                0,
                DEPTH,
                band.as_flattened(),
            )?;
        }
        let rectangle = |it: &Rect| Rectangle {
            x: it.x as i16,
            y: it.y as i16,
            width: it.width as u16,
            height: it.height as u16,
        };
        let solid: Vec<_> = canvas.solid.iter().map(rectangle).collect();
        for (kind, shape) in [
            (SK::INPUT, if takes_clicks { &solid[..] } else { &[] }),
            (SK::BOUNDING, &solid[..]),
        ] {
            x.shape_rectangles(SO::SET, kind, ClipOrdering::UNSORTED, window, 0, 0, shape)?;
        }
        x.change_window_attributes(
            window,
            &ChangeWindowAttributesAux::new().background_pixmap(picture.pixmap()),
        )?;
        let place = ConfigureWindowAux::new().x(canvas.area.x).y(canvas.area.y);
        // Marks go over open menus. The strip is never raised, so that it stays under a lock screen.
        let stacking = (layer == Layer::Marks).then_some(StackMode::ABOVE);
        x.configure_window(
            window,
            &place
                .width(u32::from(width))
                .height(u32::from(height))
                .stack_mode(stacking),
        )?;
        x.clear_area(false, window, 0, 0, 0, 0)?;
        Ok(x.map_window(window)?.check()?)
    }

    pub fn hide(&self, layer: Layer) -> Result<()> {
        Ok(self.x.unmap_window(self.windows[layer as usize])?.check()?)
    }

    /// Where the pointer is, and whether the strip was clicked since the last call.
    pub fn pointer(&self) -> Result<(Point, bool)> {
        let (pointer, mut was_clicked) = (self.x.query_pointer(self.root)?.reply()?, false);
        while let Some(event) = self.x.poll_for_event()? {
            was_clicked |= matches!(event, Event::ButtonPress(press) if press.detail == LEFT_BUTTON);
        }
        Ok((
            Point {
                x: pointer.root_x.into(),
                y: pointer.root_y.into(),
            },
            was_clicked,
        ))
    }
}
