//! Typing: into a field, or into a window that shows none.

use std::sync::Arc;

use sayso_desktop::{Control, Error, Role, Screen};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, PrimitiveKind, Refusal};
use sayso_tools::actions::evidence::{Before, still_focused, takes_text};
use sayso_tools::actions::{Edit, QUIET_FOR, check_typable, field_for_typing, fields, in_figures, is_on_number};
use sayso_tools::resolve::{self, Want};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub struct TypeText;

#[derive(Deserialize, JsonSchema)]
pub struct TypeArgs {
    text: String,
    field: Option<String>,
}

impl Primitive for TypeText {
    const NAME: &'static str = "type_text";
    const KIND: PrimitiveKind = PrimitiveKind::AddsText;
    type Args = TypeArgs;

    fn plan(&self, args: TypeArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (world, text) = (planning.world, args.text.replace("\r\n", "\n").replace('\r', "\n"));
        if text.is_empty() {
            return Err(Refusal::new("actions.not_text", json!({})));
        }
        let screen = match world.screen() {
            Err(Error::Opaque { .. }) if args.field.is_none() => {
                check_typable(&text, &Control::default())?;
                let before = Before::note(&world.screen_or_bare_window()?, world);
                return Ok(Box::new(LooseTyping {
                    before,
                    keys: text,
                    is_blind: true,
                }));
            }
            screen => screen?,
        };
        let field = match &args.field {
            // A terminal's password prompt is no control that could be named.
            Some(name) if !screen.at_password_prompt => Ok(resolve::control(name, Want::Caret, &screen, planning)?),
            _ => field_for_typing(&screen),
        };
        match field {
            Ok(field) if !takes_text(&field) => {
                Err(Refusal::new("actions.not_a_field", json!({ "control": field.name })))
            }
            Ok(field) => {
                let is_prose = !field.secure && field.role != Role::Terminal;
                let text = if is_prose {
                    planning.orthography()?.in_own_words(
                        text,
                        field.value.as_deref().unwrap_or_default(),
                        planning.turn,
                    )
                } else {
                    text
                };
                let text = in_figures(text, &field).unwrap_or_else(|text| text);
                check_typable(&text, &field)?;
                Ok(Box::new(Edit::at_caret(screen, field, text, world)))
            }
            // Outside a field, letters are shortcuts in many apps. Figures are safe, and a calculator takes them so.
            Err(_) if !text.contains(|it: char| it.is_alphabetic() || it.is_control()) && takes_figures(&screen) => {
                // Each space would press the focused button.
                let keys = text.replace(char::is_whitespace, "");
                Ok(Box::new(LooseTyping {
                    before: Before::note(&screen, world),
                    keys,
                    is_blind: false,
                }))
            }
            Err(refusal) => Err(refusal),
        }
    }
}

fn takes_figures(screen: &Screen) -> bool {
    fields(screen).next().is_none() || is_on_number(screen)
}

/// Keys for a window that shows no text field.
struct LooseTyping {
    before: Before,
    keys: String,
    /// The window shows no controls at all.
    is_blind: bool,
}

impl Action for LooseTyping {
    fn effects(&self) -> Vec<Effect> {
        let screen = || Arc::clone(&self.before.screen);
        // Where nothing can be seen, a letter or a space may press a button.
        let press = self.is_blind.then(|| Effect::Press {
            screen: screen(),
            control: None,
        });
        [Effect::Type {
            screen: screen(),
            field: None,
            text: self.keys.clone(),
        }]
        .into_iter()
        .chain(press)
        .collect()
    }

    fn facts(&self) -> Value {
        json!({ "app": self.before.screen.window.app.name, "control": "", "secret": false, "blind": self.is_blind })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        still_focused(&self.before.screen, world)
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        Ok(hands.desktop.type_text(&self.before.screen.window, &self.keys, hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let verdict = if self.is_blind {
            Verdict::Unknown
        } else {
            self.before.await_change(QUIET_FOR, false, world)
        };
        Finding::new(verdict, json!({}))
    }
}
