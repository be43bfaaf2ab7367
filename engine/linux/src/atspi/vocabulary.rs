//! AT-SPI's numbers for roles and states (`AtspiRole`, `AtspiStateType`), and what they mean to Sayso.

use sayso_desktop::Role;

pub mod role {
    pub const ALERT: u32 = 2;
    pub const CANVAS: u32 = 6;
    pub const CHECK_BOX: u32 = 7;
    pub const CHECK_MENU_ITEM: u32 = 8;
    pub const COLOR_CHOOSER: u32 = 9;
    pub const COLUMN_HEADER: u32 = 10;
    pub const COMBO_BOX: u32 = 11;
    pub const DIAL: u32 = 15;
    pub const DIALOG: u32 = 16;
    pub const FILE_CHOOSER: u32 = 19;
    pub const FILLER: u32 = 20;
    pub const FRAME: u32 = 23;
    pub const ICON: u32 = 26;
    pub const IMAGE: u32 = 27;
    pub const LABEL: u32 = 29;
    pub const LIST: u32 = 31;
    pub const LIST_ITEM: u32 = 32;
    pub const MENU: u32 = 33;
    pub const MENU_BAR: u32 = 34;
    pub const MENU_ITEM: u32 = 35;
    pub const PAGE_TAB: u32 = 37;
    pub const PAGE_TAB_LIST: u32 = 38;
    pub const PANEL: u32 = 39;
    pub const PASSWORD_TEXT: u32 = 40;
    pub const POPUP_MENU: u32 = 41;
    pub const PUSH_BUTTON: u32 = 43;
    pub const RADIO_BUTTON: u32 = 44;
    pub const RADIO_MENU_ITEM: u32 = 45;
    pub const ROOT_PANE: u32 = 46;
    pub const ROW_HEADER: u32 = 47;
    pub const SCROLL_BAR: u32 = 48;
    pub const SCROLL_PANE: u32 = 49;
    pub const SEPARATOR: u32 = 50;
    pub const SLIDER: u32 = 51;
    pub const SPIN_BUTTON: u32 = 52;
    pub const STATUS_BAR: u32 = 54;
    pub const TABLE: u32 = 55;
    pub const TABLE_CELL: u32 = 56;
    pub const TABLE_COLUMN_HEADER: u32 = 57;
    pub const TERMINAL: u32 = 60;
    pub const TEXT: u32 = 61;
    pub const TOGGLE_BUTTON: u32 = 62;
    pub const TOOL_BAR: u32 = 63;
    pub const TOOL_TIP: u32 = 64;
    pub const TREE: u32 = 65;
    pub const TREE_TABLE: u32 = 66;
    pub const WINDOW: u32 = 69;
    pub const PARAGRAPH: u32 = 73;
    pub const ENTRY: u32 = 79;
    pub const CAPTION: u32 = 81;
    pub const DOCUMENT_FRAME: u32 = 82;
    pub const HEADING: u32 = 83;
    pub const SECTION: u32 = 85;
    pub const FORM: u32 = 87;
    pub const LINK: u32 = 88;
    pub const TABLE_ROW: u32 = 90;
    pub const TREE_ITEM: u32 = 91;
    pub const DOCUMENT_SPREADSHEET: u32 = 92;
    pub const DOCUMENT_WEB: u32 = 95;
    pub const DOCUMENT_EMAIL: u32 = 96;
    pub const LIST_BOX: u32 = 98;
    pub const GROUPING: u32 = 99;
    pub const BLOCK_QUOTE: u32 = 105;
    pub const LANDMARK: u32 = 110;
    pub const STATIC: u32 = 116;
    pub const PUSH_BUTTON_MENU: u32 = 129;
    pub const SWITCH: u32 = 130;
}

