//! Apps' controls, read and worked through AT-SPI.

mod children;
mod crowd;
mod details;
mod hit;
mod link;
mod projection;
mod registry;
mod scene;
mod snapshot;
mod space;
mod text;
mod visit;
mod vocabulary;
mod walk;
mod wording;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sayso_desktop::common::ids::Interner;
use sayso_desktop::{Control, ControlId, Error, Point, ReadLimits, Rect, Result, Role, Screen, Text, Window, WindowId};
use tokio::time::timeout;
use zbus::zvariant::Value;

use crate::{PATIENCE, held, runtime};
use children::ChildBudget;
use hit::HitProbe;
use link::{ACTION, AtspiElement, AtspiLink, COMPONENT, PROPERTIES, VALUE};
use projection::Projection;
use registry::ElementRegistry;
use scene::{SceneElement, VisibleTree};
use snapshot::CacheSnapshot;
use space::{Mapping, Space};
use text::TextPassage;
use visit::{Facts, VisitContext, Visitor};
use vocabulary::Toolkit;
use walk::{AtspiWalk, WalkExtent};

pub use hit::AtspiHit;
pub use scene::Placement;

/// A new window is on the screen a moment before its app offers its controls.
const TIME_TO_APPEAR: Duration = Duration::from_millis(1500);
const WINDOWS_REMEMBERED: usize = 64;
const ONE_CONTROL: ReadLimits = ReadLimits {
    nodes: 1000,
    time: PATIENCE,
    out_of_sight: 1000,
};
/// `ATSPI_SCROLL_ANYWHERE`.
const SCROLL_ANYWHERE: u32 = 6;

#[derive(Default)]
pub struct Accessibility {
    registry: tokio::sync::Mutex<Option<Arc<ElementRegistry>>>,
    ids: Mutex<Interner<(u64, AtspiTarget), Arc<Known>>>,
    first_read: Mutex<VecDeque<(WindowId, Instant)>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum AtspiTarget {
    Element(AtspiElement),
    /// The cells of a row that has no object of its own.
    Row(Vec<AtspiElement>),
    BareTerminal(WindowId),
}

impl AtspiTarget {
    fn element(&self) -> Option<&AtspiElement> {
        match self {
            Self::Element(element) => Some(element),
            Self::Row(_) | Self::BareTerminal(_) => None,
        }
    }

    fn parts(&self) -> &[AtspiElement] {
        match self {
            Self::Element(element) => std::slice::from_ref(element),
            Self::Row(cells) => cells,
            Self::BareTerminal(_) => &[],
        }
    }
}

/// What it takes to find a control again.
pub struct Known {
    scene: Arc<VisibleTree>,
    target: AtspiTarget,
    facts: Facts,
    setting: VisitContext,
    parent: Option<ControlId>,
}

impl Known {
    pub fn window(&self) -> &Window {
        &self.scene.window
    }

    pub fn is_in_popup(&self) -> bool {
        self.setting.is_in_popup
    }

    pub fn is_in_popover(&self) -> bool {
        self.setting.space.is_popover()
    }

    pub fn is_on_page(&self) -> bool {
        self.setting.document.is_some()
    }

    pub fn reacts_to_pointer(&self) -> bool {
        self.is_on_page() || matches!(self.setting.space, Space::Pane { .. })
    }

    pub fn parent(&self) -> Option<ControlId> {
        self.parent
    }

    /// GTK 3 runs a dialog inside the action that opened it, and can then deadlock. Real clicks have no such risk.
    pub fn is_safer_clicked(&self) -> bool {
        self.scene.toolkit == Some(Toolkit::Plain)
    }

    /// Whether its own action is surer than a click, even one that the app says would reach it.
    pub fn is_better_asked(&self, role: Role) -> bool {
        match self.scene.toolkit {
            // Chromium tells of a shift in the layout up to half a second late, and its action cannot miss.
            Some(Toolkit::Chromium) => {
                self.is_on_page() && matches!(role, Role::Button | Role::CheckBox | Role::RadioButton | Role::Link)
            }
            // GTK 4 gives positions for buttons that are not on show.
            Some(Toolkit::Gtk4) => role == Role::Button,
            _ => false,
        }
    }

    fn element(&self) -> Result<&AtspiElement> {
        self.target.element().ok_or(Error::Unsupported)
    }

    fn frame(&self) -> Result<&AtspiElement> {
        self.scene.frame.as_ref().ok_or(Error::Unsupported)
    }

