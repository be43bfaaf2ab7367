//! What the console and the phone link both serve: the embedded pages, and the checks on every request.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get};

#[derive(rust_embed::Embed)]
#[folder = "pages"]
struct Pages;

/// A request that was not carried out, with a sentence for whoever sent it.
#[derive(Debug)]
pub struct HttpRefusal(pub StatusCode, pub String);

impl HttpRefusal {
    pub fn new(status: StatusCode, why: impl Into<String>) -> Self {
        Self(status, why.into())
    }

    pub fn bad(why: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, why)
    }
}

impl From<anyhow::Error> for HttpRefusal {
    fn from(error: anyhow::Error) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"))
    }
}

impl IntoResponse for HttpRefusal {
    fn into_response(self) -> Response {
        let challenge = (self.0 == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.0, challenge, self.1).into_response()
    }
}

/// Runs work that waits on the disk, away from the thread that carries the phone's sound.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}

pub fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

pub fn page<S: Clone + Send + Sync + 'static>(name: &'static str) -> MethodRouter<S> {
    get(async move || file(name))
}

/// The console's pages: the path, title and content of each.
const FRAMED: [(&str, &str, &str); 3] = [
    ("/", "Turns", "console/turns.html"),
    ("/memory", "Memory", "console/memory.html"),
    ("/query", "SPARQL", "console/query.html"),
];

/// The console's pages, each inside the frame that they share.
pub fn framed_pages<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let text = |name| {
        Pages::get(name)
            .map(|file| String::from_utf8_lossy(&file.data).into_owned())
            .unwrap_or_default()
    };
    FRAMED
        .into_iter()
        .fold(Router::new(), |router, (path, title, content)| {
            let links = FRAMED
                .map(|(to, name, _)| {
                    format!(
                        r#"<a href="{to}"{}>{name}</a>"#,
                        if to == path { r#" aria-current="page""# } else { "" }
                    )
                })
                .concat();
            let whole = move || {
                text("console/frame.html")
                    .replace("{title}", title)
                    .replace("{links}", &links)
            };
            router.route(
                path,
                get(async move || Html(whole().replace("{content}", &text(content)))),
            )
        })
}

fn file(name: &str) -> Response {
    let media_type = match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    match Pages::get(name) {
        Some(file) => ([(header::CONTENT_TYPE, media_type)], file.data).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Adds the pages' scripts and styles, and lets in only requests that are for one of `hosts` and come from no other site.
pub fn site(router: Router, scheme: &'static str, hosts: Vec<String>) -> Router {
    let hosts: Arc<[String]> = hosts.into();
    let guard = move |request: Request, next: Next| {
        let checked = check_names(request.headers(), scheme, &hosts);
        async move {
            match checked {
                Ok(host) => with_policy(next.run(request).await, &host),
                Err(refused) => refused.into_response(),
            }
        }
    };
    router
        .route("/assets/{*name}", get(async |Path(name): Path<String>| file(&name)))
        .layer(from_fn(guard))
}

/// The Host check stops DNS rebinding, and the Origin check stops other pages in the same browser.
fn check_names(headers: &HeaderMap, scheme: &str, hosts: &[String]) -> Result<String, HttpRefusal> {
    let host = header_text(headers, header::HOST)
        .unwrap_or_default()
        .to_ascii_lowercase();
    if !hosts.contains(&host) {
        return Err(HttpRefusal::new(
            StatusCode::FORBIDDEN,
            format!("Sayso answers only at {scheme}://{}.", hosts[0]),
        ));
    }
    match header_text(headers, header::ORIGIN) {
        Some(origin) if origin != format!("{scheme}://{host}") => Err(HttpRefusal::new(
            StatusCode::FORBIDDEN,
            "Sayso takes no requests from other sites.",
        )),
        _ => Ok(host),
    }
}

fn with_policy(mut response: Response, host: &str) -> Response {
    // Older Safari does not count a page's own WebSocket as 'self'.
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self' wss://{host}; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    let headers = response.headers_mut();
    headers.extend(HeaderValue::try_from(policy).map(|policy| (header::CONTENT_SECURITY_POLICY, policy)));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // With `no-referrer`, browsers would send `Origin: null` on the pages' own posts.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
