//! What the gate's rules cost: loading them, and judging a shell line.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use sayso_pipeline::data::Library;
use sayso_risk::Risks;
use sayso_shell::Policy;

fn policy(criterion: &mut Criterion) {
    let library = Library::from_checkout(env!("CARGO_MANIFEST_DIR"));
    let load = || Policy::load(&library).expect("the shipped policy is valid");
    criterion.bench_function("policy/load", |bench| bench.iter(load));
    criterion.bench_function("policy/load risks", |bench| bench.iter(|| Risks::load(&library)));
    let (policy, mut number) = (load(), 0_u64);
    let lines = [
        ("simple", "ls -la ~/Downloads/"),
        ("chain", "git add a.txt && git commit -m x && git push origin topic-"),
        (
            "nested",
            r#"find "$(pwd)" -name '*.rs' -exec wc -l {} + | sort -rn | xargs -n 1 echo line-"#,
        ),
    ];
    for (name, line) in lines {
        // The parser caches words, so each line ends differently.
        criterion.bench_function(&format!("policy/{name}"), |bench| {
            bench.iter(|| {
                number += 1;
                policy.judge(black_box(&format!("{line}{number}")))
            });
        });
    }
}

criterion_group!(benches, policy);
criterion_main!(benches);
