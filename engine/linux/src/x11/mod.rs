//! The X server: windows, the screen, and input through XTEST.

mod chord_watch;
mod keyboard;
mod keymap;
mod loans;
mod pacer;
mod pointer;
mod screen;
mod windows;

use std::sync::OnceLock;
use std::time::Instant;

use parking_lot::Mutex;
use sayso_desktop::{Error, Point, Result};
use x11rb::connection::Connection;
use x11rb::cookie::Cookie;
use x11rb::protocol::xinput::ConnectionExt as _;
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt as _, GetPropertyReply};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

pub use chord_watch::watch_chord;
pub use keyboard::Keyboard;
pub use screen::PixelSource;
pub use windows::Outlines;

/// In 32-bit units: room for any title, and for the ids of thousands of windows.
const LONGEST_PROPERTY: u32 = 16_384;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_CHANGE_STATE,
        WM_PROTOCOLS,
        _GTK_APPLICATION_ID,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_CLOSE_WINDOW,
        _NET_FRAME_EXTENTS,
        _NET_MOVERESIZE_WINDOW,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
        _SAYSO_LENT_KEYS,
    }
}

pub struct Display {
    x: RustConnection,
    root: xproto::Window,
    atoms: Atoms,
    /// The keyboard that XTEST types on. Its layout can differ from that of the real ones.
    synthetic_keyboard: u16,
    /// Made on first use. Whoever holds it has the keyboard.
    pacer: OnceLock<Mutex<pacer::Pacer>>,
    last_click: Mutex<Option<(Point, Instant)>>,
}

fn connect() -> Result<(RustConnection, xproto::Window)> {
    // Xwayland would accept the connection, and then show and reach only some of the apps.
    let variable = |name: &str| std::env::var(name).unwrap_or_default();
    if variable("XDG_SESSION_TYPE") == "wayland" || !variable("WAYLAND_DISPLAY").is_empty() {
        return Err(Error::Wayland);
    }
    let (x, screen) = RustConnection::connect(None).map_err(|error| Error::NoDisplay {
        cause: error.to_string(),
    })?;
    let root = x.setup().roots[screen].root;
    Ok((x, root))
}

impl Display {
    pub fn open() -> Result<Self> {
        let (x, root) = connect()?;
        let atoms = Atoms::new(&x)?.reply()?;
        x.xkb_use_extension(1, 0)?.reply()?;
        x.xinput_xi_query_version(2, 2)?.reply()?;
        let devices = x.xinput_xi_query_device(0_u16)?.reply()?.infos;
        let synthetic = devices.iter().find(|device| device.name.ends_with(b"XTEST keyboard"));
        let synthetic_keyboard = synthetic.map_or(xkb::ID::USE_CORE_KBD.into(), |device| device.deviceid);
        let display = Self {
            x,
            root,
            atoms,
            synthetic_keyboard,
            pacer: OnceLock::new(),
            last_click: Mutex::default(),
        };
        display.take_back_abandoned_keys()?;
        Ok(display)
    }

    /// Also discards the notices that the server sends to every client, which would otherwise pile up.
    pub fn is_alive(&self) -> bool {
        loop {
            match self.x.poll_for_raw_event() {
                Ok(Some(_)) => {}
                outcome => return outcome.is_ok(),
            }
        }
    }

    fn property(&self, window: xproto::Window, name: impl Into<Atom>) -> Result<Property<'_>> {
        Ok(Property(self.x.get_property(
            false,
            window,
            name,
            AtomEnum::ANY,
            0,
            LONGEST_PROPERTY,
        )?))
    }

    /// Queues one key or button event, for the next flush.
    fn fake(&self, event: u8, detail: u8) -> Result<()> {
        self.x
            .xtest_fake_input(event, detail, x11rb::CURRENT_TIME, x11rb::NONE, 0, 0, 0)?;
        Ok(())
    }

    /// Returns once the server has handled everything sent so far.
    fn sync(&self) -> Result<()> {
        self.x.get_input_focus()?.reply()?;
        Ok(())
    }
}

/// A property that has been asked for. Asking for several before reading any costs one round trip.
struct Property<'a>(Cookie<'a, RustConnection, GetPropertyReply>);

impl Property<'_> {
    fn numbers(self) -> Result<Vec<u32>> {
        Ok(self.0.reply()?.value32().into_iter().flatten().collect())
    }

    fn number(self) -> Result<Option<u32>> {
        Ok(self.numbers()?.first().copied().filter(|number| *number != 0))
    }

    fn text(self) -> Result<String> {
        let reply = self.0.reply()?;
        let is_latin1 = reply.type_ == u32::from(AtomEnum::STRING);
        Ok(if is_latin1 {
            reply.value.into_iter().map(char::from).collect()
        } else {
            String::from_utf8_lossy(&reply.value).into()
        })
    }
}
