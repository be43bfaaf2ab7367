//! Switching, moving, resizing and closing windows.

use sayso_desktop::{Arrangement, Error, Rect, Window};
use sayso_language::words;
use sayso_tools::action::{Action, Choice, Planning, Primitive, Refusal};
use sayso_tools::actions::{Answer, Arrange};
use sayso_tools::resolve;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

/// A step moves or resizes by this part of the display.
const STEPS_ACROSS: i32 = 10;
const SMALLEST_SIDE: i32 = 160;
/// More than anyone can choose among by ear.
const CHOICES_LIMIT: usize = 9;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum WindowChange {
    Close,
    Minimize,
    Maximize,
    Restore,
    Centre,
    LeftHalf,
    RightHalf,
    TopHalf,
    BottomHalf,
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Left,
    Right,
    Up,
    Down,
    Wider,
    Narrower,
    Taller,
    Shorter,
    Bigger,
    Smaller,
}

impl WindowChange {
    /// A window that is moved or resized stays wholly on the display, where it can be reached.
    pub(super) fn applied_to(self, window: Rect, display: Rect) -> Arrangement {
        let halves = |column: i32, row: i32, columns: i32, rows: i32| Rect {
            x: display.x + display.width * column / 2,
            y: display.y + display.height * row / 2,
            width: display.width * columns / 2,
            height: display.height * rows / 2,
        };
        let (across, down) = (display.width / STEPS_ACROSS, display.height / STEPS_ACROSS);
        let moved = |right: i32, lower: i32| Rect {
            x: window.x + right * across,
            y: window.y + lower * down,
            ..window
        };
        let grown = |wider: i32, taller: i32| Rect {
            width: (window.width + wider * across).max(SMALLEST_SIDE.min(window.width)),
            height: (window.height + taller * down).max(SMALLEST_SIDE.min(window.height)),
            ..window
        };
        let middle = display.centre();
        let wanted = match self {
            Self::Close => return Arrangement::Close,
            Self::Minimize => return Arrangement::Minimize,
            Self::Maximize => return Arrangement::Maximize,
            Self::Restore => return Arrangement::Restore,
            Self::Centre => Rect {
                x: middle.x - window.width / 2,
                y: middle.y - window.height / 2,
                ..window
            },
            Self::LeftHalf => halves(0, 0, 1, 2),
            Self::RightHalf => halves(1, 0, 1, 2),
            Self::TopHalf => halves(0, 0, 2, 1),
            Self::BottomHalf => halves(0, 1, 2, 1),
            Self::TopLeft => halves(0, 0, 1, 1),
            Self::TopRight => halves(1, 0, 1, 1),
            Self::BottomLeft => halves(0, 1, 1, 1),
            Self::BottomRight => halves(1, 1, 1, 1),
            Self::Left => moved(-1, 0),
            Self::Right => moved(1, 0),
            Self::Up => moved(0, -1),
            Self::Down => moved(0, 1),
            Self::Wider => grown(1, 0),
            Self::Narrower => grown(-1, 0),
            Self::Taller => grown(0, 1),
            Self::Shorter => grown(0, -1),
            Self::Bigger => grown(1, 1),
            Self::Smaller => grown(-1, -1),
        };
        let (width, height) = (wanted.width.min(display.width), wanted.height.min(display.height));
        let x = wanted.x.clamp(display.x, display.x + display.width - width);
        let y = wanted.y.clamp(display.y, display.y + display.height - height);
        Arrangement::Place(Rect { x, y, width, height })
    }
}

pub struct ArrangeWindow;

#[derive(Deserialize, JsonSchema)]
pub struct ArrangeArgs {
    how: WindowChange,
    /// Whose foremost window; the window in front by default.
    app: Option<String>,
}

impl Primitive for ArrangeWindow {
    const NAME: &'static str = "arrange_window";
    type Args = ArrangeArgs;

    fn plan(&self, args: ArrangeArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let sight = planning.world.sight();
        let window = match args.app {
            None => sight.front_window()?.ok_or(Error::NoWindow)?,
            Some(name) => resolve::window_of_app(&name, planning)?,
        };
        let how = match args.how.applied_to(window.bounds, sight.screen_bounds()?) {
            Arrangement::Place(area) if area == window.bounds => {
                return Ok(Box::new(Answer(json!({ "app": window.app.name, "already": true }))));
            }
            // One that is out of the way comes back at the size that it had.
            Arrangement::Restore if sight.front_window()?.is_none_or(|it| it.id != window.id) => Arrangement::Activate,
            how => how,
        };
        Ok(Box::new(Arrange::new(window, how, planning.world)))
    }
}

pub struct SwitchWindow;

#[derive(Deserialize, JsonSchema)]
pub struct SwitchArgs {
    /// Words of its title or of its app's name.
    title: Option<String>,
    /// With no title: the window that was in front before, instead of the one that has waited longest.
    #[serde(default)]
    back: bool,
}

impl Primitive for SwitchWindow {
    const NAME: &'static str = "switch_window";
    type Args = SwitchArgs;

    fn plan(&self, args: SwitchArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (windows, front) = (
            planning.world.sight().windows()?,
            planning.world.sight().front_window()?,
        );
        let mut others = windows
            .iter()
            .filter(|it| front.as_ref().is_none_or(|front| front.id != it.id));
        let window = match &args.title {
            Some(title) => Some(titled(title, &windows)?),
            None if args.back => others.next(),
            None => others.next_back(),
        };
        let window = window.ok_or_else(|| Refusal::new("reach.no_other_window", json!({})))?;
        Ok(Box::new(Arrange::new(
            window.clone(),
            Arrangement::Activate,
            planning.world,
        )))
    }
}

fn titled<'a>(given: &str, windows: &'a [Window]) -> Result<&'a Window, Refusal> {
    let with_id = |window: &Window| format!("{} #{}", window.title, window.id.0);
    if let Some(chosen) = windows.iter().find(|window| with_id(window) == given) {
        return Ok(chosen);
    }
    // A recogniser does not know where a title has spaces or dots.
    let squeezed = |text: &str| {
        words::plain(text)
            .concat()
            .replace(|it: char| !it.is_alphanumeric(), "")
    };
    let wanted = squeezed(given);
    let fits =
        |it: &&Window| !wanted.is_empty() && squeezed(&format!("{} {}", it.title, it.app.name)).contains(&wanted);
    let choice = |window: &&Window| Choice {
        label: window.title.clone(),
        value: with_id(window),
    };
    match windows.iter().filter(fits).take(CHOICES_LIMIT).collect::<Vec<_>>()[..] {
        [] => Err(Refusal::new("reach.no_such_window", json!({ "title": given }))),
        [only] => Ok(only),
        ref several => Err(Refusal::tie(given, &several.iter().map(choice).collect::<Vec<_>>())),
    }
}
