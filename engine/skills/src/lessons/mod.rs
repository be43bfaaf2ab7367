//! Teaching Sayso the owner's voice. These are the primitives; the `lessons` stage takes the takes.

mod stage;

use sayso_audio::hearing::Enrolment;
use sayso_audio::hearing::taught::TaughtSounds;
use sayso_pipeline::data::StateError;
use sayso_pipeline::{Assembly, InputChoice};
use sayso_tools::action::{Action, Planning, Primitive, Primitives, Refusal};
use sayso_tools::actions::Note;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

const SETTING: &str = "voice";
const MOST_WORDS: usize = 12;

pub fn register(assembly: &mut Assembly) {
    let primitives = assembly.stage::<stage::LessonsSettings>().part::<Primitives>();
    primitives.add(LearnVoice).add(ForgetVoice);
}

fn refusal(name: &str, args: &PhraseArgs) -> Refusal {
    Refusal::new(
        format!("lessons.{name}"),
        json!({ "words": args.words, "limit": MOST_WORDS }),
    )
}

#[derive(Deserialize, JsonSchema)]
struct PhraseArgs {
    /// Without them, it is about the whole voice.
    words: Option<String>,
}

/// The `lessons` stage acts on its outcome.
struct LearnVoice;

impl Primitive for LearnVoice {
    const NAME: &'static str = "learn_voice";
    type Args = PhraseArgs;

    fn plan(&self, args: PhraseArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let count = |words: &String| TaughtSounds::key(words).split_whitespace().count();
        if matches!(planning.services.session.input, InputChoice::Typed(_)) {
            return Err(refusal("not_listening", &args));
        } else if planning.services.get::<stage::Present>().is_err() {
            return Err(refusal("no_stage", &args));
        } else if args
            .words
            .as_ref()
            .is_some_and(|words| !(1..=MOST_WORDS).contains(&count(words)))
        {
            return Err(refusal("bad_words", &args));
        }
        Ok(Box::new(Note {
            setting: SETTING.into(),
            facts: json!({}),
            make: || Ok(()),
        }))
    }
}

struct ForgetVoice;

impl Primitive for ForgetVoice {
    const NAME: &'static str = "forget_voice";
    type Args = PhraseArgs;

    fn plan(&self, args: PhraseArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (sounds, folder) = (
            TaughtSounds::shared(planning.services),
            planning.services.session.data_folder.clone(),
        );
        if args
            .words
            .as_ref()
            .is_some_and(|words| !sounds.phrases().contains(&TaughtSounds::key(words)))
        {
            return Err(refusal("not_taught", &args));
        }
        let make = move || {
            let forgotten = match &args.words {
                Some(words) => sounds.forget(words),
                None => sounds.forget_all().and_then(|()| Enrolment::forget_spellings(&folder)),
            };
            forgotten.map_err(|why: StateError| Refusal::new("lessons.unsaved", json!({ "why": why.to_string() })))
        };
        Ok(Box::new(Note {
            setting: SETTING.into(),
            facts: json!({}),
            make,
        }))
    }
}
