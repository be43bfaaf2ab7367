//! Pressing buttons, links, menu items and anything else with a name.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::Screen;
use sayso_tools::action::{Action, Planning, Primitive, Refusal};
use sayso_tools::actions::Press;
use sayso_tools::call::Detail;
use sayso_tools::resolve::{self, Want};
use sayso_tools::world::watch;
use schemars::JsonSchema;
use serde::Deserialize;

/// A dialog enables its button a moment after its field is filled in.
const ENABLED_WITHIN: Duration = Duration::from_secs(1);

pub struct PressControl;

#[derive(Deserialize, JsonSchema)]
pub struct PressArgs {
    control: String,
}

impl Primitive for PressControl {
    const NAME: &'static str = "press_control";
    type Args = PressArgs;

    fn plan(&self, args: PressArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let find = |screen: Arc<Screen>| Ok((resolve::control(&args.control, Want::Press, &screen, planning)?, screen));
        let (control, screen) = find(planning.world.screen()?).or_else(|refusal: Refusal| {
            if resolve::may_be_further(&refusal) {
                return find(planning.world.whole_screen()?);
            }
            let again = || find(planning.world.fresh_screen().ok()?).ok();
            (refusal.detail == Detail::Disabled)
                .then(|| watch(ENABLED_WITHIN, again))
                .flatten()
                .ok_or(refusal)
        })?;
        Ok(Box::new(Press::new(&screen, control, planning.world)))
    }
}
