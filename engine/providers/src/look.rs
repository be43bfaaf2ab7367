//! Reading the screen: by its controls, or by a picture where it has none.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sayso_desktop::{Error, Screen, Window};
use sayso_language::mask::mask;
use sayso_pipeline::data::Prompts;
use sayso_pipeline::{Services, Verdict};
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Primitives, Refusal};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::chat::client;
use crate::costs::{Costs, Prices};
use crate::link::{Backoff, Endpoint, Fault, Vendor};
use crate::screen::{describe, is_worth_listing};

const CONTROL_LIMIT: usize = 200;
/// The longest side of a screenshot that is sent, in pixels.
const PICTURE_LIMIT: u32 = 1024;
const VISION_PATIENCE: Duration = Duration::from_secs(30);

/// The vision model, which the stage that has the setting provides.
#[derive(Clone)]
pub struct Vision {
    model: String,
    endpoint: Result<Endpoint, Fault>,
    prices: Prices,
    costs: Costs,
}

impl Vision {
    pub const UPLOAD: &str = "a screenshot of a window with no readable controls";

    pub fn provide(model: Option<&str>, endpoint: &Result<Endpoint, Fault>, prices: &Prices, services: &Services) {
        if let Some(model) = model {
            let (endpoint, prices, costs) = (endpoint.clone(), prices.clone(), Costs::of(services));
            services.provide(Self {
                model: model.to_owned(),
                endpoint,
                prices,
                costs,
            });
        }
    }

    /// Blocks. Returns what the model saw, or the sentence that says what failed.
    fn ask(&self, png: &[u8], question: &str, prompts: &Prompts) -> Result<String, String> {
        let endpoint = self
            .endpoint
            .as_ref()
            .map_err(|fault| fault.sentence(Vendor::OpenAi.name(), prompts))?;
        let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        let body = json!({ "model": self.model, "messages": [{ "role": "user", "content": [
            { "type": "text", "text": prompts.render("providers.vision", json!({ "question": mask(question) })) },
            { "type": "image_url", "image_url": { "url": url } },
        ]}]});
        let request = endpoint.post_json_with_retries(client::PATH, &body, VISION_PATIENCE, Backoff::new(1), |_| {});
        let seen = tokio::runtime::Handle::current().block_on(request).and_then(|reply| {
            self.costs.add(
                endpoint.name(),
                client::usage(&reply["usage"], &self.model, &self.prices),
            );
            self.costs.flush();
            let text = reply["choices"][0]["message"]["content"]
                .as_str()
                .filter(|text| !text.trim().is_empty());
            text.map(mask).ok_or(Fault::Garbled {
                cause: "it was empty".to_owned(),
            })
        });
        seen.map_err(|fault| fault.sentence(endpoint.name(), prompts))
    }
}

pub fn register(primitives: &mut Primitives) {
    let by_tree = primitives.clone();
    primitives.add(Look).add(ReadScreenWithVision { by_tree });
}

/// A look at a picture of the front window, if that has no readable controls and there is a model to show it to.
fn by_picture(about: &str, planning: &Planning) -> Option<Box<dyn Action>> {
    let vision = planning.services.get::<Vision>().ok()?;
    let window = match planning.world.screen() {
        Ok(screen) if !screen.controls.iter().any(is_worth_listing) => screen.window.clone(),
        Err(Error::Opaque { .. }) => planning.world.sight().front_window().ok()??,
        _ => return None,
    };
    Some(Looking::at(
        LookSubject::Picture(window, Box::new(vision)),
        about,
        planning,
    ))
}

/// Takes the place of the agent's own `read_screen`, to which it adds the picture.
struct ReadScreenWithVision {
    by_tree: Primitives,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoLookArgs {}

impl Primitive for ReadScreenWithVision {
    const NAME: &'static str = "read_screen";
    type Args = NoLookArgs;

    fn plan(&self, _: NoLookArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        by_picture("", planning).map_or_else(|| self.by_tree.plan(Self::NAME, &json!({}), planning), Ok)
    }
}

struct Look;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LookArgs {
    /// What is being looked for. In a large window, controls that share its words are listed first.
    #[serde(default)]
    about: String,
}

impl Primitive for Look {
    const NAME: &'static str = "look";
    type Args = LookArgs;

    fn plan(&self, args: LookArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let by_tree = || {
            Ok(Looking::at(
                LookSubject::Tree(planning.world.screen()?),
                &args.about,
                planning,
            ))
        };
        by_picture(&args.about, planning).map_or_else(by_tree, Ok)
    }
}

enum LookSubject {
    Tree(Arc<Screen>),
    Picture(Window, Box<Vision>),
}

struct Looking {
    subject: LookSubject,
    about: String,
    prompts: Arc<Prompts>,
}

impl Looking {
    fn at(subject: LookSubject, about: &str, planning: &Planning) -> Box<dyn Action> {
        Box::new(Self {
            subject,
            about: about.to_owned(),
            prompts: Arc::clone(&planning.services.prompts),
        })
    }
}

/// Of that window alone: the others may hold text that would have been masked.
fn photograph(window: &Window, world: &World) -> Result<Vec<u8>, Error> {
    let sight = world.sight();
    let picture = sight.screenshot()?;
    if sight.is_locked()? || sight.front_window()?.is_none_or(|front| front.id != window.id) {
        return Err(Error::Changed);
    }
    picture.cropped(window.bounds).fit(PICTURE_LIMIT).to_png()
}

impl Action for Looking {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Read]
    }

    fn facts(&self) -> Value {
        let window = match &self.subject {
            LookSubject::Tree(screen) => &screen.window,
            LookSubject::Picture(window, _) => window,
        };
        json!({ "app": window.app.name, "title": window.title })
    }

    fn perform(&self, _: &InputHandle) -> Result<(), Refusal> {
        Ok(())
    }

    /// The picture is sent from here, past the gate, so that a dry run sends none.
    fn verify(&self, world: &World) -> Finding {
        let facts = match &self.subject {
            LookSubject::Tree(screen) => {
                Ok(json!({ "screen": describe(screen, &self.about, CONTROL_LIMIT, &self.prompts) }))
            }
            LookSubject::Picture(window, vision) => photograph(window, world)
                .map_err(|error| Refusal::from(error).sentence(&self.prompts))
                .and_then(|png| vision.ask(&png, &self.about, &self.prompts))
                .map(|seen| json!({ "text": seen })),
        };
        match facts {
            Ok(facts) => Finding::new(Verdict::Done, facts),
            Err(why) => Finding::new(Verdict::Failed, json!({ "why": why })),
        }
    }
}
