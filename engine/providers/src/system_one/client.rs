//! Requests to a System One server: sent, retried, checked and counted.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::wire::{ChoiceAnswer, ChoiceQuestion, ModelCall, ModelReply};
use crate::costs::{Costs, Usage};
use crate::link::{Backoff, Endpoint, Fault};

const PATH: &str = "v1/systemone";

pub struct Client {
    pub endpoint: Endpoint,
    pub model: String,
    pub patience: Duration,
    pub retries: u32,
    /// The totals, and the price of an input token if it is known.
    pub costs: Option<(Costs, Option<f64>)>,
}

/// Tells the person about the first retry of one piece of work, however many requests that takes.
pub struct RetryNotice {
    told: AtomicBool,
    tell: Box<dyn Fn(&Fault) + Send + Sync>,
}

impl RetryNotice {
    pub fn new(tell: impl Fn(&Fault) + Send + Sync + 'static) -> Self {
        Self {
            told: AtomicBool::new(false),
            tell: Box::new(tell),
        }
    }

    fn give(&self, fault: &Fault) {
        if !self.told.swap(true, Ordering::Relaxed) {
            (self.tell)(fault);
        }
    }
}

impl Client {
    /// A checked answer to every question. A reply that fails the checks is asked for once more.
    pub async fn ask(
        &self,
        state: Value,
        questions: IndexMap<String, ChoiceQuestion>,
        notice: &RetryNotice,
    ) -> Result<IndexMap<String, ChoiceAnswer>, Fault> {
        let request = ModelCall {
            model: self.model.clone(),
            state,
            questions,
        };
        match self.exchange(&request, notice).await {
            Err(Fault::Garbled { .. }) if self.retries > 0 => self.exchange(&request, notice).await,
            ending => ending,
        }
    }

    async fn exchange(
        &self,
        request: &ModelCall,
        notice: &RetryNotice,
    ) -> Result<IndexMap<String, ChoiceAnswer>, Fault> {
        let (body, backoff) = (json!(request), Backoff::new(self.retries));
        let posted = self
            .endpoint
            .post_json_with_retries(PATH, &body, self.patience, backoff, |it| notice.give(it));
        let garbled = |cause: String| Fault::Garbled {
            cause: self.endpoint.quote(&cause),
        };
        let reply: ModelReply = serde_json::from_value(posted.await?).map_err(|error| garbled(error.to_string()))?;
        if let Some((costs, price)) = &self.costs {
            let counted = |tokens| Usage::request().with("input_tokens", tokens as f64, *price);
            costs.add(
                self.endpoint.name(),
                reply
                    .usage
                    .and_then(|it| it.input_tokens)
                    .map_or_else(Usage::missing, counted),
            );
        }
        reply.check(request).map_err(garbled)
    }
}

/// Whether a smaller request might be taken: TypeSafe's own code for that, or HTTP's.
pub fn is_too_large(fault: &Fault) -> bool {
    matches!(fault, Fault::Rejected { cause } if cause.contains("max_tokens_exceeded") || cause.contains("HTTP 413"))
}
