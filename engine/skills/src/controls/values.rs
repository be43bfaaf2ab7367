//! Giving a control a value: a field's text, a slider's number, a check box's state or a list's choice.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{Control, Error, Role, Screen, ValueRange};
use sayso_language::{numbers, words};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, PrimitiveKind, Refusal};
use sayso_tools::actions::evidence::{still_there, takes_text};
use sayso_tools::actions::{Answer, Edit, Press, give_focus, in_figures};
use sayso_tools::resolve::{self, Want};
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

const SHOWS_WITHIN: Duration = Duration::from_secs(2);
const MOVES_WITHIN: Duration = Duration::from_millis(600);

pub struct SetValue;

#[derive(Deserialize, JsonSchema)]
pub struct ValueArgs {
    control: String,
    value: String,
}

impl Primitive for SetValue {
    const NAME: &'static str = "set_value";
    const KIND: PrimitiveKind = PrimitiveKind::ReplacesValue;
    type Args = ValueArgs;

    fn plan(&self, args: ValueArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (world, screen) = (planning.world, planning.world.screen()?);
        let control = resolve::control(&args.control, Want::Field, &screen, planning)?;
        let refuse = |prompt, range: Option<ValueRange>| {
            Refusal::new(prompt, json!({ "control": control.name, "range": range }))
        };
        if let Some(range) = control.range {
            let value = number_in(&args.value, range).ok_or_else(|| refuse("actions.out_of_range", Some(range)))?;
            Ok(Box::new(Slide { screen, control, value }))
        } else if takes_text(&control) {
            if args
                .value
                .contains(|it: char| it.is_control() && !(control.multiline && it == '\n'))
            {
                return Err(refuse("actions.one_line", None));
            }
            if control.role == Role::Terminal {
                return Ok(Box::new(Edit::at_caret(screen, control, args.value, world)));
            } else if control.secure {
                return Ok(Box::new(Edit::wiping(screen, control, args.value)));
            }
            let text = in_figures(args.value, &control).map_err(|_| refuse("actions.not_a_number", None))?;
            let before = world.sight().text(control.id)?;
            let all = 0..before.content.chars().count();
            Ok(Box::new(Edit::replacing(screen, control, before, all, text)))
        } else if let Some(checked) = control.checked {
            let wanted = match args.value.trim().trim_end_matches('.').to_lowercase().as_str() {
                "true" | "on" | "yes" | "checked" => true,
                "false" | "off" | "no" | "unchecked" if control.role != Role::RadioButton => false,
                _ => return Err(refuse("actions.on_or_off", None)),
            };
            if wanted == checked {
                return Ok(Box::new(Answer(
                    json!({ "app": screen.window.app.name, "control": control.name, "checked": wanted }),
                )));
            }
            Ok(Box::new(Press::new(&screen, control, world)))
        } else if matches!(control.role, Role::ComboBox | Role::List) {
            let is_option =
                |it: &&Control| screen.ancestors(it).any(|parent| parent.id == control.id) && !it.name.is_empty();
            let options = screen.controls.iter().filter(is_option).map(|it| Control {
                pressable: true,
                ..it.clone()
            });
            let options = Screen {
                controls: options.collect(),
                window: screen.window.clone(),
                ..Screen::default()
            };
            let choice = match options.controls.is_empty() {
                true => args.value,
                false => resolve::control(&args.value, Want::Press, &options, planning)?.name,
            };
            Ok(Box::new(Choose {
                screen,
                list: control,
                choice,
            }))
        } else {
            Err(refuse("actions.not_a_field", None))
        }
    }
}

/// A figure, or a percentage of the range.
fn number_in(value: &str, range: ValueRange) -> Option<f64> {
    let value = value.trim().trim_end_matches('.').to_lowercase();
    let share = ["%", "percent", "per cent"]
        .iter()
        .find_map(|unit| value.strip_suffix(unit));
    let figure = share.unwrap_or(&value).trim();
    let figure: f64 = figure.parse().ok().or_else(|| numbers::parse(&words::plain(figure)))?;
    let number = share.map_or(figure, |_| range.min + (range.max - range.min) * figure / 100.0);
    (range.min..=range.max).contains(&number).then_some(number)
}

struct Slide {
    screen: Arc<Screen>,
    control: Control,
    value: f64,
}

impl Slide {
    /// A slider lands on its nearest step. One that has not moved is there only if it was there already.
    fn has_arrived(&self, now: &Control) -> bool {
        let step = self.control.range.map_or(0.0, |was| (was.max - was.min) / 200.0);
        let leeway = if now.range == self.control.range {
            step.min(0.5)
        } else {
            step
        };
        now.range.is_some_and(|it| (it.current - self.value).abs() <= leeway)
    }
}

