//! What reads or changes the memory: commands, tools, the console's pages and the SPARQL endpoint.

use reqwest::Client;
use serde_json::{Value, json};

use crate::support::phone::choose_crypto;
use crate::trial::{Trial, timed};

const TRAITS: &str = "SELECT ?name { ?trait a s:Trait ; s:name ?name }";
const COUNT: &str = "SELECT (COUNT(*) AS ?all) { ?seen a s:Observation }";

pub fn measure(trial: &mut Trial) {
    let count = trial.size.observations.to_string();
    trial.command("`memory seed`", &["memory", "seed", "--observations", &count], &[0]);
    trial.command("`memory query`, the traits", &["memory", "query", TRAITS], &[0]);
    trial.command(
        "`memory query`, counting all observations",
        &["memory", "query", COUNT],
        &[0],
    );
    let export = trial.command("`memory export`", &["memory", "export"], &[0]);
    trial.home.write("export.nq", export.stdout);
    trial.command(
        "`do`, from start to exit",
        &["do", "--output", "none", "what time is it"],
        &[0],
    );
    tools(trial);
    console(trial);
    trial.command("`memory forget --last`", &["memory", "forget", "--last", "--yes"], &[0]);
    trial.command("`memory forget --all`", &["memory", "forget", "--all", "--yes"], &[0]);
    trial.command("`memory import`", &["memory", "import", "export.nq"], &[0]);
}

fn tools(trial: &mut Trial) {
    trial.desktop.open("mousepad", &[], "Mousepad");
    let mut sayso = trial.typist();
    for line in [
        "open Mousepad",
        "status",
        "why did you do that",
        "what patterns do you see",
    ] {
        trial.turn(&mut sayso, line);
    }
}

fn console(trial: &mut Trial) {
    choose_crypto();
    let mut sayso = trial
        .home
        .start(&["run", "--json", "--input", "phone", "--output", "none"]);
    let url = sayso.wait_for("ready")["console"].as_str().unwrap().to_owned();
    let (origin, token) = url.split_once("/?token=").unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let client = Client::builder().no_proxy().build().unwrap();
    let mut fetch = |name: &str, request: reqwest::RequestBuilder| {
        let exchange = async {
            request
                .bearer_auth(token)
                .send()
                .await?
                .error_for_status()?
                .text()
                .await
        };
        let (time, body) = timed(|| runtime.block_on(exchange));
        trial.note(
            name,
            time,
            &body
                .as_ref()
                .err()
                .map(|it| format!("({:?})", it.status()))
                .unwrap_or_default(),
        );
        serde_json::from_str(&body.unwrap_or_default()).unwrap_or(Value::Null)
    };
    for path in ["/", "/memory", "/query", "/api/turns", "/api/pipeline", "/api/costs"] {
        fetch(&format!("`GET {path}`"), client.get(format!("{origin}{path}")));
    }
    let query = client
        .post(format!("{origin}/sparql"))
        .header("content-type", "application/sparql-query");
    fetch("`/sparql`, the traits", query.body(TRAITS));
    let mut traverse = |name: &str, values: Value| {
        fetch(
            &format!("The viewer's `{name}`"),
            client.post(format!("{origin}/api/memory/{name}")).json(&values),
        )
    };
    let iris = |names: &[&str]| Vec::from_iter(names.iter().map(|it| json!({ "iri": format!("urn:sayso:{it}") })));
    let classes = json!({ "class": iris(&["Trait", "Decision", "Person", "Observation"]) });
    traverse("viewer-counts", classes.clone());
    traverse("viewer-sample", classes);
    traverse("viewer-recent?latest=100", json!({}));
    traverse("viewer-search", json!({ "words": "budget" }));
    let hubs = traverse("hubs", json!({ "index": iris(&["index", "index:seeded"]) }));
    let hubs: Vec<_> = hubs
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!({ "iri": row["node"] }))
        .collect();
    traverse("viewer-nodes", json!({ "node": hubs }));
    traverse("viewer-links", json!({ "node": hubs }));
    traverse("viewer-facts", json!({ "node": hubs[0] }));
    traverse("viewer-around", json!({ "node": hubs[0] }));
}
