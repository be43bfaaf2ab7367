//! The memory at 2,000 and at 200,000 observations of the person's own. `SAYSO_BENCH_SIZES=2000` runs one size.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use fastrand::Rng;
use sayso_memory::{Memory, MemoryEntry, MemoryService, Observation, Row, SentReply};
use sayso_pipeline::data::Library;
use sayso_pipeline::{Services, Session};
use sayso_tools::recall::Recall;

/// Names the folder in which this program writes until it is killed.
const VICTIM: &str = "SAYSO_BENCH_WRITE_UNTIL_KILLED";
const BATCH: usize = 10_000;
/// Just short of what makes the store flush, so that the most is left to replay.
const UNFLUSHED: usize = 700;

fn services(folder: &Path) -> Arc<Services> {
    let library = Library::from_checkout(env!("CARGO_MANIFEST_DIR"));
    Arc::new(Services::new(Session::scratch(folder), library).expect("the prompts load"))
}

/// One of 12 apps, 200 topics and 300 people, a few of which come up most. One action in five is a reply.
fn action(random: &mut Rng) -> MemoryEntry {
    let mut skewed = |name: &str, count: f64| format!("{name} {}", (random.f64().powi(3) * count) as usize);
    let (app, topic, person) = (skewed("App", 12.0), skewed("topic", 200.0), skewed("Person", 300.0));
    let is_reply = random.usize(..5) == 0;
    let mut entry = MemoryEntry::now(Observation {
        tool: if is_reply { "send_reply" } else { "press_control" }.to_owned(),
        outcome: "done".to_owned(),
        approved: is_reply.then_some(true),
        app: Some(app),
        topics: vec![topic],
        people: Vec::from_iter(is_reply.then_some(person)),
        reply: is_reply.then(|| SentReply {
            words: 8,
            sign_off: Some("Cheers".to_owned()),
            ..SentReply::default()
        }),
        ..Observation::default()
    });
    entry.at.replace_range(
        ..13,
        &format!("2026-12-{:02}T{:02}", random.u8(1..29), random.u8(7..23)),
    );
    entry
}

fn write(memory: &Memory, count: usize, random: &mut Rng) {
    memory
        .write((0..count).map(|_| action(random)).collect())
        .expect("the store takes writes");
}

/// Times `work` alone, each time after `prepare`.
fn timed(rounds: u64, mut prepare: impl FnMut(), mut work: impl FnMut()) -> Duration {
    let round = |_| {
        prepare();
        let started = Instant::now();
        work();
        started.elapsed()
    };
    (0..rounds).map(round).sum()
}

fn kill_a_writer(folder: &Path) {
    let mut command = Command::new(std::env::current_exe().expect("the bench has a path"));
    let mut writer = command
        .env(VICTIM, folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("it starts");
    let report = BufReader::new(writer.stdout.take().expect("it is piped"))
        .lines()
        .next();
    writer.kill().and_then(|()| writer.wait()).expect("it can be killed");
    assert!(report.is_some(), "the writer wrote nothing");
}

fn measure(criterion: &mut Criterion, size: usize) {
    let (folder, mut random) = (
        tempfile::tempdir().expect("there is a scratch folder"),
        Rng::with_seed(1),
    );
    let services = services(folder.path());
    let (memory, mind) = (
        Memory::shared(&services).expect("it loads"),
        MemoryService::shared(&services).expect("it loads"),
    );
    for written in (0..size).step_by(BATCH) {
        write(&memory, BATCH.min(size - written), &mut random);
    }
    let digest = || memory.digest().expect("it infers");
    digest();
    mind.rank(&["Person 7".to_owned(), "Person 0".to_owned()]);
    let explain = || assert!(!mind.explain(None).expect("it explains").observations.is_empty());
    let analyze = |about| assert!(!mind.analyze(about).expect("it analyses").clusters.is_empty());
    let open = || assert!(!memory.latest("recent", &Row::new(), 1).expect("it opens").is_empty());

    // Reads come first, and the rounds are few, since every write lengthens the history.
    let mut group = criterion.benchmark_group(format!("memory/{size}"));
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .warm_up_time(Duration::from_millis(50));
    group.measurement_time(Duration::from_secs(1));
    group.bench_function("explain", |bencher| bencher.iter(explain));
    group.bench_function("analyze everything", |bencher| bencher.iter(|| analyze(None)));
    group.bench_function("analyze a topic", |bencher| bencher.iter(|| analyze(Some("topic 0"))));
    group.bench_function("open", |bencher| {
        bencher.iter_custom(|rounds| timed(rounds, || memory.close(), open))
    });
    group.measurement_time(Duration::from_millis(200));
    group.bench_function("infer from five", |bencher| {
        bencher.iter_custom(|rounds| timed(rounds, || write(&memory, 5, &mut random), digest));
    });
    group.bench_function("observe", |bencher| bencher.iter(|| write(&memory, 1, &mut random)));
    digest();
    group.bench_function("open after a kill", |bencher| {
        let crash = || {
            memory.close();
            kill_a_writer(folder.path());
        };
        bencher.iter_custom(|rounds| timed(rounds, crash, open));
    });
    group.finish();
    memory.close();
}

fn main() {
    if let Some(folder) = std::env::var_os(VICTIM) {
        let (memory, mut random) = (
            Memory::shared(&services(folder.as_ref())).expect("it loads"),
            Rng::new(),
        );
        (0..UNFLUSHED).for_each(|_| write(&memory, 1, &mut random));
        memory.digest().expect("it infers");
        println!("written");
        return drop(std::io::stdin().lines().next());
    }
    // `cargo test --benches` only checks that it runs.
    let usual = if std::env::args().any(|arg| arg == "--bench") {
        "2000,200000"
    } else {
        "2000"
    };
    let mut criterion = Criterion::default().configure_from_args();
    for size in std::env::var("SAYSO_BENCH_SIZES")
        .as_deref()
        .unwrap_or(usual)
        .split(',')
    {
        measure(
            &mut criterion,
            size.parse().expect("SAYSO_BENCH_SIZES lists whole numbers"),
        );
    }
    criterion.final_summary();
}