impl Action for Slide {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::SetValue {
            screen: Arc::clone(&self.screen),
            control: self.control.clone(),
        }]
    }

    fn facts(&self) -> Value {
        json!({ "app": self.screen.window.app.name, "control": self.control.name })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        let now = still_there(&self.control, &self.screen, world)?;
        if now.range == self.control.range {
            Ok(())
        } else {
            Err(Error::Changed.into())
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let (desktop, control) = (hands.desktop, &self.control);
        desktop.set_number(control, self.value, hands)?;
        let reacts = || {
            desktop
                .control(control.id)
                .ok()
                .filter(|it| it.range != control.range || self.has_arrived(it))
        };
        if takes_text(control) || self.value.fract() != 0.0 || watch(MOVES_WITHIN, reacts).is_some() {
            return Ok(());
        }
        // The parts of a date or a time on a page take only keys.
        give_focus(control, hands)?;
        Ok(desktop.type_text(&self.screen.window, &format!("{:02}", self.value), hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let (was, read) = (self.control.range.unwrap_or_default(), || {
            world.sight().control(self.control.id).ok()
        });
        let arrived = watch(SHOWS_WITHIN, || read().filter(|now| self.has_arrived(now)));
        let moved = read().filter(|now| now.range != self.control.range);
        let verdict = if arrived.is_some() {
            Verdict::Done
        } else {
            Verdict::Failed
        };
        let undo = moved.map(|control| {
            Box::new(Self {
                screen: Arc::clone(&self.screen),
                control,
                value: was.current,
            }) as _
        });
        Finding {
            undo,
            ..Finding::new(verdict, json!({}))
        }
    }
}

struct Choose {
    screen: Arc<Screen>,
    list: Control,
    choice: String,
}

impl Choose {
    fn is_choice(&self, label: &str) -> bool {
        label.trim().to_lowercase() == self.choice.trim().trim_end_matches('.').to_lowercase()
    }

    /// Only a list's own entries, so that no button of the same name is pressed without the gate's knowledge.
    fn option<'a>(&self, screen: &'a Screen) -> Option<&'a Control> {
        let is_listed = |it: &Control| screen.ancestors(it).any(|parent| parent.id == self.list.id);
        let has_appeared =
            |it: &Control| self.screen.get(it.id).is_none() && matches!(it.role, Role::MenuItem | Role::Row);
        let mut named = screen.controls.iter().filter(|it| self.is_choice(&it.name));
        named.rfind(|it| is_listed(it) || has_appeared(it))
    }
}

impl Action for Choose {
    fn effects(&self) -> Vec<Effect> {
        let screen = || Arc::clone(&self.screen);
        let option = Control {
            role: Role::MenuItem,
            name: self.choice.clone(),
            parent: Some(self.list.id),
            ..Control::default()
        };
        vec![
            Effect::SetValue {
                screen: screen(),
                control: self.list.clone(),
            },
            Effect::Press {
                screen: screen(),
                control: Some(option),
            },
        ]
    }

    fn facts(&self) -> Value {
        json!({ "app": self.screen.window.app.name, "control": self.list.name, "value": self.choice })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        let now = world.sight().control(self.list.id)?;
        sayso_tools::actions::evidence::still_in_front(&self.screen.window, world)?;
        if now.value == self.list.value {
            Ok(())
        } else {
            Err(Error::Changed.into())
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        if self.list.role == Role::ComboBox {
            hands.desktop.press(&self.list, hands)?;
        }
        let find = || self.option(hands.world.fresh_screen().ok()?.as_ref()).cloned();
        match watch(SHOWS_WITHIN, || find().filter(|option| option.showing)).or_else(find) {
            Some(option) => Ok(hands.desktop.press(&option, hands)?),
            None => Err(Refusal::new(
                "actions.no_such_choice",
                json!({ "control": self.list.name, "value": self.choice }),
            )),
        }
    }

    fn verify(&self, world: &World) -> Finding {
        let chosen = watch(SHOWS_WITHIN, || {
            let now = world.sight().control(self.list.id).ok()?;
            let is_selected = || {
                world
                    .fresh_screen()
                    .is_ok_and(|screen| self.option(&screen).is_some_and(|it| it.selected))
            };
            let shown = now.value.as_deref().unwrap_or(&now.name);
            (self.is_choice(shown) || (now.role == Role::List && is_selected())).then_some(now)
        });
        let Some(list) = chosen else {
            return Finding::new(Verdict::Failed, json!({}));
        };
        let undo = self.list.value.clone().map(|choice| {
            Box::new(Self {
                screen: Arc::clone(&self.screen),
                list,
                choice,
            }) as _
        });
        Finding {
            undo,
            ..Finding::new(Verdict::Done, json!({}))
        }
    }
}
