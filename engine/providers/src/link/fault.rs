//! Why a provider could not be used. The sentence for each is the prompt of its name in `prompts/providers.yaml`.

use std::time::Duration;

use sayso_pipeline::data::Prompts;
use serde::Serialize;
use serde_json::json;

use super::Endpoint;

/// A `cause` has been through [`Endpoint::quote`], so it holds no key.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Fault {
    MissingKey {
        variable: String,
    },
    BadUrl {
        variable: String,
    },
    BadKey {
        variable: String,
    },
    NoCredit,
    /// The server understood the request and will not take it.
    Rejected {
        cause: String,
    },
    /// The answer was not in the protocol's form.
    Garbled {
        cause: String,
    },
    RateLimited {
        #[serde(skip)]
        retry_after: Option<Duration>,
    },
    Overloaded {
        cause: String,
    },
    Unreachable {
        cause: String,
    },
    Dropped,
    Silent,
}

impl Fault {
    /// Whether trying again could help.
    pub fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::RateLimited { .. }
                | Self::Overloaded { .. }
                | Self::Unreachable { .. }
                | Self::Dropped
                | Self::Silent
        )
    }

    /// The cause and the cure, for when Sayso has given up.
    pub fn sentence(&self, provider: &str, prompts: &Prompts) -> String {
        self.render(provider, false, prompts)
    }

    /// The cause, for when Sayso is about to try again. Say it once, not at each try.
    pub fn sentence_before_retry(&self, provider: &str, prompts: &Prompts) -> String {
        self.render(provider, true, prompts)
    }

    fn render(&self, provider: &str, retrying: bool, prompts: &Prompts) -> String {
        let mut values = json!(self);
        (values["provider"], values["retrying"]) = (provider.into(), retrying.into());
        prompts.render(
            &format!("providers.{}", values["kind"].as_str().unwrap_or_default()),
            values,
        )
    }
}

impl Endpoint {
    /// The fault that an OpenAI error's `code` or `type` stands for, whatever HTTP status or socket carried it.
    pub fn fault_for_code(&self, code: &str) -> Option<Fault> {
        match code {
            "invalid_api_key" | "account_deactivated" => Some(Fault::BadKey {
                variable: self.key_variable.clone(),
            }),
            "insufficient_quota" | "credit_balance_exhausted" | "billing_hard_limit_reached" => Some(Fault::NoCredit),
            "rate_limit_exceeded" => Some(Fault::RateLimited { retry_after: None }),
            _ => None,
        }
    }

    /// For an error that arrives inside a stream. `labels` are its `code` and `type`.
    pub fn fault_for_error(&self, labels: &[Option<&str>], message: Option<&str>) -> Fault {
        let labels = || labels.iter().flatten().copied();
        let cause = self.quote(message.or(labels().next()).unwrap_or("error"));
        match labels().find_map(|label| self.fault_for_code(label)) {
            Some(fault) => fault,
            None if labels().any(|label| label == "server_error") => Fault::Overloaded { cause },
            None => Fault::Rejected { cause },
        }
    }
}
