//! HTTP requests, with every way of failing turned into a [`Fault`].

use std::time::Duration;

use reqwest::{RequestBuilder, Response};
use serde_json::Value;

use super::{Backoff, Endpoint, Fault};

/// The largest reply that is read whole.
const BODY_LIMIT: usize = 8 << 20;

impl Endpoint {
    /// One try. Returns once the headers of a good reply are in, so that its body can be streamed.
    pub async fn post(&self, path: &str, body: &Value, patience: Duration) -> Result<Response, Fault> {
        self.send(self.client.post(self.url(path)).json(body), patience).await
    }

    /// One try, with `patience` for the whole of a JSON reply.
    pub async fn post_json(&self, path: &str, body: &Value, patience: Duration) -> Result<Value, Fault> {
        let exchange = async { self.read_json(self.post(path, body, patience).await?).await };
        tokio::time::timeout(patience, exchange)
            .await
            .unwrap_or(Err(Fault::Silent))
    }

    /// [`Self::post_json`], tried again with back-off. `before_first_retry` is for telling the person.
    pub async fn post_json_with_retries(
        &self,
        path: &str,
        body: &Value,
        patience: Duration,
        mut backoff: Backoff,
        mut before_first_retry: impl FnMut(&Fault),
    ) -> Result<Value, Fault> {
        loop {
            let fault = match self.post_json(path, body, patience).await {
                Ok(reply) => return Ok(reply),
                Err(fault) => fault,
            };
            let Some(wait) = backoff.after(&fault) else {
                return Err(fault);
            };
            if backoff.is_first_retry() {
                before_first_retry(&fault);
            }
            tokio::time::sleep(wait).await;
        }
    }

    pub async fn read_json(&self, response: Response) -> Result<Value, Fault> {
        let body = read_body(response).await?;
        serde_json::from_slice(&body).map_err(|error| Fault::Garbled {
            cause: self.quote(&error.to_string()),
        })
    }

    pub(super) async fn send(&self, request: RequestBuilder, patience: Duration) -> Result<Response, Fault> {
        let exchange = async {
            let response = request.send().await.map_err(|error| self.transport_fault(error))?;
            if response.status().as_u16() < 300 {
                Ok(response)
            } else {
                Err(self.refusal(response).await)
            }
        };
        tokio::time::timeout(patience, exchange)
            .await
            .unwrap_or(Err(Fault::Silent))
    }

    fn transport_fault(&self, error: reqwest::Error) -> Fault {
        if error.is_connect() {
            Fault::Unreachable {
                cause: self.quote(&anyhow::Error::from(error.without_url()).root_cause().to_string()),
            }
        } else {
            Fault::Dropped
        }
    }

    async fn refusal(&self, response: Response) -> Fault {
        let status = response.status();
        let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let seconds =
            |name: &str, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
        let retry_after = seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0));
        let from_header = header("dg-error");
        if let Some(id) = header("x-typesafe-request-id").or_else(|| header("x-request-id")) {
            log::warn!("{} answered {status} to the request {}", self.name(), self.quote(&id));
        }
        let body: Value = serde_json::from_slice(&read_body(response).await.unwrap_or_default()).unwrap_or_default();
        let text_at = |pointer: &&str| body.pointer(pointer).and_then(Value::as_str);
        let places = [
            "/error/message",
            "/detail/message",
            "/detail/0/msg",
            "/detail",
            "/error",
            "/err_msg",
            "/message",
        ];
        let words = from_header.or_else(|| places.iter().find_map(text_at).map(str::to_owned));
        let label = text_at(&"/detail/error_type")
            .map(|label| format!("{label}: "))
            .unwrap_or_default();
        let cause = self.quote(&format!("{label}{}", words.unwrap_or_else(|| format!("HTTP {status}"))));
        let coded = ["/error/code", "/error/type"]
            .iter()
            .filter_map(text_at)
            .find_map(|it| self.fault_for_code(it));
        match (coded, status.as_u16()) {
            (Some(fault), _) if !fault.is_passing() => fault,
            (_, 401) => Fault::BadKey {
                variable: self.key_variable.clone(),
            },
            (_, 402) => Fault::NoCredit,
            (_, 429) => Fault::RateLimited { retry_after },
            (_, 408 | 409 | 500..) => Fault::Overloaded { cause },
            _ => Fault::Rejected { cause },
        }
    }
}

async fn read_body(mut response: Response) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| Fault::Dropped)? {
        body.extend_from_slice(&chunk);
        if body.len() > BODY_LIMIT {
            return Err(Fault::Garbled {
                cause: format!("it is over the limit of {} MiB", BODY_LIMIT >> 20),
            });
        }
    }
    Ok(body)
}
