//! What an effect would do where it lands, whatever tool asked for it. The words are in `tools/rules/risks.yaml`.

mod english;
mod harmless;
mod keys;
mod place;
mod rules;
mod unread;
pub mod words;

use std::path::Path;

use sayso_desktop::{Chord, Control, DesktopReader, Key, Modifiers, Role, Screen};
use sayso_tools::action::{Effect, FileChange};
use sayso_tools::world::Terminals;

use place::InputContext;
use rules::Environment;
use words::words;

pub use harmless::Harmless;
pub use rules::{Harm, Risks};

/// Clicking these chooses or shows something, whatever they are called.
const INERT: &[Role] = &[
    Role::Window,
    Role::Dialog,
    Role::Document,
    Role::Form,
    Role::Toolbar,
    Role::MenuBar,
    Role::Menu,
    Role::RadioButton,
    Role::ComboBox,
    Role::Tab,
    Role::TextField,
    Role::Slider,
    Role::List,
    Role::Table,
    Role::ScrollBar,
    Role::StatusBar,
];
/// These hold content, such as a mail's subject, as often as a command.
const CONTENT: &[Role] = &[Role::Row, Role::Cell, Role::Label, Role::Heading, Role::CheckBox];
/// The most words of such a control that are still taken for a command.
const COMMAND_WORDS: usize = 2;

/// Why an effect needs a yes.
#[derive(Clone, Debug, PartialEq)]
pub struct Hazard {
    pub harm: Harm,
    /// The control that would be pressed, if one is known.
    pub label: Option<String>,
    /// What the dialog around it says.
    pub warning: Option<String>,
}

impl From<Harm> for Hazard {
    fn from(harm: Harm) -> Self {
        Self {
            harm,
            label: None,
            warning: None,
        }
    }
}

/// The hazard of an effect that closes a window or a tab, for when that is not plainly what the person wants.
pub fn closing(effect: &Effect) -> Option<Hazard> {
    let closes = |text: &String| {
        matches!(text.as_str(), "×" | "✕" | "✖" | "X" | "x")
            || words(text)
                .first()
                .is_some_and(|word| matches!(word.as_str(), "close" | "quit" | "exit"))
    };
    match effect {
        Effect::CloseWindow { .. } => Some(Harm::Close.into()),
        Effect::Press {
            screen,
            control: Some(control),
        } => {
            let holders = screen.ancestors(control).filter(|it| it.role == Role::Button);
            let mut texts = holders
                .chain([control])
                .flat_map(|it| [&it.name, &it.caption, &it.description]);
            texts.find(|text| closes(text)).map(|label| Hazard {
                label: Some(label.clone()),
                ..Harm::Close.into()
            })
        }
        _ => None,
    }
}

impl Risks {
    /// `None` for what can be taken back. Shell commands are the shell policy's to judge.
    pub fn hazard(&self, effect: &Effect) -> Option<Hazard> {
        let place = |screen| InputContext {
            risks: self,
            screen,
            focus: Screen::focused(screen),
        };
        match effect {
            Effect::Press { screen, control } => place(screen).press(control.as_ref()),
            Effect::Keys { screen, chord } => place(screen).keys(*chord),
            Effect::Type { screen, field, text } => InputContext {
                focus: field.as_ref().or(screen.focused()),
                ..place(screen)
            }
            .typing(text),
            Effect::Discard { .. } => Some(Harm::Overwrite.into()),
            Effect::File { change, .. } => (*change == FileChange::Replace).then(|| Harm::Replace.into()),
            Effect::OpenUrl { url } => (!self.harmless_addresses.is_match(url)).then(|| Harm::Link.into()),
            Effect::Setting { name } => (!self.harmless_settings.is_in(name)).then(|| Harm::Settings.into()),
            // Some desktops list "Log Out" among the apps.
            Effect::Launch { app } => {
                let is_power = self
                    .labels
                    .iter()
                    .any(|it| it.harm == Harm::Power && it.words.is_in(&app.name));
                is_power.then(|| Hazard {
                    label: Some(app.name.clone()),
                    ..Harm::Power.into()
                })
            }
            Effect::Read => None,
            // An app with unsaved work asks before it closes, and that dialog is judged in its turn.
            Effect::CloseWindow { .. } | Effect::Navigate { .. } | Effect::SetValue { .. } | Effect::Shell { .. } => {
                None
            }
        }
    }

