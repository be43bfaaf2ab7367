//! Hotkeys.

mod menu_keys;

use menu_keys::{hotkey_for, is_control_code};
use sayso_desktop::Key;
use sayso_tools::action::{Action, Planning, Primitive, PrimitiveKind, Refusal};
use sayso_tools::actions::KeyPress;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

const MOST_TIMES: usize = 100;

pub struct PressKeys;

#[derive(Deserialize, JsonSchema)]
pub struct KeysArgs {
    keys: String,
    times: Option<usize>,
    /// What menus call the command, best first. With these, the app's own hotkey for it is pressed.
    #[serde(default)]
    named: Vec<String>,
    /// With `named`: the keys for a terminal, where Control and a letter goes to the running program.
    in_terminal: Option<String>,
}

impl Primitive for PressKeys {
    const NAME: &'static str = "press_keys";
    const KIND: PrimitiveKind = PrimitiveKind::PressesKeys;
    type Args = KeysArgs;

    fn plan(&self, args: KeysArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let read = |keys: &str| {
            keys.parse()
                .map_err(|cause| Refusal::new("actions.bad_keys", json!({ "cause": cause })))
        };
        let (usual, screen) = (read(&args.keys)?, planning.world.screen_or_bare_window()?);
        let mut chord = hotkey_for(&args.named, usual, &screen)?;
        if !args.named.is_empty() && is_control_code(chord, &screen) && planning.world.is_at_terminal(&screen) {
            // A plain terminal, which shows nothing but itself, takes no notice of Shift.
            let keys = args.in_terminal.filter(|_| screen.controls.len() > 1);
            chord = read(&keys.ok_or_else(|| Refusal::new("actions.keys_go_to_program", json!({})))?)?;
        }
        // Each Return after the first would land on a screen that the gate has not seen.
        let in_document = screen
            .focused()
            .is_some_and(|control| control.editable && control.multiline);
        let most = if matches!(chord.key, Key::Return | Key::Space) && !in_document {
            1
        } else {
            MOST_TIMES
        };
        match args.times.unwrap_or(1) {
            times if (1..=most).contains(&times) => Ok(Box::new(KeyPress::new(&screen, chord, times, planning.world))),
            _ => Err(Refusal::new("actions.too_many_times", json!({ "limit": most }))),
        }
    }
}
