use std::process::Command;

use super::*;
use crate::support::{Finished, checkout, corpus};

/// The string that follows `key` in a piece of Turtle.
fn string_after<'a>(turtle: &'a str, key: &str) -> Option<&'a str> {
    let rest = turtle.split_once(key)?.1.trim_start();
    let quote = if rest.starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
    rest.split(quote).nth(1)
}

/// Tests that expect an update to succeed do not apply to a read-only endpoint; those must be refused.
#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn the_w3c_protocol_tests_pass() {
    let folder = corpus().join("sparql/protocol");
    let (home, read) = (Home::new(), |name: &str| {
        std::fs::read_to_string(folder.join(name)).unwrap()
    });
    let quad = |n| {
        format!(
            "{} <http://kasei.us/2009/09/sparql/data/data{n}.rdf> .\n",
            read(&format!("data{n}.nt")).trim().trim_end_matches('.')
        )
    };
    home.write("graphs.nq", [1, 2, 3].map(quad).concat());
    home.run(&["memory", "import", "graphs.nq"]).expect_code(0);
    let (served, manifest, mut passed) = (Served::start(&home, &[]), read("manifest.ttl"), [0, 0]);
    for test in manifest.split("\n:").filter(|test| test.contains("mf:ProtocolTest")) {
        let name = test.split_whitespace().next().unwrap();
        let first = test.split("ht:absolutePath").nth(1).unwrap();
        let mut request = served.request(
            string_after(first, "ht:methodName").unwrap().parse().unwrap(),
            string_after(test, "ht:absolutePath").unwrap(),
        );
        for header in first.split("ht:fieldName").skip(1) {
            request = request.header(
                string_after(header, "").unwrap(),
                string_after(header, "ht:fieldValue").unwrap(),
            );
        }
        let body = string_after(first, "cnt:chars").unwrap_or_default();
        let body = if first.contains("\"UTF-16\"") {
            body.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            Vec::from(body)
        };
        let response = request.body(body).send().await.unwrap();
        let (code, media_type) = (response.status(), response.headers().get("content-type").cloned());
        let text = response.text().await.unwrap();
        if name.starts_with("query_") {
            assert!(code.is_success(), "{name}: {code} {text}");
            let expected = if string_after(first, "mf:expectedFormat") == Some("RDF") {
                "text/turtle"
            } else {
                "application/sparql-results+json"
            };
            assert!(media_type.unwrap().to_str().unwrap().starts_with(expected), "{name}");
            assert!(
                !first.contains("mf:expectedBoolean true") || text.contains("true"),
                "{name}: {text}"
            );
        } else {
            assert!(code.is_client_error(), "{name}: {code} {text}");
        }
        passed[usize::from(name.starts_with("update_"))] += 1;
    }
    println!("{} passed, and {} updates were refused", passed[0], passed[1]);
    assert!(passed[0] > 20);
}

#[test]
fn sparqlwrapper_works_against_the_endpoint() {
    let python = Finished::of(&mut Command::new(checkout().join("tests/fidelity/prepare")))
        .expect_code(0)
        .stdout;
    let home = Home::new();
    home.run(&["memory", "seed", "--observations", "40"]).expect_code(0);
    let served = Served::start(&home, &[]);
    let mut client = Command::new(python.trim());
    client
        .arg(checkout().join("tests/fidelity/sparql_client.py"))
        .args([&served.origin, &served.token])
        .env("no_proxy", "*");
    Finished::of(&mut client).expect_code(0);
}