    /// Whether the effect could change one of Sayso's own files in an editor, which may save by itself.
    pub fn touches_settings(&self, effect: &Effect, config_folder: &Path) -> bool {
        let only_moves = matches!(
            effect,
            Effect::Keys { chord: Chord { key, modifiers: Modifiers { alt: false, .. } }, .. }
                if matches!(key, Key::Up | Key::Down | Key::Left | Key::Right | Key::Home | Key::End | Key::PageUp | Key::PageDown | Key::Escape)
        );
        let from_home =
            std::env::home_dir().and_then(|home| Some(Path::new("~").join(config_folder.strip_prefix(home).ok()?)));
        let shows_them = |text: &String| {
            let text = text
                .replace("%20", " ")
                .replace(&*config_folder.to_string_lossy(), "CONFIG");
            self.settings_files.is_match(
                &from_home
                    .iter()
                    .fold(text, |text, it| text.replace(&*it.to_string_lossy(), "CONFIG")),
            )
        };
        !only_moves
            && effect
                .screen()
                .is_some_and(|it| shows_them(&it.window.title) || it.address.iter().any(shows_them))
    }

    pub fn pastes(&self, chord: Chord) -> bool {
        self.paste_keys.iter().any(|keys| keys.0 == chord)
    }

    pub fn leaves_tab(&self, chord: Chord) -> bool {
        self.tab_keys.iter().any(|keys| keys.0 == chord)
    }

    /// The last line that the focused terminal shows.
    pub fn terminal_line(&self, screen: &Screen, focus: Option<&Control>, sight: &dyn DesktopReader) -> Option<String> {
        let focus = focus.filter(|_| self.is_terminal(screen, focus))?;
        let shown = sight.text(focus.id).unwrap_or_default().content;
        Some(
            shown
                .lines()
                .rfind(|line| !line.trim().is_empty())
                .unwrap_or_default()
                .to_owned(),
        )
    }

    /// Whether keys sent to this control go to a shell.
    pub fn is_terminal(&self, screen: &Screen, focus: Option<&Control>) -> bool {
        InputContext {
            risks: self,
            screen,
            focus,
        }
        .is(Environment::Terminal)
    }
}

impl Terminals for Risks {
    fn has_focus(&self, screen: &Screen) -> bool {
        self.is_terminal(screen, screen.focused())
    }

    fn asks_for_password(&self, screen: &Screen, sight: &dyn DesktopReader) -> bool {
        self.terminal_line(screen, screen.focused(), sight)
            .is_some_and(|line| self.password_prompt.is_match(&line))
    }
}

impl<'a> InputContext<'a> {
    fn press(self, control: Option<&'a Control>) -> Option<Hazard> {
        let Some(control) = control else {
            let is_delicate =
                self.dialog(None).is_some() || self.is(Environment::Composer) || self.is(Environment::Terminal);
            return is_delicate.then(|| Harm::Unknown.into());
        };
        // A click on a button's icon or caption presses the button.
        let holder = self
            .screen
            .ancestors(control)
            .find(|it| matches!(it.role, Role::Button | Role::Link | Role::MenuItem));
        let is_part = matches!(control.role, Role::Image | Role::Label | Role::Group | Role::Other);
        let control = holder.filter(|_| is_part).unwrap_or(control);
        let dialog = self.dialog(Some(control));
        let warning = dialog.and_then(|dialog| {
            let sentences = dialog.sentences();
            sentences
                .iter()
                .find(|text| text.contains('?'))
                .or(sentences.first())
                .map(|text| (*text).to_owned())
        });
        let caption = Some(control.caption.as_str()).filter(|it| it.contains(char::is_alphabetic));
        let label = caption.or(self.names(control).first().copied()).map(str::to_owned);
        Some(Hazard {
            harm: self.harm_of(control)?,
            label,
            warning,
        })
    }

