//! The services that Sayso has clients for, and their keys.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    OpenAi,
    Deepgram,
    TypeSafe,
}

impl Vendor {
    pub const ALL: [Self; 3] = [Self::OpenAi, Self::Deepgram, Self::TypeSafe];

    pub fn name(self) -> &'static str {
        match self {
            Self::OpenAi => "OpenAI",
            Self::Deepgram => "Deepgram",
            Self::TypeSafe => "TypeSafe",
        }
    }

    pub fn key_variable(self) -> &'static str {
        match self {
            Self::OpenAi => "OPENAI_API_KEY",
            Self::Deepgram => "DEEPGRAM_API_KEY",
            Self::TypeSafe => "TYPESAFE_API_KEY",
        }
    }

    pub fn url_variable(self) -> &'static str {
        match self {
            Self::OpenAi => "OPENAI_BASE_URL",
            Self::Deepgram => "DEEPGRAM_BASE_URL",
            Self::TypeSafe => "TYPESAFE_BASE_URL",
        }
    }

    pub fn has_key(self) -> bool {
        variable(self.key_variable()).is_some()
    }

    pub(super) fn own_url(self) -> &'static str {
        match self {
            Self::OpenAi => "https://api.openai.com/v1",
            Self::Deepgram => "https://api.deepgram.com",
            Self::TypeSafe => "https://api.typesafe.ai",
        }
    }

    pub(super) fn authorization_scheme(self) -> &'static str {
        if self == Self::Deepgram { "Token" } else { "Bearer" }
    }
}

/// The key that a kind of stage uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyNeed {
    pub vendor: Vendor,
    /// False for a stage that also works with a keyless server of the user's own.
    pub always: bool,
}

/// `kind` is a stage's key in a pipeline, such as `openai_realtime`.
pub fn key_needed_by(kind: &str) -> Option<KeyNeed> {
    let (vendor, always) = match kind {
        "openai_realtime" => (Vendor::OpenAi, true),
        "chat" => (Vendor::OpenAi, false),
        "system_one" => (Vendor::TypeSafe, false),
        _ if kind.starts_with("deepgram") => (Vendor::Deepgram, true),
        _ => return None,
    };
    Some(KeyNeed { vendor, always })
}

/// Whether a stage of this kind, with these settings, sends anything to a server.
pub fn calls_a_provider(kind: &str, settings: &serde_json::Value) -> bool {
    key_needed_by(kind).is_some() || (kind == "writer" && !settings["model"].is_null())
}

/// A secret that cannot be printed or serialised. Only the code that sets the request header can read it.
#[derive(Clone)]
pub struct ApiKey(pub(super) String);

impl fmt::Debug for ApiKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Key(..)")
    }
}

/// An empty variable counts as unset, and space that was pasted along with a value is not part of it.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}
