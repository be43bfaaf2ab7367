//! The person's words as a model may see them. A secret among them stays here, and is put back when it is to be typed.

use std::collections::HashSet;
use std::ops::Range;

use sayso_desktop::Screen;
use sayso_language::mask::{MASK, announces_secret, map_strings, merged, secrets_in};
use sayso_pipeline::Turn;
use sayso_tools::resolve::Wording;
use sayso_tools::tool::Phrase;
use sayso_tools::world::may_be_secret;
use serde_json::Value;

use super::Toolbox;

const MARKER_START: &str = "[secret ";

#[derive(Clone, Default)]
pub struct MaskedRequest {
    pub turn: Turn,
    /// With `[secret 1]` and so on in place of the secrets.
    pub text: String,
    /// The sound of them, which cannot be masked, must stay on this machine.
    pub is_sensitive: bool,
    /// A password field was in sight, so no event shows them.
    pub is_near_password: bool,
    /// Where the secrets are in what was said, in bytes.
    pub secret_ranges: Vec<Range<usize>>,
    secrets: Vec<String>,
}

fn marker(index: usize) -> String {
    format!("{MARKER_START}{}]", index + 1)
}

impl MaskedRequest {
    fn hiding(turn: Turn, said: &str, secrets: &[Range<usize>]) -> Self {
        let mut text = said.to_owned();
        secrets
            .iter()
            .enumerate()
            .rev()
            .for_each(|(index, secret)| text.replace_range(secret.clone(), &marker(index)));
        let secret_ranges = secrets.to_vec();
        let secrets = secrets.iter().map(|secret| said[secret.clone()].to_owned()).collect();
        Self {
            turn,
            text,
            secret_ranges,
            secrets,
            ..Self::default()
        }
    }

    /// For the `heard` event.
    pub fn shown(&self) -> String {
        let hide = |text: String, index| text.replace(&marker(index), MASK);
        if self.is_near_password {
            MASK.to_owned()
        } else {
            (0..self.secrets.len()).fold(self.text.clone(), hide)
        }
    }

    pub(super) fn restore(&self, text: &str) -> String {
        self.secrets
            .iter()
            .enumerate()
            .fold(text.to_owned(), |text, (index, it)| text.replace(&marker(index), it))
    }

    /// A marker that is left after [`Self::restore`] belongs to an earlier request.
    pub(super) fn has_marker(&self, text: &str) -> bool {
        text.contains(MARKER_START)
    }

    pub fn hide_in(&self, value: &Value) -> Value {
        let hide = |text: String, (index, secret): (usize, &String)| text.replace(secret, &marker(index));
        map_strings(value, &|text| {
            self.secrets.iter().enumerate().fold(text.to_owned(), hide)
        })
    }

    /// Whether the person said this themselves, as whole words.
    pub(super) fn include(&self, text: &str) -> bool {
        let spaced = |text: &str| format!(" {} ", text.trim().trim_end_matches(['.', '/']).to_lowercase());
        spaced(&self.text).contains(&spaced(text.trim_start_matches("https://")))
    }
}

/// Whether the words may be meant for a password field: it has the focus, or they speak of it.
fn is_for_password_field(said: &str, screen: &Screen) -> bool {
    let is_named = |name: &str| !name.is_empty() && said.to_lowercase().contains(&name.to_lowercase());
    let mut fields = screen
        .controls
        .iter()
        .filter(|control| control.secure && control.showing);
    fields.any(|field| field.focused || announces_secret(said) || is_named(field.name.trim_end_matches(':')))
}

impl Toolbox {
    pub fn words(&self, turn: Turn, said: &str, screen: Option<&Screen>) -> MaskedRequest {
        let password_screen = screen.filter(|screen| is_for_password_field(said, screen));
        let unfamiliar = password_screen.map(|screen| self.unfamiliar_stretches(said, screen));
        let secrets = merged([secrets_in(said), unfamiliar.unwrap_or_default()].concat());
        MaskedRequest {
            is_sensitive: password_screen.is_some() || !secrets.is_empty(),
            is_near_password: screen.is_some_and(may_be_secret),
            ..MaskedRequest::hiding(turn, said, &secrets)
        }
    }

    /// In each clause, from the first to the last word that is neither on the screen nor in any command.
    fn unfamiliar_stretches(&self, said: &str, screen: &Screen) -> Vec<Range<usize>> {
        let Wording {
            speech,
            lists,
            controls,
            ..
        } = &self.resolver.wording;
        let phrases = self.catalog.tools().flat_map(|tool| &tool.phrases);
        let phrases = phrases.map(|(Phrase::Plain(say) | Phrase::Preset { say, .. })| say);
        let texts = phrases
            .chain(lists.values().flatten())
            .chain(screen.controls.iter().map(|control| &control.name));
        let padding = [&speech.openings, &speech.closings, &controls.within]
            .into_iter()
            .flat_map(|set| set.phrases());
        let texts: Vec<_> = texts.cloned().chain(padding).collect();
        let known: HashSet<_> = texts
            .iter()
            .flat_map(|it| it.split(|it: char| !it.is_alphabetic()))
            .map(str::to_lowercase)
            .collect();
        let (mut stretches, mut is_new_clause) = (Vec::<Range<usize>>::new(), true);
        for word in said.split_whitespace().map(|word| word.trim_end_matches(['.', ','])) {
            let plain = word.trim_end_matches('?').to_lowercase();
            let start = word.as_ptr().addr() - said.as_ptr().addr();
            match stretches.last_mut() {
                _ if speech.and.is(&[&plain]) || speech.then.is(&[&plain]) => is_new_clause = true,
                _ if known.contains(&plain) => {}
                Some(stretch) if !is_new_clause => stretch.end = start + word.len(),
                _ => {
                    stretches.push(start..start + word.len());
                    is_new_clause = false;
                }
            }
        }
        stretches
    }
}