#[derive(Clone, Copy)]
pub enum AtspiState {
    Active = 1,
    Checked = 4,
    Defunct = 6,
    Editable = 7,
    Enabled = 8,
    Focusable = 11,
    Focused = 12,
    MultiLine = 17,
    Pressed = 20,
    Selectable = 22,
    Selected = 23,
    Sensitive = 24,
    Showing = 25,
    Visible = 30,
    ManagesDescendants = 31,
    IsDefault = 39,
    Checkable = 41,
    ReadOnly = 43,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct States(u64);

impl States {
    /// From the two words in which they travel, low first.
    pub fn from_words(words: &[u32]) -> Self {
        Self(
            words
                .iter()
                .take(2)
                .rev()
                .fold(0, |all, word| all << 32 | u64::from(*word)),
        )
    }

    pub fn has(self, state: AtspiState) -> bool {
        self.0 >> state as u8 & 1 == 1
    }
}

/// Toolkits disagree about what the protocol means. These are the readings that Sayso tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolkit {
    /// GTK 3, and whatever else keeps to the protocol.
    Plain,
    Gtk4,
    Qt,
    Chromium,
    Gecko,
}

impl Toolkit {
    pub fn named(name: &str, version: &str) -> Self {
        match name.to_lowercase().as_str() {
            "gtk" if !version.starts_with(['2', '3']) => Self::Gtk4,
            "qt" => Self::Qt,
            "chromium" => Self::Chromium,
            "gecko" => Self::Gecko,
            _ => Self::Plain,
        }
    }

    pub fn is_web(self) -> bool {
        matches!(self, Self::Chromium | Self::Gecko)
    }
}

pub fn meaning(native: u32, states: States) -> Role {
    use role::*;
    let can_be_chosen = states.has(AtspiState::Selectable) || states.has(AtspiState::Focusable);
    match native {
        PUSH_BUTTON | TOGGLE_BUTTON | PUSH_BUTTON_MENU | TABLE_COLUMN_HEADER => Role::Button,
        CHECK_BOX | SWITCH => Role::CheckBox,
        RADIO_BUTTON => Role::RadioButton,
        COMBO_BOX => Role::ComboBox,
        LINK => Role::Link,
        PAGE_TAB => Role::Tab,
        MENU_BAR => Role::MenuBar,
        MENU | POPUP_MENU => Role::Menu,
        MENU_ITEM | CHECK_MENU_ITEM | RADIO_MENU_ITEM => Role::MenuItem,
        SLIDER | SPIN_BUTTON | DIAL => Role::Slider,
        TERMINAL => Role::Terminal,
        TEXT | ENTRY | PASSWORD_TEXT => Role::TextField,
        TABLE_CELL | COLUMN_HEADER | ROW_HEADER => Role::Cell,
        TABLE_ROW | TREE_ITEM => Role::Row,
        LIST_ITEM | ICON | CANVAS if states.has(AtspiState::Selectable) => Role::Row,
        // The root of a rich-text editor, whatever it calls itself.
        _ if states.has(AtspiState::Editable) && states.has(AtspiState::Focusable) => Role::TextField,
        LIST_ITEM if can_be_chosen => Role::Row,
        FRAME | WINDOW => Role::Window,
        DIALOG | ALERT | FILE_CHOOSER | COLOR_CHOOSER => Role::Dialog,
        DOCUMENT_FRAME | DOCUMENT_SPREADSHEET..=DOCUMENT_EMAIL => Role::Document,
        FORM => Role::Form,
        TOOL_BAR => Role::Toolbar,
        LIST | LIST_BOX | TREE => Role::List,
        TABLE | TREE_TABLE => Role::Table,
        HEADING => Role::Heading,
        LABEL | STATIC | CAPTION => Role::Label,
        IMAGE | ICON | CANVAS => Role::Image,
        SCROLL_BAR => Role::ScrollBar,
        STATUS_BAR => Role::StatusBar,
        FILLER | PANEL | SCROLL_PANE | PAGE_TAB_LIST | SECTION | PARAGRAPH | LIST_ITEM | GROUPING | LANDMARK => {
            Role::Group
        }
        _ => Role::Other,
    }
}
