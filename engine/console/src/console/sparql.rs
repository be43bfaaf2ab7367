//! The query operation of the SPARQL 1.1 Protocol. There is no update operation.

use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use sayso_memory::{Cancel, Error, GraphFormat, ResultsFormat, SparqlQuery};

use super::api::Api;
use crate::web::{HttpRefusal, blocking, header_text};

/// The first of each is the default.
const SOLUTION_FORMATS: [(&str, ResultsFormat); 5] = [
    ("application/sparql-results+json", ResultsFormat::Json),
    ("application/sparql-results+xml", ResultsFormat::Xml),
    ("text/csv", ResultsFormat::Csv),
    ("text/tab-separated-values", ResultsFormat::Tsv),
    ("application/json", ResultsFormat::Json),
];
const GRAPH_FORMATS: [(&str, GraphFormat); 4] = [
    ("text/turtle", GraphFormat::Turtle),
    ("application/n-triples", GraphFormat::NTriples),
    ("application/rdf+xml", GraphFormat::RdfXml),
    ("application/ld+json", GraphFormat::JsonLd),
];
const READ_ONLY: &str = "This endpoint is read-only. `sayso memory import` and `sayso memory forget` change the store.";

type Parameters = Vec<(String, String)>;

fn parameters(encoded: &[u8]) -> Parameters {
    url::form_urlencoded::parse(encoded).into_owned().collect()
}

pub(super) async fn get(
    State(api): State<Api>,
    RawQuery(url): RawQuery,
    headers: HeaderMap,
) -> Result<Response, HttpRefusal> {
    answer(api, parameters(url.unwrap_or_default().as_bytes()), &headers).await
}

pub(super) async fn post(
    State(api): State<Api>,
    RawQuery(url): RawQuery,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, HttpRefusal> {
    let mut given = parameters(url.unwrap_or_default().as_bytes());
    let content_type = header_text(&headers, header::CONTENT_TYPE)
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_utf8 = parameter(&content_type, "charset").is_none_or(|charset| charset == "utf-8");
    let text = str::from_utf8(&body)
        .ok()
        .filter(|_| is_utf8)
        .ok_or_else(|| HttpRefusal::bad("A query must be in UTF-8."))?;
    match media_type(&content_type) {
        "application/x-www-form-urlencoded" => given.extend(parameters(&body)),
        "application/sparql-query" => given.push(("query".to_owned(), text.trim_start_matches('\u{feff}').to_owned())),
        "application/sparql-update" => return Err(HttpRefusal::new(StatusCode::FORBIDDEN, READ_ONLY)),
        _ => {
            let why = "Post a query as application/sparql-query or application/x-www-form-urlencoded.";
            return Err(HttpRefusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, why));
        }
    }
    answer(api, given, &headers).await
}

/// Ends the query when its client goes away.
struct Watched(Cancel);

impl Drop for Watched {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

async fn answer(api: Api, given: Parameters, headers: &HeaderMap) -> Result<Response, HttpRefusal> {
    let all = |wanted: &str| {
        given
            .iter()
            .filter(|(name, _)| name == wanted)
            .map(|(_, value)| value.clone())
            .collect::<Vec<_>>()
    };
    if !all("update").is_empty() {
        return Err(HttpRefusal::new(StatusCode::FORBIDDEN, READ_ONLY));
    }
    let [text] = &all("query")[..] else {
        return Err(HttpRefusal::bad("Give exactly one `query`."));
    };
    let accept = header_text(headers, header::ACCEPT)
        .unwrap_or_default()
        .to_ascii_lowercase();
    let query = SparqlQuery {
        solutions: preferred(&accept, &SOLUTION_FORMATS),
        graphs: preferred(&accept, &GRAPH_FORMATS),
        default_graphs: all("default-graph-uri"),
        named_graphs: all("named-graph-uri"),
        ..SparqlQuery::new(text)
    };
    let watched = Watched(Cancel::new());
    let cancel = watched.0.clone();
    match blocking(move || api.memory().map(|memory| memory.query(&query, &cancel))).await?? {
        Ok(answer) => Ok(([(header::CONTENT_TYPE, answer.media_type)], answer.body).into_response()),
        Err(Error::BadRequest(why)) => Err(HttpRefusal::bad(why)),
        Err(error) => Err(HttpRefusal::new(StatusCode::SERVICE_UNAVAILABLE, error.to_string())),
    }
}

fn media_type(value: &str) -> &str {
    value.split(';').next().unwrap_or_default().trim()
}

fn parameter<'a>(value: &'a str, wanted: &str) -> Option<&'a str> {
    let mut pairs = value.split(';').filter_map(|pair| pair.split_once('='));
    pairs
        .find(|(name, _)| name.trim() == wanted)
        .map(|(_, value)| value.trim().trim_matches('"'))
}

/// The offer that `accept` gives the most weight; among equals, the one that it names first.
fn preferred<T: Copy>(accept: &str, offers: &[(&str, T)]) -> T {
    let weighed = accept.split(',').filter_map(|range| {
        let (_, offer) = offers.iter().find(|(name, _)| *name == media_type(range))?;
        Some((parameter(range, "q").map_or(Ok(1.0), str::parse::<f32>).ok()?, *offer))
    });
    let best = weighed
        .filter(|(weight, _)| *weight > 0.0)
        .min_by(|a, b| b.0.total_cmp(&a.0));
    best.map_or(offers[0].1, |(_, offer)| offer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_accept_header_picks_by_weight_and_then_by_order() {
        let pick = |accept| preferred(accept, &[("a/a", 'a'), ("b/b", 'b'), ("c/c", 'c')]);
        assert_eq!(
            ["", "*/*", "c/c, b/b", "c/c;q=0.5, b/b ; q=0.9", "b/b;q=0"].map(pick),
            ['a', 'a', 'c', 'b', 'a']
        );
    }
}
