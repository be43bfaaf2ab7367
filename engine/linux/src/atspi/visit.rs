//! Reads one accessible object, asking only for what its kind can have.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::join_all;
use sayso_desktop::common::outline::{clip_value, tidy_name};
use sayso_desktop::{Control, Rect, Role};

use super::details::Details;
use super::link::{ACCESSIBLE, ACTION, AtspiElement, AtspiLink, Reference};
use super::scene::VisibleTree;
use super::snapshot::CacheSnapshot;
use super::space::{Mapping, Space};
use super::vocabulary::{AtspiState, States, Toolkit, meaning, role};
use super::{Accessibility, Known, children, wording};

const LABELLED_BY: u32 = 2;

/// What an object's ancestors mean for it.
#[derive(Clone, Debug, Default)]
pub struct VisitContext {
    /// Outside this it is scrolled out of sight. Menus have none.
    pub clip: Option<Rect>,
    /// The object that listed it, which is not always the one that it gives as its parent.
    pub parent: Option<AtspiElement>,
    pub space: Space,
    /// The nearest page around it.
    pub document: Option<AtspiElement>,
    /// How many menus or combo boxes it is inside.
    pub menu_depth: u8,
    /// Its parent is a combo box, whose list is hidden until it opens.
    pub is_combo_list: bool,
    /// Pages call the chosen item of a closed list showing, and give it a place where it is not.
    pub is_in_closed_list: bool,
    pub is_in_cell: bool,
    pub is_in_popup: bool,
    pub is_nested: bool,
}

pub struct Visit {
    pub control: Control,
    pub facts: Facts,
    pub children: Vec<AtspiElement>,
    /// For its children.
    pub inner: VisitContext,
}

/// What need not be asked again while an object keeps its name.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub role: u32,
    pub name: String,
    pub shortcut: Option<String>,
    pub is_leaf: bool,
}

pub struct Visitor<'a> {
    pub accessibility: &'a Accessibility,
    pub link: &'a AtspiLink,
    pub scene: &'a Arc<VisibleTree>,
    pub mapping: Mapping,
    pub snapshot: CacheSnapshot,
    pub budget: children::ChildBudget,
}