    async fn measure(&self, link: &AtspiLink, Placement { outlines, popups }: Placement) -> Result<Mapping> {
        let frame = link.extents(self.frame()?).await.ok_or(Error::Gone)?;
        Ok(Mapping {
            window: Projection::measure(frame, outlines, link.toolkit),
            popups,
        })
    }

    /// For a point on the screen, in the part of the window that holds this control.
    async fn probe<'a>(&'a self, link: &'a AtspiLink, placement: Placement, point: Point) -> Result<HitProbe<'a>> {
        let VisitContext { space, document, .. } = &self.setting;
        if link.toolkit.is_web() {
            return Ok(HitProbe {
                link,
                root: document.as_ref().unwrap_or(self.frame()?),
                point,
            });
        }
        let now = self.measure(link, placement).await?;
        let projection = space.renewed(link, &now).await.ok_or(Error::Changed)?.projection(&now);
        Ok(HitProbe {
            link,
            root: space.root().unwrap_or(self.frame()?),
            point: projection.to_native(point),
        })
    }
}

/// Something that a control can be asked to do.
#[derive(Clone, Copy, Debug)]
pub enum AtspiRequest {
    DefaultAction,
    TakeFocus,
    ScrollIntoView,
    SetNumber(f64),
}

impl Accessibility {
    pub fn read(self: &Arc<Self>, window: Window, placement: Placement, limits: ReadLimits) -> Result<Screen> {
        let this = Arc::clone(self);
        runtime::run(async move {
            loop {
                let read = this.read_once(&window, &placement, limits).await;
                let is_unready = matches!(&read, Err(Error::Opaque { .. }) | Ok((_, false)));
                if !is_unready || this.age(window.id) > TIME_TO_APPEAR.min(limits.time) {
                    return read.map(|(screen, _)| screen);
                }
                tokio::time::sleep(Duration::from_millis(40)).await;
            }
        })
    }

    /// Also tells whether the app seems to have built its tree.
    async fn read_once(&self, window: &Window, placement: &Placement, limits: ReadLimits) -> Result<(Screen, bool)> {
        let (started, registry) = (Instant::now(), self.registry().await?);
        for owner in registry.take_departed() {
            held(&self.ids).forget(|known| known.scene.frame.as_ref().is_some_and(|frame| frame.owner == owner));
        }
        let locate = async {
            let Some(found) = scene::find(registry.links_for(window).await?, window, placement).await else {
                return Ok(None);
            };
            let snapshot = CacheSnapshot::take(&found.link, &window.title);
            let ((), snapshot) = tokio::join!(scene::wake(&found.link, &found.frame), snapshot);
            Ok(Some((found, snapshot)))
        };
        let (content, generation) = (placement.outlines.content, registry.generation);
        let scene = |frame, toolkit| {
            Arc::new(VisibleTree {
                window: window.clone(),
                content,
                frame,
                toolkit,
                generation,
            })
        };
        let Some((
            SceneElement {
                link,
                frame,
                projection,
                popups,
            },
            snapshot,
        )) = answered(window, locate).await?
        else {
            return self.bare_terminal(scene(None, None)).map(|screen| (screen, true));
        };

        let scene = scene(Some(frame.clone()), Some(link.toolkit));
        let mapping = Mapping {
            window: projection,
            popups: placement.popups.clone(),
        };
        let budget = ChildBudget::new(limits.out_of_sight);
        let visitor = Visitor {
            accessibility: self,
            link: &link,
            scene: &scene,
            mapping,
            snapshot,
            budget,
        };
        let mut roots = vec![(
            frame,
            VisitContext {
                clip: Some(window.bounds),
                ..VisitContext::default()
            },
        )];
        roots.extend(popups.into_iter().map(|popup| {
            (
                popup,
                VisitContext {
                    is_in_popup: true,
                    is_nested: true,
                    ..VisitContext::default()
                },
            )
        }));
        let time = limits.time.saturating_sub(started.elapsed()).max(limits.time / 2);
        let mut walk = AtspiWalk::from(&visitor, roots, WalkExtent::Everything, ReadLimits { time, ..limits }).await?;
        link.skips_snapshot
            .fetch_or(visitor.snapshot.was_wasteful(walk.len()), Ordering::Relaxed);
        let truncated = walk.is_truncated || visitor.budget.fell_short();
        *held(&link.last_small) = (!truncated && !visitor.budget.met_a_crowd()).then(|| window.title.clone());
        let address = match walk.main_document() {
            Some(document) => answered(window, async { Ok(address_of(&link, document).await) }).await?,
            None => None,
        };
        walk.gather_rows(link.toolkit);
        let controls = walk.finish(&visitor);
        // Chromium, just woken, has its toolbar at once and only a stand-in for its page.
        let is_stand_in = |it: &Control| it.role == Role::Document && !it.showing && it.name.is_empty();
        let is_built = truncated
            || controls.len() > 1
                && !(link.toolkit == Toolkit::Chromium && address.is_none() && controls.iter().any(is_stand_in));
        Ok((
            Screen {
                window: window.clone(),
                controls,
                address,
                truncated,
                ..Screen::default()
            },
            is_built,
        ))
    }

