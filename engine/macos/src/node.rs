//! One accessibility element, read in a single round trip, and what it is in Sayso's terms.

use sayso_desktop::common::outline::{clip_value, tidy_name};
use sayso_desktop::{Control, Rect, Role, ValueRange};

use crate::value::rect;
use crate::{AxResult, System, Value, keys};

pub(super) const IDENTITY: &[&str] = &[
    "AXRole",
    "AXSubrole",
    "AXTitle",
    "AXDescription",
    "AXIdentifier",
    "AXParent",
    "AXPosition",
    "AXSize",
];
pub(super) const STATE: &[&str] = &["AXEnabled", "AXSelected", "AXHelp"];
pub(super) const CONTENT: &[&str] = &[
    "AXValue",
    "AXMinValue",
    "AXMaxValue",
    "AXPlaceholderValue",
    "AXTitleUIElement",
    "AXRoleDescription",
    "AXDefaultButton",
    "AXURL",
    "AXDOMClassList",
];
/// Menus are short, so their children come in the same round trip.
pub(super) const MENU: &[&str] = &[
    "AXChildren",
    "AXMenuItemCmdChar",
    "AXMenuItemCmdGlyph",
    "AXMenuItemCmdModifiers",
    "AXMenuItemMarkChar",
];

pub(super) struct AxNode<E> {
    pub element: E,
    values: Value<E>,
}

impl<E: Clone> AxNode<E> {
    pub fn read<S: System<Element = E>>(system: &S, element: &E, names: &[&[&str]]) -> AxResult<Self> {
        let names = names.concat();
        let slots = system.attributes(element, &names)?;
        let values = Value::Map(names.iter().map(|name| (*name).to_owned()).zip(slots).collect());
        Ok(Self {
            element: element.clone(),
            values,
        })
    }

    /// Enough to tell what and where it is.
    pub fn identify<S: System<Element = E>>(system: &S, element: &E) -> AxResult<Self> {
        Self::read(system, element, &[IDENTITY])
    }

    pub fn get(&self, name: &str) -> &Value<E> {
        self.values.get(name)
    }

    pub fn native_role(&self) -> &str {
        self.get("AXRole").text().unwrap_or_default()
    }

    pub fn subrole(&self) -> &str {
        self.get("AXSubrole").text().unwrap_or_default()
    }

    pub fn frame(&self) -> Option<Rect> {
        match (self.get("AXPosition"), self.get("AXSize")) {
            (Value::Point(x, y), Value::Size(width, height)) => rect(*x, *y, *width, *height),
            _ => None,
        }
    }

    pub fn is_secure(&self) -> bool {
        [self.native_role(), self.subrole()].contains(&"AXSecureTextField")
    }

    pub fn is_title_bar_button(&self) -> bool {
        matches!(
            self.subrole(),
            "AXCloseButton" | "AXMinimizeButton" | "AXZoomButton" | "AXFullScreenButton"
        )
    }

    /// Whether it is drawn over whatever holds it, and so is not clipped by that.
    pub fn is_surface(&self) -> bool {
        matches!(self.role(), Role::Window | Role::Dialog) || self.native_role() == "AXMenu"
    }