impl Visitor<'_> {
    /// `None` for what is gone, hidden or only decoration. Children are listed if `wants_children` says so.
    pub async fn visit(
        &self,
        element: &AtspiElement,
        setting: &VisitContext,
        wants_children: fn(&Control) -> bool,
    ) -> Option<Visit> {
        let (link, toolkit, item) = (self.link, self.link.toolkit, self.snapshot.item(element));
        let states = match item {
            Some(item) => item.states,
            None => link.states(element).await.ok()?,
        };
        let showing = states.has(if toolkit == Toolkit::Gtk4 {
            AtspiState::Visible
        } else {
            AtspiState::Showing
        }) && !setting.is_in_closed_list;
        let is_in_closed_menu = !showing
            && setting.menu_depth > 0
            && (states.has(AtspiState::Visible) || setting.is_combo_list || toolkit != Toolkit::Plain);
        let is_scrolled_away = !showing && setting.document.is_some() && states.has(AtspiState::Visible);
        if states.has(AtspiState::Defunct) || !(showing || is_in_closed_menu || is_scrolled_away) {
            return None;
        }

        let known = self.accessibility.known(self.scene, element);
        let (native, name) = match (item, known.as_deref().map(|known| known.facts.role)) {
            (Some(item), _) => (item.role, item.name.clone()),
            // A page can change a role, and a text field can turn into a password field.
            (None, Some(native)) if !toolkit.is_web() && meaning(native, states) != Role::TextField => {
                (native, link.name(element).await)
            }
            (None, _) => {
                let (native, name) = tokio::join!(link.role(element), link.name(element));
                (native.ok()?, name)
            }
        };
        let mut control = self.sketch(native, &name, states, setting);
        control.showing = showing;
        let is_menu = matches!(control.role, Role::Menu | Role::MenuItem);
        if matches!(native, role::SEPARATOR | role::TOOL_TIP) || is_in_closed_menu && !is_menu && !is_scrolled_away {
            return None;
        }

        // GTK splits a cell into an icon, padding and text.
        if control.role == Role::Cell
            && setting.is_in_cell
            && control.name.is_empty()
            && control.checked.is_none()
            && !toolkit.is_web()
        {
            return None;
        }

        let known = known.filter(|known| known.facts.name == name && known.facts.role == native);
        let parent = setting.parent.as_ref().unwrap_or(element);
        let own_setting = setting
            .space
            .starting_at(link, element, native, parent, &self.mapping)
            .await
            .map(|space| {
                let (clip, is_in_popup) = if space.is_popover() {
                    (None, true)
                } else {
                    (setting.clip, setting.is_in_popup)
                };
                VisitContext {
                    space,
                    clip,
                    is_in_popup,
                    ..setting.clone()
                }
            });
        let setting = own_setting.as_ref().unwrap_or(setting);
        let (bounds, ()) = tokio::join!(
            self.bounds(element, &setting.space, native, showing && has_place(&control, native)),
            self.name(element, &mut control)
        );
        if let Some(bounds) = bounds {
            control.bounds = if is_menu {
                Some(bounds)
            } else {
                setting.clip.unwrap_or(bounds).intersection(bounds)
            }
            .filter(|it| !it.is_empty());
            control.showing = control.bounds.is_some();
            // A page's boxes can be empty while their content overflows them, and what it scrolls away is kept.
            if !control.showing && control.role == Role::Tab && setting.document.is_none() {
                // GTK keeps a page under its tab, even when the tabs are hidden.
                control = Control {
                    role: Role::Group,
                    showing: true,
                    ..Control::default()
                };
            } else if !control.showing && setting.document.is_none() && !is_menu && !control.focused {
                return None;
            }
        }

        let is_in_closed_list = toolkit.is_web() && setting.is_combo_list && !showing;
        let inner = VisitContext {
            is_in_closed_list,
            ..inner_setting(element, &control, native, setting)
        };
        let is_leaf = known
            .as_ref()
            .is_some_and(|known| known.facts.is_leaf && control.role == Role::MenuItem);
        let list = async {
            if is_leaf || !wants_children(&control) {
                Vec::new()
            } else {
                children::of(self, element, &control, native, states, &inner).await
            }
        };
        let (children, shortcut, details) = tokio::join!(
            list,
            self.shortcut(element, &control, setting, known.as_deref()),
            Details::read(link, element, &control, native, setting)
        );
        let is_leaf = is_leaf || children.is_empty() && wants_children(&control);
        details.apply(&mut control);
        control.shortcut.clone_from(&shortcut);
        match control.role {
            Role::MenuItem if control.name.is_empty() && is_leaf => return None,
            Role::MenuItem if toolkit == Toolkit::Qt && !is_leaf => control.role = Role::Menu,
            // Qt and Gecko put a nameless popup between a menu's title and its items.
            Role::Menu
                if setting.menu_depth > 0
                    && (control.name.is_empty() || native == role::POPUP_MENU || setting.is_combo_list) =>
            {
                (control.role, control.name, control.pressable) = (Role::Group, String::new(), false);
            }
            _ => {}
        }
        Some(Visit {
            control,
            facts: Facts {
                role: native,
                name,
                shortcut,
                is_leaf,
            },
            children,
            inner,
        })
    }

    /// All that follows from the role, the name and the states.
    fn sketch(&self, native: u32, name: &str, states: States, setting: &VisitContext) -> Control {
        let toolkit = self.link.toolkit;
        let mut role = meaning(native, states);
        let mut name = name;
        if toolkit == Toolkit::Gtk4 {
            name = wording::gtk4_name(
                name,
                matches!(role, Role::Label | Role::Window | Role::Dialog) || is_pressable(role),
            );
        }
        role = match role {
            Role::Window | Role::Dialog
                if setting.is_nested && (role == Role::Window || native == role::FILE_CHOOSER) =>
            {
                Role::Group
            }

            // GTK 4 wraps a menu's button in another that does nothing.
            Role::Button if toolkit == Toolkit::Gtk4 && name.is_empty() && !states.has(AtspiState::Focusable) => {
                Role::Group
            }
            role => role,
        };
        let can_be_chosen = states.has(AtspiState::Selectable) || states.has(AtspiState::Focusable);
        let is_checked =
            states.has(AtspiState::Checked) || states.has(AtspiState::Pressed) && native == role::TOGGLE_BUTTON;
        let is_checkable = matches!(role, Role::CheckBox | Role::RadioButton)
            || matches!(
                native,
                role::CHECK_MENU_ITEM | role::RADIO_MENU_ITEM | role::TOGGLE_BUTTON
            )
            || states.has(AtspiState::Checkable);
        // Qt reports the current tab as focused, wherever the keyboard is.
        let is_current_tab = toolkit == Toolkit::Qt && role == Role::Tab && states.has(AtspiState::Focused);
        let takes_text = matches!(role, Role::TextField | Role::ComboBox | Role::Slider);
        let tidy = tidy_name(if role == Role::Button {
            wording::without_hotkey(name)
        } else {
            name
        });
        Control {
            role,
            value: (role == Role::Label && name.trim().len() > tidy.len() + 40).then(|| clip_value(name)),
            name: if matches!(native, role::PAGE_TAB_LIST | role::FILLER) {
                String::new()
            } else {
                tidy
            },
            disabled: !states.has(AtspiState::Sensitive) && !states.has(AtspiState::Enabled),
            pressable: is_pressable(role) || matches!(role, Role::Row | Role::Cell) && can_be_chosen,
            focused: states.has(AtspiState::Focused) && !is_current_tab,
            selected: states.has(AtspiState::Selected) || is_current_tab,
            checked: (is_checkable || is_checked).then_some(is_checked),
            editable: takes_text && states.has(AtspiState::Editable) && !states.has(AtspiState::ReadOnly),
            multiline: role == Role::TextField
                && (states.has(AtspiState::MultiLine)
                    || !matches!(native, role::TEXT | role::ENTRY | role::PASSWORD_TEXT)),
            secure: native == role::PASSWORD_TEXT,
            is_default: states.has(AtspiState::IsDefault),
            ..Control::default()
        }
    }

    async fn bounds(&self, element: &AtspiElement, space: &Space, native: u32, is_wanted: bool) -> Option<Rect> {
        // Whether a GTK 4 page is the one on show can only be told from its size.
        let is_wanted = is_wanted || self.link.toolkit == Toolkit::Gtk4 && native == role::PANEL;
        let extents = if is_wanted {
            self.link.extents(element).await?
        } else {
            return None;
        };
        Some(space.projection(&self.mapping).to_screen(extents))
    }

    /// Completes the name from a label, a tooltip or a placeholder.
    async fn name(&self, element: &AtspiElement, control: &mut Control) {
        let is_field = matches!(control.role, Role::TextField | Role::ComboBox | Role::Slider);
        if !is_field
            && !matches!(
                control.role,
                Role::Button | Role::CheckBox | Role::RadioButton | Role::Link
            )
        {
            return;
        }
        let description = match self.snapshot.item(element) {
            _ if !control.showing && !control.name.is_empty() => String::new(),
            Some(item) => item.description.clone(),
            None => self
                .link
                .property(element, ACCESSIBLE, "Description")
                .await
                .unwrap_or_default(),
        };
        control.description = tidy_name(&description);
        // Outside pages, a combo box gives its choice as its name.
        if control.role == Role::ComboBox && !self.link.toolkit.is_web() {
            control.value = Some(control.name.clone()).filter(|choice| !choice.is_empty());
            control.name = Some(self.label(element).await)
                .filter(|label| !label.is_empty())
                .unwrap_or(control.name.clone());
        }
        if control.name.is_empty() {
            control.name = self.label(element).await;
        }
        if control.name.is_empty() {
            control.name = wording::without_hotkey(&control.description).to_owned();
        }
        if control.name.is_empty() && is_field {
            let attributes: HashMap<String, String> = self
                .link
                .call(element, ACCESSIBLE, "GetAttributes", &())
                .await
                .unwrap_or_default();
            control.name = attributes
                .get("placeholder-text")
                .or(attributes.get("placeholder"))
                .map(|it| tidy_name(it))
                .unwrap_or_default();
        }
    }

    async fn label(&self, element: &AtspiElement) -> String {
        let relations: Vec<(u32, Vec<Reference>)> = self
            .link
            .call(element, ACCESSIBLE, "GetRelationSet", &())
            .await
            .unwrap_or_default();
        let labels = relations
            .iter()
            .filter(|(kind, _)| *kind == LABELLED_BY)
            .flat_map(|(_, labels)| labels);
        let labels: Vec<_> = labels.filter_map(AtspiElement::referred_to).collect();
        let words = tidy_name(
            &join_all(labels.iter().map(|label| self.link.name(label)))
                .await
                .join(" "),
        );
        let words = if self.link.toolkit == Toolkit::Gtk4 {
            wording::gtk4_name(&words, true)
        } else {
            &words
        };
        words.trim_end_matches(':').to_owned()
    }

    async fn shortcut(
        &self,
        element: &AtspiElement,
        control: &Control,
        setting: &VisitContext,
        known: Option<&Known>,
    ) -> Option<String> {
        let has_keys = match control.role {
            Role::MenuItem => self.link.toolkit != Toolkit::Chromium || setting.document.is_none(),
            Role::Button => control.showing && self.link.toolkit != Toolkit::Gtk4,
            _ => false,
        };
        match known {
            _ if !has_keys => None,
            Some(known) => known.facts.shortcut.clone(),
            None => {
                let binding: String = self.link.call(element, ACTION, "GetKeyBinding", &0_i32).await.ok()?;
                wording::hotkey(&binding, setting.menu_depth > 0)
            }
        }
    }
}

fn is_pressable(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Button | Link | CheckBox | RadioButton | ComboBox | Tab | Menu | MenuItem
    )
}

/// Nameless boxes are left out of the outline, so where they are is not worth a call.
fn has_place(control: &Control, native: u32) -> bool {
    !matches!(control.role, Role::Group | Role::Other)
        || !control.name.is_empty()
        || matches!(native, role::SCROLL_PANE | role::SECTION | role::PARAGRAPH)
}

fn inner_setting(element: &AtspiElement, control: &Control, native: u32, outer: &VisitContext) -> VisitContext {
    let mut inner = VisitContext {
        parent: Some(element.clone()),
        is_nested: true,
        is_combo_list: control.role == Role::ComboBox,
        is_in_cell: control.role == Role::Cell,
        ..outer.clone()
    };
    if matches!(control.role, Role::Menu | Role::MenuItem | Role::ComboBox) {
        inner.menu_depth = inner.menu_depth.saturating_add(1);
        (inner.clip, inner.is_in_popup) = (None, true);
    } else if control.role == Role::Document || native == role::SCROLL_PANE {
        inner.clip = control.bounds.or(outer.clip);
    }
    if control.role == Role::Document {
        inner.document = Some(element.clone());
    }
    inner
}
