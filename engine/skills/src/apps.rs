//! Opening apps and addresses.

use std::time::Duration;

use sayso_desktop::{App, Arrangement, Window};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, PrimitiveKind, Refusal};
use sayso_tools::actions::evidence::settle;
use sayso_tools::actions::{Arrange, MOVES_WITHIN};
use sayso_tools::resolve;
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

const STARTS_WITHIN: Duration = Duration::from_secs(20);
const SHOWS_CONTROLS_WITHIN: Duration = Duration::from_secs(5);

pub struct OpenApp;

#[derive(Deserialize, JsonSchema)]
pub struct AppArgs {
    app: String,
}

impl Primitive for OpenApp {
    const NAME: &'static str = "open_app";
    type Args = AppArgs;

    fn plan(&self, args: AppArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (app, sight) = (resolve::app(&args.app, planning)?, planning.world.sight());
        Ok(
            match sight.windows()?.into_iter().find(|window| window.app.id == app.id) {
                Some(window) => Box::new(Arrange::new(window, Arrangement::Activate, planning.world)),
                None => Box::new(Launch { app }),
            },
        )
    }
}

struct Launch {
    app: App,
}

impl Action for Launch {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Launch { app: self.app.clone() }]
    }

    fn facts(&self) -> Value {
        json!({ "app": self.app.name })
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        Ok(hands.desktop.launch(&self.app, hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let is_ours = |window: &Window| window.app.id == self.app.id;
        let Some(window) = watch(STARTS_WITHIN, || {
            world.sight().windows().ok()?.into_iter().find(is_ours)
        }) else {
            return Finding::new(Verdict::Failed, json!({}));
        };
        let in_front = watch(MOVES_WITHIN, || world.sight().front_window().ok()?.filter(is_ours));
        // A window appears before its controls do, and the next step will need them.
        watch(SHOWS_CONTROLS_WITHIN, || {
            world
                .fresh_screen()
                .ok()
                .filter(|it| it.controls.iter().any(|it| it.pressable))
        });
        settle(world);
        let undo = Box::new(Arrange::new(window, Arrangement::Close, world));
        Finding {
            undo: Some(undo),
            ..Finding::new(in_front.map_or(Verdict::Unknown, |_| Verdict::Done), json!({}))
        }
    }
}

pub struct OpenUrl;

#[derive(Deserialize, JsonSchema)]
pub struct UrlArgs {
    url: String,
}

impl Primitive for OpenUrl {
    const NAME: &'static str = "open_url";
    const KIND: PrimitiveKind = PrimitiveKind::OpensAddress;
    type Args = UrlArgs;

    fn plan(&self, args: UrlArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let url = address(&args.url).ok_or_else(|| Refusal::new("actions.bad_address", json!({ "url": args.url })))?;
        Ok(Box::new(VisitAddress {
            url,
            was_in_front: planning.world.sight().front_window()?,
        }))
    }
}

/// Completes an address as people give it: without a scheme, it is https, or http on this machine.
fn address(given: &str) -> Option<Url> {
    let given = given.trim();
    let has_port = |url: &Url| url.cannot_be_a_base() && url.path().starts_with(|it: char| it.is_ascii_digit());
    if let Some(url) = Url::parse(given)
        .ok()
        .filter(|url| !has_port(url) || url.scheme() == "tel")
    {
        return Some(url).filter(|url| url.password().is_none());
    }
    let mut url = Url::parse(&format!("https://{given}"))
        .ok()
        .filter(|url| url.username().is_empty())?;
    match url.host()? {
        url::Host::Domain(name) if name.contains('.') => {}
        url::Host::Domain(name) if name != "localhost" => return None,
        _ => url.set_scheme("http").ok()?,
    }
    Some(url)
}

struct VisitAddress {
    url: Url,
    was_in_front: Option<Window>,
}

fn site(url: &Url) -> &str {
    url.host_str()
        .map_or(url.path(), |host| host.trim_start_matches("www."))
}

impl Action for VisitAddress {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::OpenUrl {
            url: self.url.to_string(),
        }]
    }

    fn facts(&self) -> Value {
        json!({ "url": self.url.as_str(), "site": site(&self.url) })
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        Ok(hands.desktop.open_url(self.url.as_str(), hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let Some(_) = watch(STARTS_WITHIN, || {
            let front = world.sight().front_window().ok()?;
            let shows_it = || {
                world
                    .fresh_screen()
                    .ok()?
                    .address
                    .as_deref()
                    .and_then(address)
                    .filter(|it| *it == self.url)
            };
            (front != self.was_in_front || shows_it().is_some()).then_some(())
        }) else {
            return Finding::new(Verdict::Failed, json!({}));
        };
        let arrived = watch(SHOWS_CONTROLS_WITHIN * 2, || {
            let screen = world.fresh_screen().ok()?;
            (site(&address(screen.address.as_ref()?)?) == site(&self.url)).then_some(screen)
        });
        settle(world);
        match arrived {
            Some(screen) => Finding::new(Verdict::Done, json!({ "app": screen.window.app.name })),
            None => Finding::new(Verdict::Unknown, json!({})),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn addresses_are_completed_as_people_mean_them() {
        let completed = |given| address(given).map(String::from);
        assert_eq!(completed("example.com/a b").unwrap(), "https://example.com/a%20b");
        assert_eq!(completed("example.com:8443").unwrap(), "https://example.com:8443/");
        assert_eq!(completed("localhost:8080/form").unwrap(), "http://localhost:8080/form");
        assert_eq!(completed("127.0.0.1:9").unwrap(), "http://127.0.0.1:9/");
        assert_eq!(completed(" mailto:me@example.test").unwrap(), "mailto:me@example.test");
        for unusable in [
            "",
            "calculator",
            "--help",
            "two words",
            "bank.com@evil.test",
            "https://me:secret@example.com",
        ] {
            assert_eq!(completed(unusable), None, "{unusable}");
        }
    }
}
