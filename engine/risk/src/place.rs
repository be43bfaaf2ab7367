//! What kind of place a window is: a terminal, a composer, a dialog and what it says.

use sayso_desktop::{Control, Role, Screen};

use crate::rules::{Environment, LabelPatterns};
use crate::{Harm, Risks};

/// A window, with the control that keys would go to.
#[derive(Clone, Copy)]
pub(super) struct InputContext<'a> {
    pub risks: &'a Risks,
    pub screen: &'a Screen,
    pub focus: Option<&'a Control>,
}

pub(super) fn is_button(control: &Control) -> bool {
    control.role == Role::Button && control.showing
}

fn is_called(control: &Control, wording: &LabelPatterns) -> bool {
    wording.is_in(&control.name) || wording.is_in(&control.description)
}

/// What a label shows.
fn wording_of(label: &Control) -> &str {
    if label.name.is_empty() {
        label.value.as_deref().unwrap_or_default()
    } else {
        &label.name
    }
}

impl<'a> InputContext<'a> {
    pub fn is(self, setting: Environment) -> bool {
        let (apps, app) = (&self.risks.apps, &self.screen.window.app);
        match setting {
            Environment::Anywhere => true,
            Environment::Calculator => apps.calculator.names(app) && !self.screen.window.is_dialog,
            Environment::Terminal => self.is_terminal(),
            Environment::Chat => self.field().is_some_and(|field| self.is_chat_box(field)),
            Environment::Composer => self
                .fields()
                .any(|field| self.is_mail_body(field) || self.is_chat_box(field)),
            Environment::Mailbox => apps.messaging.names(app) && self.field().is_none(),
            Environment::Text => self.field().is_some(),
            Environment::OutsideText => {
                self.field().is_none() && !self.is_terminal() && !self.is(Environment::Calculator)
            }
        }
    }