    /// A terminal such as xterm tells nothing, yet what is typed into it must be known to go to a terminal.
    fn bare_terminal(&self, scene: Arc<VisibleTree>) -> Result<Screen> {
        let window = scene.window.clone();
        if !crate::apps::is_terminal(&window.app) {
            return Err(Error::Opaque { app: window.app.name });
        }
        let (control, target) = (terminal_filling(scene.content), AtspiTarget::BareTerminal(window.id));
        let id = self.remember(Known {
            scene,
            target,
            facts: Facts::default(),
            setting: VisitContext::default(),
            parent: None,
        });
        Ok(Screen {
            window,
            controls: vec![Control { id, ..control }],
            ..Screen::default()
        })
    }

    pub fn recall(&self, id: ControlId) -> Result<Arc<Known>> {
        held(&self.ids).get(id).map(|(_, known)| known).ok_or(Error::Gone)
    }

    pub fn control(self: &Arc<Self>, known: &Arc<Known>, placement: Placement) -> Result<Control> {
        let id = held(&self.ids)
            .find(&(known.scene.generation, known.target.clone()))
            .ok_or(Error::Gone)?;
        let content = placement.outlines.content;
        if known.target.parts().is_empty() {
            return Ok(Control {
                id,
                ..terminal_filling(content)
            });
        }
        let this = Arc::clone(self);
        self.with_link(known, async move |link, known| {
            let visitor = Visitor {
                accessibility: &this,
                link: &link,
                scene: &known.scene,
                mapping: known.measure(&link, placement).await?,
                snapshot: CacheSnapshot::default(),
                budget: ChildBudget::new(ONE_CONTROL.out_of_sight),
            };
            let clip = known
                .setting
                .clip
                .map(|clip| if content == known.scene.content { clip } else { content });
            let space = known
                .setting
                .space
                .renewed(&link, &visitor.mapping)
                .await
                .unwrap_or_default();
            let setting = VisitContext {
                clip,
                space,
                ..known.setting.clone()
            };
            let roots = known
                .target
                .parts()
                .iter()
                .map(|element| (element.clone(), setting.clone()))
                .collect();
            let mut walk = AtspiWalk::from(&visitor, roots, WalkExtent::Roots, ONE_CONTROL).await?;
            if known.target.element().is_none() {
                walk.gather_rows(link.toolkit);
            }
            let control = walk.outline().into_iter().next().ok_or(Error::Gone)?;
            Ok(Control {
                id,
                parent: known.parent,
                ..control
            })
        })
    }

    pub fn text(self: &Arc<Self>, known: &Arc<Known>) -> Result<Text> {
        self.with_link(known, async |link, known| {
            Ok(TextPassage::read(&link, known.element()?).await?.into_text())
        })
    }

    /// Returns how many characters the keyboard must still add to the selection.
    pub fn select(self: &Arc<Self>, known: &Arc<Known>, range: Range<usize>) -> Result<usize> {
        self.with_link(known, async |link, known| {
            TextPassage::read(&link, known.element()?)
                .await?
                .select(&link, range)
                .await
        })
    }

    pub fn request(self: &Arc<Self>, known: &Arc<Known>, request: AtspiRequest) -> Result<()> {
        self.with_link(known, async move |link, known| {
            let element = known.element()?;
            match request {
                AtspiRequest::DefaultAction => link.act(element, ACTION, "DoAction", 0_i32).await,
                AtspiRequest::TakeFocus => link.act(element, COMPONENT, "GrabFocus", ()).await,
                AtspiRequest::ScrollIntoView => link.act(element, COMPONENT, "ScrollTo", SCROLL_ANYWHERE).await,
                AtspiRequest::SetNumber(number) => {
                    link.act(element, PROPERTIES, "Set", (VALUE, "CurrentValue", Value::from(number)))
                        .await
                }
            }
        })
    }

