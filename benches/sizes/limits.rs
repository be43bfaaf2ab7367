//! Input just past each stated limit, which must be refused at once, and the worst input just inside some.

use serde_json::json;

use crate::trial::{Trial, timed};

pub fn measure(trial: &mut Trial) {
    trial.desktop.open("mousepad", &[], "Mousepad");
    let typed = |line: String| ["do", "--output", "none", &line].map(String::from).to_vec();
    let words = |args: &[&str]| Vec::from_iter(args.iter().map(|it| it.to_string()));
    let tool = |phrase: String| json!({ "tools": { "own": { "description": "T.", "phrases": [phrase], "does": { "get_status": {} } } } });
    let workflow = json!({ "description": "W.", "steps": vec![json!({ "say": "Hello." }); 5001] });
    let flow =
        json!({ "include": ["local.yaml"], "flow": Vec::from_iter((0..20_000).map(|it| format!("no{it} -> tts"))) });
    let cases = [
        (
            "A request of 110,000 characters",
            None,
            typed(format!("type {}", "word ".repeat(22_000))),
        ),
        (
            "A request of 20,000 words that fit nothing",
            None,
            typed("fish ".repeat(19_999)),
        ),
        (
            "A chain of 200 commands",
            None,
            typed(vec!["press tab"; 200].join(" then ")),
        ),
        ("A key 500 times", None, typed("press tab 500 times".into())),
        (
            "`say` with 10,001 characters",
            None,
            words(&["say", &"a".repeat(10_001), "--output", "said.wav"]),
        ),
        (
            "A shell line of 9,000 characters",
            None,
            words(&["policy", &"ls; ".repeat(2250)]),
        ),
        (
            "A query of 70,000 characters",
            None,
            words(&["memory", "query", &format!("ASK {{}}{}", " ".repeat(70_000))]),
        ),
        (
            "A seed of 2,000,000",
            None,
            words(&["memory", "seed", "--observations", "2000000"]),
        ),
        (
            "A file of 5 MiB",
            Some(("tools/big.yaml", "#".repeat(5 << 20))),
            words(&["check"]),
        ),
        (
            "A phrase of 3,000 characters",
            Some(("tools/big.yaml", tool("go ".repeat(1000)).to_string())),
            words(&["check"]),
        ),
        (
            "A workflow of 5,001 steps",
            Some(("tools/workflows/big.yaml", workflow.to_string())),
            words(&["check"]),
        ),
        (
            "A pipeline with 20,000 faults",
            Some(("big.yaml", flow.to_string())),
            words(&["check", "big.yaml"]),
        ),
    ];
    for (name, file, args) in cases {
        let file = file.map(|(name, content)| trial.home.write(name, content));
        let (time, run) = timed(|| trial.home.run(&Vec::from_iter(args.iter().map(String::as_str))));
        let answer = run
            .stderr
            .lines()
            .chain(run.stdout.lines().rev())
            .next()
            .unwrap_or_default();
        let answer = answer.replace(trial.home.path().to_str().unwrap(), "");
        trial.note(
            name,
            time,
            &format!("(exit {}) {}", run.code, String::from_iter(answer.chars().take(130))),
        );
        file.into_iter().for_each(|file| std::fs::remove_file(file).unwrap());
    }
}
