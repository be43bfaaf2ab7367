//! The console's routes. The pages hold no data; everything else needs the token.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use sayso_memory::Memory;
use sayso_pipeline::compile::Drawing;
use sayso_pipeline::frames::Typed;
use sayso_pipeline::{Mailbox, Services};
use sayso_providers::costs::{Costs, Totals};
use sayso_tools::recall::Row;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Site, sparql};
use crate::secret::Hashed;
use crate::web::{self, HttpRefusal, blocking, framed_pages};

const LARGEST_BODY: usize = 1 << 20;
const LONGEST_COMMAND: usize = 10_000;
/// How long a request for news is kept waiting when there is none.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

#[derive(Clone)]
pub(super) struct Api {
    site: Arc<Site>,
    services: Arc<Services>,
    mailbox: Mailbox<Typed>,
}

impl Api {
    pub fn memory(&self) -> Result<Arc<Memory>> {
        Ok(Memory::shared(&self.services)?)
    }
}

pub(super) fn router(site: &Arc<Site>, services: &Arc<Services>, mailbox: Mailbox<Typed>) -> Result<Router> {
    let api = Api {
        site: Arc::clone(site),
        services: Arc::clone(services),
        mailbox,
    };
    let router = Router::new()
        .route("/api/pipeline", get(pipeline))
        .route("/api/turns", get(turns).post(command).delete(clear))
        .route("/api/costs", get(costs).put(count_costs))
        .route("/api/costs/totals", delete(reset_costs))
        .route("/api/memory/{traversal}", post(traverse))
        .route("/sparql", get(sparql::get).post(sparql::post))
        .route("/sparql/", get(sparql::get).post(sparql::post))
        .route_layer(from_fn_with_state(api.clone(), require_token))
        .merge(framed_pages())
        .layer(DefaultBodyLimit::max(LARGEST_BODY));
    let port = site.listener.local_addr()?.port();
    Ok(web::site(
        router.with_state(api),
        "http",
        ["127.0.0.1", "localhost"].map(|host| format!("{host}:{port}")).into(),
    ))
}

async fn require_token(State(api): State<Api>, request: Request, next: Next) -> Response {
    if web::bearer(request.headers()).is_some_and(|token| Hashed::of(token) == Hashed::of(&api.site.token)) {
        return next.run(request).await;
    }
    let is_browsing =
        web::header_text(request.headers(), axum::http::header::ACCEPT).is_some_and(|it| it.starts_with("text/html"));
    if is_browsing && request.uri() == "/sparql" {
        return Redirect::to("/query").into_response();
    }
    let why = "This needs the token from the address that `sayso run` printed, as `Authorization: Bearer TOKEN`.";
    HttpRefusal::new(StatusCode::UNAUTHORIZED, why).into_response()
}

async fn pipeline(State(api): State<Api>) -> Result<Json<Value>, HttpRefusal> {
    let (graph, session) = (api.services.get::<Drawing>()?, &api.services.session);
    Ok(Json(
        json!({ "graph": graph, "mode": session.mode, "wake": session.wake_phrase, "dry_run": session.dry_run }),
    ))
}

#[derive(Deserialize)]
struct Since {
    /// The revision that the caller has already.
    after: Option<u64>,
}

async fn turns(State(api): State<Api>, Query(Since { after }): Query<Since>) -> Json<Value> {
    let mut changes = api.site.history.subscribe();
    let news = changes.wait_for(|history| Some(history.live.revision) != after);
    drop(tokio::time::timeout(LONGEST_WAIT, news).await);
    let history = api.site.remembered();
    let mut answer = json!(history);
    answer["live"] = json!(history.live);
    Json(answer)
}

#[derive(Deserialize)]
struct TypedCommand {
    text: String,
}

async fn command(
    State(api): State<Api>,
    Json(TypedCommand { text }): Json<TypedCommand>,
) -> Result<StatusCode, HttpRefusal> {
    if text.trim().is_empty() || text.chars().count() > LONGEST_COMMAND {
        return Err(HttpRefusal::bad(format!(
            "A command has from 1 to {LONGEST_COMMAND} characters."
        )));
    }
    let busy = || {
        HttpRefusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "Sayso is too busy for that; send it again.",
        )
    };
    api.mailbox
        .try_send(Typed { text })
        .then_some(StatusCode::ACCEPTED)
        .ok_or_else(busy)
}

async fn clear(State(api): State<Api>) -> StatusCode {
    api.site.history.send_modify(super::History::clear);
    StatusCode::NO_CONTENT
}

async fn totals_after(
    api: &Api,
    change: impl FnOnce(&Costs) -> Result<()> + Send + 'static,
) -> Result<Json<Totals>, HttpRefusal> {
    let costs = Costs::of(&api.services);
    Ok(Json(
        blocking(move || change(&costs).and_then(|()| costs.totals())).await??,
    ))
}

async fn costs(State(api): State<Api>) -> Result<Json<Totals>, HttpRefusal> {
    totals_after(&api, |_| Ok(())).await
}

#[derive(Deserialize)]
struct Counting {
    counting: bool,
}

async fn count_costs(State(api): State<Api>, Json(wanted): Json<Counting>) -> Result<Json<Totals>, HttpRefusal> {
    totals_after(&api, move |costs| costs.set_counting(wanted.counting)).await
}

async fn reset_costs(State(api): State<Api>) -> Result<Json<Totals>, HttpRefusal> {
    totals_after(&api, Costs::reset).await
}

#[derive(Deserialize)]
struct Depth {
    /// Goes back through the newest records until there are this many rows.
    latest: Option<usize>,
}

/// Runs one of `graph-schema/*.rq` with these values.
async fn traverse(
    State(api): State<Api>,
    Path(name): Path<String>,
    Query(Depth { latest }): Query<Depth>,
    Json(values): Json<Row>,
) -> Result<Json<Vec<Row>>, HttpRefusal> {
    if !name
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
    {
        return Err(HttpRefusal::new(StatusCode::NOT_FOUND, "There is no such traversal."));
    }
    let rows = blocking(move || {
        let memory = api.memory()?;
        anyhow::Ok(latest.map_or_else(
            || memory.traverse(&name, &values),
            |count| memory.latest(&name, &values, count),
        )?)
    });
    Ok(Json(rows.await??))
}
