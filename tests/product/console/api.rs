use std::net::TcpListener;

use super::*;

#[tokio::test]
async fn only_the_token_holder_on_this_site_is_served_and_a_taken_port_is_passed_over() {
    let (home, taken) = (Home::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    let served = Served::start(&home, &["--set", &format!("console.port={port}")]);
    assert!(!served.origin.ends_with(&format!(":{port}")));
    for path in ["/api/turns", "/api/pipeline", "/api/costs", "/sparql?query=ASK{}"] {
        let request = || served.request(Method::GET, path);
        assert_eq!(status(request()).await, 200, "{path}");
        assert_eq!(status(served.anonymous(Method::GET, path)).await, 401);
        assert_eq!(
            status(served.anonymous(Method::GET, path).bearer_auth("0".repeat(32))).await,
            401
        );
        assert_eq!(status(request().header("Origin", "http://site.example")).await, 403);
        assert_eq!(status(request().header("Host", "site.example")).await, 403);
    }
    assert_eq!(
        status(
            served
                .anonymous(Method::POST, "/api/turns")
                .json(&json!({ "text": "yes" }))
        )
        .await,
        401
    );
    assert_eq!(
        status(
            served
                .request(Method::POST, "/api/turns")
                .json(&json!({ "text": "a".repeat(20_000) }))
        )
        .await,
        400
    );
    assert_eq!(
        status(served.anonymous(Method::GET, "/assets/..%2Fpages%2F..%2F..%2Fbench/src/report.html")).await,
        404
    );

    assert_eq!(
        status(
            served
                .request(Method::PUT, "/api/costs")
                .json(&json!({ "counting": true }))
        )
        .await,
        200
    );
    let before = served.get("/api/costs").await;
    assert_eq!(status(served.request(Method::DELETE, "/api/costs/totals")).await, 200);
    let after = served.get("/api/costs").await;
    assert!(after["counting"] == true && after["since"] != before["since"]);
}

#[tokio::test]
async fn a_typed_turn_is_shown_with_its_steps_and_is_saved_only_when_asked() {
    let home = Home::new();
    home.write("tools/rocket.yaml", RISKY_TOOL);
    let mut served = Served::start(&home, &[]);
    served.type_command(RISKY).await;
    served.sayso.wait_for("asked");
    served.type_command("yes").await;
    served.sayso.wait_for("verified");
    let turn = served.get("/api/turns").await["turns"][1].take();
    let names = |list: &str, key: &str| {
        turn[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it[key].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!((&turn["text"], &turn["source"]), (&json!(RISKY), &json!("console")));
    assert!(
        ["proposed", "asked", "allowed", "verified"]
            .iter()
            .all(|it| names("steps", "event").contains(&json!(it))),
        "{turn}"
    );
    assert!(
        ["llm", "gate", "actuator"]
            .iter()
            .all(|it| names("spans", "stage").contains(&json!(it))),
        "{turn}"
    );
    served.sayso.stop();
    assert!(!home.path().join("console-history.json").exists());

    let keeping = ["--set", "console.save_history=true"];
    let mut served = Served::start(&home, &keeping);
    served.type_command("what time is it").await;
    served.sayso.wait_for("verified");
    served.sayso.stop();
    let served = Served::start(&home, &keeping);
    assert_eq!(served.get("/api/turns").await["turns"][0]["text"], "what time is it");

    home.run(&["memory", "forget", "--all", "--yes"]).expect_code(0);
    let saved = || std::fs::read_to_string(home.path().join("console-history.json")).unwrap_or_default();
    assert_eq!(
        (saved(), served.get("/api/turns").await["turns"].take()),
        (String::new(), json!([]))
    );
    served.sayso.stop();
    assert!(!saved().contains("time is it"));
}
