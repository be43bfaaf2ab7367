//! Raising, closing, moving and resizing windows.

use sayso_desktop::{Arrangement, Error, InputGuard, Rect, Result, Window};

use crate::backend::SETTLING;
use crate::node::AxNode;
use crate::waking::ENHANCED;
use crate::{Mac, System, Value};

impl<S: System> Mac<S> {
    pub(super) fn arrange_window(&self, window: &Window, how: Arrangement, clearance: &dyn InputGuard) -> Result<()> {
        let (element, pid) = (self.window_element(window)?, window.pid);
        let names = [
            "AXPosition",
            "AXSize",
            "AXMinimized",
            "AXFullScreen",
            "AXCloseButton",
            "AXCancelButton",
        ];
        let read = || AxNode::read(&self.system, &element, &[&names]).map_err(|error| self.explain(error, pid));
        let switch = |name, on| {
            clearance
                .proceed()
                .and_then(|()| self.sent(self.system.set(&element, name, Value::Flag(on)), pid))
        };
        match how {
            Arrangement::Activate => self.activate(window, &element, clearance),
            Arrangement::Close => {
                let node = read()?;
                let button = node
                    .get("AXCloseButton")
                    .element()
                    .or(node.get("AXCancelButton").element());
                let button = button.ok_or(Error::Unsupported)?;
                clearance.proceed()?;
                self.sent(self.system.perform(button, "AXPress"), pid)
            }
            Arrangement::Minimize => read().and_then(|_| switch("AXMinimized", true)),
            // The green button would go to full screen, in a Space of its own.
            Arrangement::Maximize => {
                let frame = read()?.frame().ok_or(Error::Unsupported)?;
                let whole = self.usable_area_around(frame)?;
                if frame != whole {
                    self.former_frames.lock().insert(window.id, frame);
                }
                self.place(&element, pid, whole, clearance)
            }
            Arrangement::Restore => {
                let node = read()?;
                if let Some(state) = ["AXMinimized", "AXFullScreen"]
                    .into_iter()
                    .find(|name| node.get(name).is_true())
                {
                    return switch(state, false);
                }
                let former = self.former_frames.lock().get(&window.id).copied();
                former.map_or(Ok(()), |frame| self.place(&element, pid, frame, clearance))?;
                self.former_frames.lock().remove(&window.id);
                Ok(())
            }
            Arrangement::Place(frame) => read().and_then(|_| self.place(&element, pid, frame, clearance)),
        }
    }

    fn activate(&self, window: &Window, element: &S::Element, clearance: &dyn InputGuard) -> Result<()> {
        let app = self.system.application(window.pid);
        if self
            .attribute(element, "AXRole")
            .is_err_and(|error| self.explain(error, window.pid) == Error::Gone)
        {
            return Err(Error::Gone);
        }
        // Any of these may not apply; whether the app came forward is what counts.
        let steps = [
            (&app, "AXHidden", false),
            (element, "AXMinimized", false),
            (element, "AXMain", true),
        ];
        for (holder, name, on) in steps.into_iter().chain([(&app, "AXFrontmost", true)]) {
            clearance.proceed()?;
            let _ = self.system.set(holder, name, Value::Flag(on));
        }
        clearance.proceed()?;
        let _ = self.system.perform(element, "AXRaise");
        if self.comes_true(SETTLING, || self.front_pid() == Some(window.pid)) {
            return Ok(());
        }
        // Since macOS 14 the request can be refused; one from Launch Services is not.
        self.launch_services_activate(window, clearance)
    }

    fn launch_services_activate(&self, window: &Window, clearance: &dyn InputGuard) -> Result<()> {
        let bundle = self
            .system
            .process(window.pid)
            .and_then(|process| process.bundle)
            .ok_or(Error::Unsupported)?;
        clearance.proceed()?;
        self.system.open(&["-a", &bundle.to_string_lossy()])
    }

    fn place(&self, element: &S::Element, pid: u32, frame: Rect, clearance: &dyn InputGuard) -> Result<()> {
        let app = self.system.application(pid);
        let set = |name, value| {
            clearance
                .proceed()
                .and_then(|()| self.sent(self.system.set(element, name, value), pid))
        };
        // A window that cannot be resized can still be moved.
        let resize = || match set("AXSize", Value::Size(frame.width.into(), frame.height.into())) {
            Err(Error::Unsupported) => Ok(()),
            result => result,
        };
        // While this is on, each change is animated and cuts the last one short.
        let is_enhanced = self.peek(&app, ENHANCED).is_true();
        let enhance = |on| is_enhanced.then(|| self.system.set(&app, ENHANCED, Value::Flag(on)));
        enhance(false);
        // A size is limited by the room at the window's position, and a position by its size.
        let result = resize().and_then(|()| set("AXPosition", Value::Point(frame.x.into(), frame.y.into())));
        let result = result.and_then(|()| resize());
        enhance(true);
        result
    }
}
