use std::time::Duration;

use sayso_memory::{Cancel, Error, GraphFormat, Imported, MemoryEntry, Observation, ResultsFormat, SparqlQuery};
use serde_json::json;

use crate::scratch::{Scratch, action, reply_to};

fn about(topic: &str) -> MemoryEntry {
    MemoryEntry::now(Observation {
        topics: vec![topic.to_owned()],
        ..action("read")
    })
}

#[test]
fn all_four_forms_come_in_the_standard_formats() {
    let scratch = Scratch::new();
    scratch.memory.write(vec![about("=SUM(A1) \"x\"\u{1b}")]).unwrap();
    let select = |solutions| {
        scratch.answer(SparqlQuery {
            solutions,
            ..SparqlQuery::new("SELECT ?n (-1 AS ?k) { ?t s:name ?n }")
        })
    };
    assert!(
        select(ResultsFormat::Json).contains(r#""value":"=SUM(A1)"#)
            && select(ResultsFormat::Xml).contains("<literal>=SUM")
    );
    assert!(
        select(ResultsFormat::Csv).contains("\n\"'=SUM(A1) \"\"x\"\"")
            && select(ResultsFormat::Csv).ends_with(",-1\r\n")
    );
    assert!(select(ResultsFormat::Tsv).contains("\n\"'=SUM") && !select(ResultsFormat::Table).contains('\u{1b}'));
    assert!(
        scratch
            .answer(SparqlQuery::new("\u{feff}ASK { ?o s:tool 'read' }"))
            .contains("true")
    );
    for graphs in [
        GraphFormat::Turtle,
        GraphFormat::NTriples,
        GraphFormat::RdfXml,
        GraphFormat::JsonLd,
        GraphFormat::Rows,
    ] {
        for text in [
            "CONSTRUCT WHERE { ?o s:tool ?tool }",
            "DESCRIBE ?o { ?o a s:Observation }",
        ] {
            assert!(
                scratch
                    .answer(SparqlQuery {
                        graphs,
                        ..SparqlQuery::new(text)
                    })
                    .contains("read"),
                "{graphs:?} {text}"
            );
        }
    }
}

#[test]
fn a_query_cannot_write_call_out_or_run_on() {
    let holder = Scratch::new();
    holder.memory.seed(50).unwrap();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let (url, before) = (format!("http://{}/", server.local_addr().unwrap()), holder.export());
    for user in [&holder, &Scratch::at(holder.path())] {
        let refusal = |text: String| {
            user.memory
                .query(&SparqlQuery::new(text), &Cancel::new())
                .unwrap_err()
                .to_string()
        };
        assert!(refusal("DELETE WHERE { ?s ?p ?o }".into()).contains("read-only"));
        assert!(refusal(format!("LOAD <{url}>")).contains("read-only"));
        assert!(refusal(format!("SELECT * {{ SERVICE <{url}> {{ ?s ?p ?o }} }}")).contains("never leaves"));
        assert!(refusal("SELEC".into()).contains("not valid SPARQL"));
        assert!(refusal("#".repeat(SparqlQuery::TEXT_LIMIT + 1)).contains("limit"));
        refusal(format!("ASK {}", "{".repeat(SparqlQuery::TEXT_LIMIT - 4)));
        assert_eq!(user.select(&format!("SELECT * FROM <{url}> {{ ?s ?p ?o }}")), [""; 0]);

        let endless =
            "SELECT (COUNT(*) AS ?n) { ?a ?b ?c LATERAL { ?d ?e ?f } LATERAL { ?g ?h ?i } LATERAL { ?j ?k ?l } }";
        let (timeout, cancel) = (Duration::from_millis(100), Cancel::new());
        let timed = user.memory.query(
            &SparqlQuery {
                timeout,
                ..SparqlQuery::new(endless)
            },
            &cancel,
        );
        assert_eq!(timed.unwrap_err(), Error::TimedOut(timeout));
        cancel.cancel();
        assert_eq!(
            user.memory.query(&SparqlQuery::new(endless), &cancel).unwrap_err(),
            Error::Cancelled
        );
    }
    assert!(server.accept().is_err() && holder.export() == before);
}

#[test]
fn bound_values_stay_values() {
    let scratch = Scratch::with(|session| {
        std::fs::create_dir(session.config_folder.join("graph-schema")).unwrap();
        let query = "SELECT ?name { VALUES ?name { UNDEF } ?topic s:name ?name }";
        std::fs::write(session.config_folder.join("graph-schema/own.rq"), query).unwrap();
    });
    let odd = "\" } UNION { ?s ?p ?name } #";
    scratch.memory.write(vec![about(odd), about("other")]).unwrap();
    let run = |values: serde_json::Value| scratch.memory.traverse("own", values.as_object().unwrap());
    assert_eq!(
        json!(run(json!({ "name": [odd, "absent"] })).unwrap()),
        json!([{ "name": odd }])
    );
    assert!(run(json!({ "nam": "x" })).is_err() && run(json!({ "name": { "iri": "a> <b" } })).is_err());
}

#[test]
fn an_export_imports_to_the_same_graph_and_a_malformed_file_changes_nothing() {
    let (source, copy) = (Scratch::new(), Scratch::new());
    source.memory.seed(120).unwrap();
    source
        .memory
        .write(vec![reply_to("Zoë \"Z\" Ko", "Cheers", 3), about("line\nbreak")])
        .unwrap();
    let export = source.export();
    copy.memory
        .import(copy.file("all.nq", format!("\u{feff}{}", export.replace('\n', "\r\n"))))
        .unwrap();
    assert_eq!(copy.export(), export);

    for tail in [
        &b"<urn:a> <urn:b> \"cut"[..],
        b"\xff\xfe",
        b"_:t <urn:p> <urn:o> <urn:sayso:index> .",
    ] {
        let file = copy.file("bad.nq", [b"<urn:new> <urn:p> <urn:o> .\n", tail].concat());
        assert!(
            copy.memory
                .import(file)
                .unwrap_err()
                .to_string()
                .ends_with("nothing was changed")
        );
        assert_eq!(copy.export(), export);
    }
}

#[test]
fn an_import_brings_no_belief_without_evidence_and_keeps_named_graphs() {
    let scratch = Scratch::new();
    let trig = "@prefix s: <urn:sayso:> .
        <urn:o> a s:Observation . <urn:sound> a s:Trait ; s:evidencedBy <urn:o>, <urn:gone> ; s:confidence 1 .
        <urn:g> { <urn:bare> a s:Trait . <urn:false> a s:Trait ; s:evidencedBy <urn:gone> . <urn:a> <urn:p> 1 }
        <urn:h> { <urn:b> <urn:p> 2 }";
    assert_eq!(
        scratch.memory.import(scratch.file("in.trig", trig)),
        Ok(Imported {
            statements: 10,
            discarded_traits: 2
        })
    );
    assert_eq!(
        scratch.select("SELECT ?t ?e { ?t a s:Trait OPTIONAL { ?t s:evidencedBy ?e } }"),
        ["urn:sound,urn:o"]
    );
    assert_eq!(scratch.select("SELECT ?n { ?x <urn:p> ?n } ORDER BY ?n"), ["1", "2"]);
    assert_eq!(
        scratch.select("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } } ORDER BY ?g"),
        ["urn:g", "urn:h"]
    );
    let query = SparqlQuery::new("SELECT ?n FROM <urn:g> { ?x <urn:p> ?n }");
    assert_eq!(
        scratch.answer(SparqlQuery {
            solutions: ResultsFormat::Csv,
            default_graphs: vec!["urn:h".into()],
            ..query
        }),
        "n\r\n2\r\n"
    );
}