    pub fn role(&self) -> Role {
        match (self.native_role(), self.subrole()) {
            ("AXSheet" | "AXPopover", _)
            | (_, "AXDialog" | "AXSystemDialog" | "AXApplicationDialog" | "AXApplicationAlertDialog") => Role::Dialog,
            // A token, such as one recipient in an address field.
            ("AXTextField", "AXTextAttachment") => Role::Label,
            (_, "AXTabButton") => Role::Tab,
            (_, "AXLandmarkForm" | "AXLandmarkSearch") => Role::Form,
            (_, "AXApplicationStatus") => Role::StatusBar,
            (_, "AXDocument") | ("AXWebArea", _) => Role::Document,
            ("AXWindow", _) => Role::Window,
            ("AXToolbar", _) => Role::Toolbar,
            ("AXMenuBar", _) => Role::MenuBar,
            ("AXMenu" | "AXMenuBarItem", _) => Role::Menu,
            ("AXMenuItem", _) => Role::MenuItem,
            ("AXButton" | "AXMenuButton" | "AXDisclosureTriangle" | "AXColorWell" | "AXDockItem", _) => Role::Button,
            ("AXLink", _) => Role::Link,
            ("AXCheckBox", _) => Role::CheckBox,
            ("AXRadioButton", _) => Role::RadioButton,
            ("AXPopUpButton" | "AXComboBox", _) => Role::ComboBox,
            ("AXTextField" | "AXTextArea" | "AXSecureTextField" | "AXDateField" | "AXTimeField", _) => Role::TextField,
            ("AXSlider" | "AXIncrementor", _) => Role::Slider,
            ("AXList" | "AXGrid" | "AXBrowser", _) => Role::List,
            ("AXTable" | "AXOutline", _) => Role::Table,
            ("AXRow", _) => Role::Row,
            ("AXCell", _) => Role::Cell,
            ("AXHeading", _) => Role::Heading,
            ("AXStaticText", _) => Role::Label,
            ("AXImage", _) => Role::Image,
            ("AXScrollBar", _) => Role::ScrollBar,
            (role, _) if role.ends_with("Group") || role == "AXScrollArea" => Role::Group,
            _ => Role::Other,
        }
    }

    /// All that its own attributes tell. `label` is the text of the element that titles it.
    pub fn control(&self, label: Option<&str>) -> Control {
        let (role, secure) = (self.role(), self.is_secure());
        let words = |name| self.get(name).words();
        let value = self.get("AXValue");
        let name = (value.words().filter(|_| role == Role::Label && !secure))
            .or(words("AXTitle"))
            .or(label)
            .or(words("AXDescription"))
            .or(words("AXPlaceholderValue"))
            .or(words("AXRoleDescription").filter(|_| self.is_title_bar_button()))
            .unwrap_or_default();
        let description = [words("AXHelp"), words("AXDescription")]
            .into_iter()
            .flatten()
            .find(|text| *text != name);
        let is_on = value.number().map(|state| state == 1.0);
        Control {
            role,
            name: tidy_name(name),
            description: tidy_name(description.unwrap_or_default()),
            value: value
                .text()
                .filter(|text| !secure && (role != Role::Label || text.trim() != tidy_name(name)))
                .map(clip_value),
            range: self.range().filter(|_| !secure),
            shortcut: keys::menu_shortcut(self).map(|chord| chord.to_string()),
            disabled: self.get("AXEnabled").flag() == Some(false),
            pressable: is_pressable(role) && self.native_role() != "AXMenu",
            selected: self.get("AXSelected").is_true() || (role == Role::Tab && is_on == Some(true)),
            checked: match role {
                Role::CheckBox | Role::RadioButton => is_on,
                _ => words("AXMenuItemMarkChar").map(|_| true),
            },
            multiline: self.native_role() == "AXTextArea",
            secure,
            ..Control::default()
        }
    }

    pub fn range(&self) -> Option<ValueRange> {
        let number = |name| self.get(name).number();
        let (min, max) = match (self.role(), number("AXMinValue").zip(number("AXMaxValue"))) {
            (Role::ScrollBar, _) => (0.0, 1.0),
            (Role::Slider | Role::Other, Some(ends)) => ends,
            _ => return None,
        };
        Some(ValueRange {
            current: number("AXValue")?,
            min,
            max,
        })
        .filter(|_| min < max)
    }
}

fn is_pressable(role: Role) -> bool {
    use Role::{Button, CheckBox, ComboBox, Link, Menu, MenuItem, RadioButton, Row, Tab};
    matches!(
        role,
        Button | CheckBox | ComboBox | Link | Menu | MenuItem | RadioButton | Row | Tab
    )
}