    pub fn field(self) -> Option<&'a Control> {
        self.focus.filter(|control| control.editable)
    }

    fn fields(self) -> impl Iterator<Item = &'a Control> {
        self.screen
            .controls
            .iter()
            .filter(|control| control.editable && control.showing)
    }

    fn is_terminal(self) -> bool {
        let is_search = self.field().is_some_and(|field| self.is_search(field));
        self.focus.is_some_and(|control| control.role == Role::Terminal)
            || self
                .field()
                .is_some_and(|field| is_called(field, &self.risks.fields.terminal))
            || (self.risks.apps.terminal.names(&self.screen.window.app) && !self.screen.window.is_dialog && !is_search)
    }

    pub fn is_search(self, field: &Control) -> bool {
        !field.multiline && is_called(field, &self.risks.fields.search)
    }

    /// In a mail, Return starts a new line.
    fn is_mail_body(self, field: &Control) -> bool {
        let earlier = self.fields().take_while(|other| other.id != field.id);
        field.multiline
            && !is_called(field, &self.risks.fields.chat)
            && earlier
                .last()
                .is_some_and(|other| is_called(other, &self.risks.fields.subject))
    }

    fn is_chat_box(self, field: &Control) -> bool {
        let fields = &self.risks.fields;
        let sends = |button: &Control| self.labelled(button) == Some(Harm::Send);
        !self.is_search(field)
            && !self.is_mail_body(field)
            && !is_called(field, &fields.subject)
            && (is_called(field, &fields.message)
                || is_called(field, &fields.chat)
                || (field.multiline && self.risks.apps.messaging.names(&self.screen.window.app))
                || (field.multiline && self.buttons_beside(field).into_iter().any(sends)))
    }

    pub fn is_beside_a_composer(self, control: &Control) -> bool {
        let is_composer = |field: &&Control| self.is_mail_body(field) || self.is_chat_box(field);
        let is_beside = |field: &Control| {
            self.surroundings(field)
                .is_none_or(|area| self.is_within(control, area))
        };
        self.fields().filter(is_composer).any(is_beside)
    }

    /// A form with one field is mostly a search.
    pub fn submits_a_form(self, button: &Control) -> bool {
        let has_fields = |form| self.inside(Some(form)).filter(|it| it.editable).nth(1).is_some();
        button.is_default && self.form_of(button).is_some_and(has_fields)
    }

    pub fn form_of(self, control: &Control) -> Option<&'a Control> {
        self.screen
            .ancestors(self.screen.get(control.id)?)
            .find(|it| it.role == Role::Form)
    }

    pub fn is_within(self, control: &Control, area: &Control) -> bool {
        self.screen.ancestors(control).any(|ancestor| ancestor.id == area.id)
    }

    /// Each control comes after its parent, so one pass finds all those of an area.
    pub fn inside(self, area: Option<&'a Control>) -> impl Iterator<Item = &'a Control> {
        let mut members: std::collections::HashSet<_> = area.iter().map(|area| area.id).collect();
        self.screen.controls.iter().filter(move |control| {
            area.is_none() || (control.parent.is_some_and(|it| members.contains(&it)) && members.insert(control.id))
        })
    }

    /// The field's form, or else the nearest part of the window around it that has a button. `None` is all of it.
    fn surroundings(self, field: &Control) -> Option<&'a Control> {
        let is_other = |button: &&Control| is_button(button) && !self.has_ancestor(button, &[Role::ScrollBar]);
        let has_button = |area: &&'a Control| {
            self.inside(Some(area))
                .any(|it| is_other(&it) && !self.is_within(it, field))
        };
        let around = || {
            self.screen
                .get(field.id)
                .into_iter()
                .flat_map(|field| self.screen.ancestors(field))
        };
        self.form_of(field).or_else(|| around().find(has_button))
    }

    /// A toolbar's buttons are left out: an editor may have "Send" there, and Return does not press it.
    pub fn buttons_beside(self, field: &Control) -> Vec<&'a Control> {
        let area = self.surroundings(field);
        // A long form's button is often scrolled out of sight.
        let is_form = area.is_some_and(|area| area.role == Role::Form);
        let buttons = self
            .inside(area)
            .filter(|it| it.role == Role::Button && (it.showing || is_form));
        buttons
            .filter(|button| !self.has_ancestor(button, &[Role::Toolbar]))
            .collect()
    }

    pub fn has_ancestor(self, control: &Control, roles: &[Role]) -> bool {
        self.screen
            .ancestors(control)
            .any(|ancestor| roles.contains(&ancestor.role))
    }

    /// The dialog that holds the control, or that would take a key when nothing has the focus.
    pub fn dialog(self, control: Option<&'a Control>) -> Option<Dialog<'a>> {
        let is_dialog = |it: &&Control| it.role == Role::Dialog && it.showing;
        let area = match control {
            Some(control) => std::iter::once(control)
                .chain(self.screen.ancestors(control))
                .find(is_dialog),
            None => self.screen.controls.iter().rfind(is_dialog),
        };
        (area.is_some() || self.screen.window.is_dialog).then_some(Dialog { place: self, area })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dialog<'a> {
    place: InputContext<'a>,
    area: Option<&'a Control>,
}

impl<'a> Dialog<'a> {
    pub fn buttons(self) -> impl Iterator<Item = &'a Control> {
        self.place.inside(self.area).filter(|control| is_button(control))
    }

    /// What it says, with its title last. The names in a list of files are not its own words.
    pub fn sentences(self) -> Vec<&'a str> {
        let is_prose = |it: &&Control| {
            matches!(it.role, Role::Label | Role::Heading)
                && it.showing
                && !self
                    .place
                    .has_ancestor(it, &[Role::List, Role::Table, Role::Button, Role::CheckBox])
        };
        let title = self.area.map_or(&self.place.screen.window.title, |area| &area.name);
        let labels = self.place.inside(self.area).filter(is_prose).map(wording_of);
        labels.chain([title.as_str()]).filter(|text| !text.is_empty()).collect()
    }

    pub fn says(self, wording: &LabelPatterns) -> bool {
        self.sentences().into_iter().any(|text| wording.is_in(text))
    }
}