    fn harm_of(self, control: &'a Control) -> Option<Harm> {
        self.known_harm(control)
            .or_else(|| self.is_unread(control).then_some(Harm::Unknown))
    }

    /// By the control's words and the place that it is in.
    fn known_harm(self, control: &'a Control) -> Option<Harm> {
        let (dialogs, names) = (&self.risks.dialogs, self.names(control));
        let is = |wording: &rules::LabelPatterns| names.first().is_some_and(|name| wording.is_in(name));
        // The middle button pastes.
        if control.role == Role::Terminal {
            return Some(Harm::Run);
        } else if let harm @ Some(_) = self.labelled(control) {
            return harm;
        } else if INERT.contains(&control.role) || CONTENT.contains(&control.role) {
            return None;
        }
        let dialog = self.dialog(Some(control));
        match dialog {
            Some(dialog) if is(&dialogs.declining) && dialog.says(&dialogs.offers_to_save) => Some(Harm::Discard),
            Some(_) if is(&dialogs.back_out) => None,
            Some(dialog) if dialog.says(&dialogs.warnings) => Some(Harm::Agree),
            Some(_) if self.answers_unread_question(control) => Some(Harm::Agree),
            _ if is(&self.risks.familiar) || is(&dialogs.back_out) || self.is_excepted(control) => None,
            // A link or menu item with a name says where it leads.
            _ if matches!(control.role, Role::Link | Role::MenuItem) && !names.is_empty() => None,
            _ => (dialog.is_some() || self.is_beside_a_composer(control) || self.submits_a_form(control))
                .then_some(Harm::Unknown),
        }
    }

    /// The harm that the control's own words announce.
    fn labelled(self, control: &Control) -> Option<Harm> {
        let mut names = self.names(control);
        names.retain(|name| !CONTENT.contains(&control.role) || name.split_whitespace().count() <= COMMAND_WORDS);
        if self.is_excepted(control) {
            names.retain(|name| *name == control.caption && !self.excepts(control, name));
        }
        if INERT.contains(&control.role) {
            return None;
        } else if control.role == Role::MenuItem && names.iter().any(|name| self.risks.pasting.is_in(name)) {
            return self.pasting();
        }
        let mut labels = self
            .risks
            .labels
            .iter()
            .filter(|it| it.roles.iter().all(|it| it.contains(&control.role)));
        labels
            .find(|label| names.iter().any(|name| label.is_in(name)))
            .map(|label| label.harm)
    }

    fn is_excepted(self, control: &Control) -> bool {
        self.excepts(control, &control.name)
    }

    fn excepts(self, control: &Control, text: &str) -> bool {
        self.risks.exceptions.iter().any(|exception| {
            exception.roles.iter().all(|roles| roles.contains(&control.role))
                && exception.words.is_in(text)
                && self.is(exception.setting)
        })
    }

    /// Its name, visible words and description; and, where it has no name, the names of its parts.
    fn names<'b>(self, control: &'b Control) -> Vec<&'b str>
    where
        'a: 'b,
    {
        let area = self
            .screen
            .get(control.id)
            .filter(|_| control.name.is_empty() && control.role != Role::Group);
        let parts = area
            .into_iter()
            .flat_map(|area| self.inside(Some(area)))
            .map(|part| part.name.as_str());
        [control.name.as_str(), &control.caption, &control.description]
            .into_iter()
            .chain(parts)
            .filter(|it| !it.is_empty())
            .collect()
    }
}

#[cfg(test)]
mod tests;
