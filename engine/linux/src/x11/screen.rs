//! The screen as a whole: its pixels, and what lies on top.

use sayso_desktop::{Error, Image, Point, Rect, Result, WindowId};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, ConnectionExt as _, ImageFormat, ImageOrder, MapState, WindowClass};

use super::Display;
use super::windows::native;

/// What a click at some point would land on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelSource {
    /// The window that was meant.
    Intended,
    /// A menu or list that has popped up.
    Popup,
    /// Something that is in nobody's way: a tooltip, a notification, Sayso's own strip, or the screen's edge.
    Incidental,
    OtherWindow,
}

impl Display {
    pub fn screen_bounds(&self) -> Result<Rect> {
        self.area_of(self.root)
    }

    pub fn screenshot(&self) -> Result<Image> {
        let Rect { width, height, .. } = self.screen_bounds()?;
        let request = self
            .x
            .get_image(ImageFormat::Z_PIXMAP, self.root, 0, 0, width as u16, height as u16, !0)?;
        let (picture, pixels) = (request.reply()?, (width * height) as usize);
        if picture.depth != 24
            || picture.data.len() != pixels * 4
            || self.x.setup().image_byte_order != ImageOrder::LSB_FIRST
        {
            return Err(Error::failed(format!(
                "screenshots need 24-bit colour, and the screen has {}",
                picture.depth
            )));
        }
        let mut rgb = vec![0; pixels * 3];
        for (to, from) in rgb.chunks_exact_mut(3).zip(picture.data.chunks_exact(4)) {
            (to[0], to[1], to[2]) = (from[2], from[1], from[0]);
        }
        Ok(Image {
            width: width as u32,
            height: height as u32,
            rgb,
        })
    }

    /// Whether a window that bypasses the window manager takes input over the whole screen, as lockers' do.
    pub fn is_curtained(&self) -> Result<bool> {
        let screen = self.screen_bounds()?;
        let is_curtain = |top| Ok(self.is_popup(top)? && self.area_of(top)?.intersection(screen) == Some(screen));
        match self.child_at(self.root, screen.centre())?.map(is_curtain) {
            None | Some(Err(Error::Gone)) => Ok(false),
            Some(answer) => answer,
        }
    }

    pub fn surface_at(&self, point: Point, intended: WindowId) -> Result<PixelSource> {
        let top = self.child_at(self.root, point)?;
        let Some(top) = top.filter(|_| self.screen_bounds().is_ok_and(|screen| screen.contains(point))) else {
            return Ok(PixelSource::Incidental);
        };
        // The window manager's frames lie between the root and the app's window.
        let mut inner = Some(top);
        while let Some(window) = inner {
            if window == native(intended) {
                return Ok(PixelSource::Intended);
            }
            inner = self.child_at(window, point)?;
        }
        Ok(match () {
            () if self.is_incidental(top)? => PixelSource::Incidental,
            () if self.is_popup(top)? && self.may_share_process(top, native(intended))? => PixelSource::Popup,
            () => PixelSource::OtherWindow,
        })
    }

    /// Where the open menus and lists of this window's app are.
    pub fn popups(&self, owner: WindowId) -> Result<Vec<Rect>> {
        let (windows, screen) = (self.x.query_tree(self.root)?.reply()?.children, self.screen_bounds()?);
        let asked: Vec<_> = windows
            .iter()
            .map(|it| self.x.get_window_attributes(*it))
            .collect::<std::result::Result<_, _>>()?;
        let floats = |it: &xproto::GetWindowAttributesReply| {
            it.override_redirect && it.map_state == MapState::VIEWABLE && it.class == WindowClass::INPUT_OUTPUT
        };
        let floating = windows
            .into_iter()
            .zip(asked)
            .filter_map(|(window, asked)| asked.reply().ok().filter(floats).map(|_| window));
        let owned = floating.filter(|it| {
            self.is_incidental(*it) == Ok(false) && self.may_share_process(*it, native(owner)) == Ok(true)
        });
        let is_seen = |area: &Rect| area.intersection(screen).is_some_and(|seen| seen.width > 1);
        Ok(owned
            .filter_map(|window| self.area_of(window).ok())
            .filter(is_seen)
            .collect())
    }

    fn is_popup(&self, window: xproto::Window) -> Result<bool> {
        Ok(self.x.get_window_attributes(window)?.reply()?.override_redirect && !self.is_incidental(window)?)
    }

    fn is_incidental(&self, window: xproto::Window) -> Result<bool> {
        let (pid, kinds) = (
            self.property(window, self.atoms._NET_WM_PID)?,
            self.property(window, self.atoms._NET_WM_WINDOW_TYPE)?,
        );
        let passing = [
            self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP,
            self.atoms._NET_WM_WINDOW_TYPE_NOTIFICATION,
        ];
        Ok(pid.number()? == Some(std::process::id()) || kinds.numbers()?.iter().any(|kind| passing.contains(kind)))
    }

    /// The server gives each client a range of ids, so two windows in one range have one owner.
    fn may_share_process(&self, one: xproto::Window, other: xproto::Window) -> Result<bool> {
        let pid = |window| self.property(window, self.atoms._NET_WM_PID)?.number();
        Ok((one ^ other) & !self.x.setup().resource_id_mask == 0
            || pid(one)?.is_some_and(|it| pid(other) == Ok(Some(it))))
    }

    fn child_at(&self, parent: xproto::Window, point: Point) -> Result<Option<xproto::Window>> {
        let child = self
            .x
            .translate_coordinates(self.root, parent, point.x as i16, point.y as i16)?
            .reply()?
            .child;
        Ok(Some(child).filter(|child| *child != x11rb::NONE))
    }

    /// Of the root or one of its children.
    fn area_of(&self, window: xproto::Window) -> Result<Rect> {
        let it = self.x.get_geometry(window)?.reply()?;
        Ok(Rect {
            x: it.x.into(),
            y: it.y.into(),
            width: it.width.into(),
            height: it.height.into(),
        })
    }
}