    /// Whether a click at `point` would reach the control, as far as the app itself decides that.
    pub fn hit_test(
        self: &Arc<Self>,
        known: &Arc<Known>,
        role: Role,
        placement: Placement,
        point: Point,
        is_in_popup: bool,
    ) -> Result<AtspiHit> {
        if known.target.parts().is_empty() {
            return Ok(AtspiHit::Target);
        }
        self.with_link(known, async move |link, known| {
            let (probe, parts) = (known.probe(&link, placement, point).await?, known.target.parts());
            Ok(match link.toolkit {
                Toolkit::Gtk4 if is_in_popup != known.is_in_popover() => AtspiHit::Unclear,
                toolkit if is_in_popup && toolkit != Toolkit::Gtk4 => probe.test_siblings(parts, role).await,
                _ => probe.test(parts, role).await,
            })
        })
    }

    /// Whether a click at `point`, which is in `innermost`, would press anything but `controls`.
    pub fn finds_other_than(
        self: &Arc<Self>,
        innermost: &Arc<Known>,
        controls: &[Control],
        placement: Placement,
        point: Point,
    ) -> Result<bool> {
        let mut seen = Vec::new();
        for control in controls {
            seen.extend(
                self.recall(control.id)?
                    .target
                    .parts()
                    .iter()
                    .map(|part| (part.clone(), control.role)),
            );
        }
        if seen.is_empty() {
            return Ok(false);
        }
        self.with_link(innermost, async move |link, known| {
            Ok(known
                .probe(&link, placement, point)
                .await?
                .finds_other_than(&seen)
                .await)
        })
    }

    fn with_link<T: Send + 'static, F: Future<Output = Result<T>> + Send>(
        self: &Arc<Self>,
        known: &Arc<Known>,
        work: impl FnOnce(Arc<AtspiLink>, Arc<Known>) -> F + Send + 'static,
    ) -> Result<T> {
        let (this, known) = (Arc::clone(self), Arc::clone(known));
        runtime::run(async move {
            let (scene, registry) = (Arc::clone(&known.scene), this.registry().await?);
            let frame = scene.frame.as_ref().ok_or(Error::Unsupported)?;
            if registry.generation != scene.generation {
                return Err(Error::Gone);
            }
            answered(&scene.window, async {
                work(registry.link(&frame.owner).await?, known).await
            })
            .await
        })
    }

    async fn registry(&self) -> Result<Arc<ElementRegistry>> {
        let mut kept = self.registry.lock().await;
        if let Some(registry) = kept.as_ref().filter(|registry| !registry.is_closed()) {
            return Ok(Arc::clone(registry));
        }
        let connected = timeout(
            PATIENCE * 2,
            ElementRegistry::connect(kept.as_ref().map_or(0, |old| old.generation + 1)),
        )
        .await;
        let registry = connected.map_err(|_| Error::NoAccessibilityBus {
            cause: "it does not answer".into(),
        })??;
        Ok(Arc::clone(kept.insert(Arc::new(registry))))
    }

    fn remember(&self, known: Known) -> ControlId {
        held(&self.ids).id((known.scene.generation, known.target.clone()), Arc::new(known))
    }

    fn known(&self, scene: &VisibleTree, element: &AtspiElement) -> Option<Arc<Known>> {
        let ids = held(&self.ids);
        Some(
            ids.get(ids.find(&(scene.generation, AtspiTarget::Element(element.clone())))?)?
                .1,
        )
    }

    /// The time since this window was first found wanting.
    fn age(&self, window: WindowId) -> Duration {
        let mut first_read = held(&self.first_read);
        if let Some((_, at)) = first_read.iter().find(|(id, _)| *id == window) {
            return at.elapsed();
        }
        first_read.truncate(WINDOWS_REMEMBERED);
        first_read.push_front((window, Instant::now()));
        Duration::ZERO
    }
}

async fn answered<T>(window: &Window, work: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(PATIENCE, work).await.map_err(|_| Error::Hung {
        app: window.app.name.clone(),
    })?
}

fn terminal_filling(bounds: Rect) -> Control {
    Control {
        role: Role::Terminal,
        bounds: Some(bounds),
        showing: true,
        focused: true,
        ..Control::default()
    }
}

async fn address_of(link: &AtspiLink, document: &AtspiElement) -> Option<String> {
    let key = if link.toolkit == Toolkit::Gecko {
        "DocURL"
    } else {
        "URI"
    };
    link.call(document, "org.a11y.atspi.Document", "GetAttributeValue", &key)
        .await
        .ok()
        .filter(|it: &String| !it.is_empty())
}
