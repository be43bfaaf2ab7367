//! Listing and arranging windows through the window manager, by the Extended Window Manager Hints.

use sayso_desktop::{Arrangement, Error, Rect, Result, Window, WindowId};
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask};

use super::Display;
use crate::apps::Catalogue;

/// Marks a request as the person's own wish, which focus-stealing prevention lets through.
const FROM_PAGER: u32 = 2;
const ICONIC_STATE: u32 = 3;
/// North-west gravity, with x, y, width and height all given.
const MOVE_AND_RESIZE: u32 = 1 | 0xf << 8 | FROM_PAGER << 12;

pub(super) fn native(id: WindowId) -> xproto::Window {
    id.0 as xproto::Window
}

/// `[left, right, top, bottom]`, or no margins.
fn margins(numbers: Vec<u32>) -> [i32; 4] {
    <[u32; 4]>::try_from(numbers)
        .unwrap_or_default()
        .map(|margin| margin as i32)
}

fn grown(area: Rect, [left, right, top, bottom]: [i32; 4]) -> Rect {
    Rect {
        x: area.x - left,
        y: area.y - top,
        width: area.width + left + right,
        height: area.height + top + bottom,
    }
}

/// Where a window is. Toolkits differ in which of these they take for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outlines {
    /// What the app shows.
    pub content: Rect,
    /// With the shadow that the app draws.
    pub drawn: Rect,
    /// With the window manager's title bar and border.
    pub framed: Rect,
}

impl Outlines {
    pub fn all(self) -> [Rect; 3] {
        [self.content, self.drawn, self.framed]
    }
}

impl Display {
    pub fn windows(&self, apps: &Catalogue) -> Result<Vec<Window>> {
        let furniture = [
            self.atoms._NET_WM_WINDOW_TYPE_DESKTOP,
            self.atoms._NET_WM_WINDOW_TYPE_DOCK,
        ];
        let mut windows = Vec::new();
        for id in self
            .property(self.root, self.atoms._NET_CLIENT_LIST_STACKING)?
            .numbers()?
            .into_iter()
            .rev()
        {
            match self.describe(id, apps) {
                Ok((window, kinds)) if !kinds.iter().any(|kind| furniture.contains(kind)) => windows.push(window),
                Ok(_) | Err(Error::Gone) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(windows)
    }

    pub fn front_id(&self) -> Result<Option<WindowId>> {
        Ok(self
            .property(self.root, self.atoms._NET_ACTIVE_WINDOW)?
            .number()?
            .map(|id| WindowId(id.into())))
    }

    pub fn front_window(&self, apps: &Catalogue) -> Result<Option<Window>> {
        match self.front_id()?.map(|id| self.describe(native(id), apps)) {
            None | Some(Err(Error::Gone)) => Ok(None),
            Some(described) => Ok(Some(described?.0)),
        }
    }

    fn describe(&self, id: xproto::Window, apps: &Catalogue) -> Result<(Window, Vec<Atom>)> {
        let title = self.property(id, self.atoms._NET_WM_NAME)?;
        let old_title = self.property(id, AtomEnum::WM_NAME)?;
        let class = self.property(id, AtomEnum::WM_CLASS)?;
        let application = self.property(id, self.atoms._GTK_APPLICATION_ID)?;
        let pid = self.property(id, self.atoms._NET_WM_PID)?;
        let kinds = self.property(id, self.atoms._NET_WM_WINDOW_TYPE)?;
        let owner = self.property(id, AtomEnum::WM_TRANSIENT_FOR)?;
        let id = WindowId(id.into());
        let bounds = self.bounds(id)?;

        let (class, application, kinds) = (class.text()?, application.text()?, kinds.numbers()?);
        let names = class
            .rsplit('\0')
            .chain([application.as_str()])
            .filter(|name| !name.is_empty());
        let window = Window {
            id,
            title: Some(title.text()?)
                .filter(|title| !title.is_empty())
                .unwrap_or(old_title.text()?),
            app: apps.owner(&names.map(String::from).collect::<Vec<_>>()),
            pid: pid.number()?.unwrap_or_default(),
            bounds,
            is_dialog: owner.number()?.is_some() || kinds.contains(&self.atoms._NET_WM_WINDOW_TYPE_DIALOG),
        };
        Ok((window, kinds))
    }

    /// What a person sees as the window: with its title bar, without its shadow.
    pub fn bounds(&self, id: WindowId) -> Result<Rect> {
        Ok(self.outlines(id)?.framed)
    }

    pub fn outlines(&self, id: WindowId) -> Result<Outlines> {
        let frame = self.property(native(id), self.atoms._NET_FRAME_EXTENTS)?;
        let shadow = self.property(native(id), self.atoms._GTK_FRAME_EXTENTS)?;
        let origin = self.x.translate_coordinates(native(id), self.root, 0, 0)?;
        let (size, origin) = (self.x.get_geometry(native(id))?.reply()?, origin.reply()?);
        let drawn = Rect {
            x: origin.dst_x.into(),
            y: origin.dst_y.into(),
            width: size.width.into(),
            height: size.height.into(),
        };
        let content = grown(drawn, margins(shadow.numbers()?).map(|margin| -margin));
        Ok(Outlines {
            content,
            drawn,
            framed: grown(content, margins(frame.numbers()?)),
        })
    }

    pub fn arrange(&self, id: WindowId, how: Arrangement) -> Result<()> {
        let atoms = &self.atoms;
        let ask = |request: Atom, data: [u32; 5]| -> Result<()> {
            let listeners = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            Ok(self
                .x
                .send_event(
                    false,
                    self.root,
                    listeners,
                    ClientMessageEvent::new(32, native(id), request, data),
                )?
                .check()?)
        };
        let activate = || ask(atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, x11rb::CURRENT_TIME, 0, 0, 0]);
        let (wide, tall) = (atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT);
        let maximize = |is_on: bool| ask(atoms._NET_WM_STATE, [is_on.into(), wide, tall, FROM_PAGER, 0]);
        let leave_full_screen = || {
            ask(
                atoms._NET_WM_STATE,
                [0, atoms._NET_WM_STATE_FULLSCREEN, 0, FROM_PAGER, 0],
            )
        };
        match how {
            Arrangement::Activate => activate(),
            Arrangement::Close => ask(atoms._NET_CLOSE_WINDOW, [x11rb::CURRENT_TIME, FROM_PAGER, 0, 0, 0]),
            Arrangement::Minimize => ask(atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0, 0, 0]),
            Arrangement::Maximize => maximize(true),
            Arrangement::Restore => leave_full_screen().and(maximize(false)).and(activate()),
            Arrangement::Place(area) => {
                if self
                    .property(native(id), atoms._NET_WM_STATE)?
                    .numbers()?
                    .contains(&wide)
                {
                    // A maximised window has other margins, so they are read once it has let go.
                    maximize(false)?;
                    std::thread::sleep(std::time::Duration::from_millis(100));
                }
                let [left, right, top, bottom] =
                    margins(self.property(native(id), atoms._NET_FRAME_EXTENTS)?.numbers()?);
                let area = grown(
                    area,
                    margins(self.property(native(id), atoms._GTK_FRAME_EXTENTS)?.numbers()?),
                );
                let [width, height] =
                    [area.width - left - right, area.height - top - bottom].map(|it| it.max(1) as u32);
                ask(
                    atoms._NET_MOVERESIZE_WINDOW,
                    [MOVE_AND_RESIZE, area.x as u32, area.y as u32, width, height],
                )
            }
        }
    }
}
