//! Random orderings of speech, withdrawals and stops between the native events of one action.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use sayso_desktop::InputGuard;
use sayso_pipeline::{Signal, Source, Turn, Verdict};
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Primitives, Refusal};
use sayso_tools::call::Status;
use sayso_tools::world::World;
use serde_json::{Map, Value, json};

use super::desk::{Desk, FORM, add_tools, call};

const ACTIONS: u64 = 120;
const EVENTS: usize = 8;
const GLANCE: Duration = Duration::from_millis(1);

/// A typist who reaches for each key only when the test says so.
#[derive(Clone, Default)]
struct Typist {
    reached: Arc<AtomicUsize>,
    sent: Arc<AtomicUsize>,
}

impl Primitive for Typist {
    const NAME: &'static str = "typist";
    type Args = Map<String, Value>;

    fn plan(&self, _: Self::Args, _: &Planning) -> Result<Box<dyn Action>, Refusal> {
        Ok(Box::new(self.clone()))
    }
}

impl Action for Typist {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Read]
    }

    fn facts(&self) -> Value {
        json!({})
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        for event in 0..EVENTS {
            while self.reached.load(SeqCst) <= event && !hands.is_halted() {
                std::thread::sleep(GLANCE / 4);
            }
            hands.proceed()?;
            self.sent.fetch_add(1, SeqCst);
        }
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        Finding::new(
            if self.sent.load(SeqCst) == EVENTS {
                Verdict::Done
            } else {
                Verdict::Failed
            },
            json!({}),
        )
    }
}

/// An action in progress never settles, so the stages get a glance at a time.
async fn run_until(desk: &mut Desk, is_there: impl Fn() -> bool) {
    let began = Instant::now();
    while {
        let _ = tokio::time::timeout(GLANCE, desk.rig.settle()).await;
        !is_there()
    } {
        assert!(began.elapsed() < Duration::from_secs(60), "the action did not go on");
    }
}

#[tokio::test]
async fn no_event_is_sent_while_someone_speaks_or_after_a_stop_and_none_is_lost_otherwise() {
    let typist = Typist::default();
    let tool = "tools: { tap: { description: x, does: { typist: {} } } }";
    let mut desk = Desk::assembled(
        FORM,
        |it| add_tools(it, tool),
        |it| _ = it.part::<Primitives>().add(typist.clone()),
    )
    .await;
    let (sent, mut held_back) = (|| typist.sent.load(SeqCst), 0);
    for seed in 0..ACTIONS {
        let (mut random, own) = (fastrand::Rng::with_seed(seed), desk.turn(Source::Desk));
        typist.sent.store(0, SeqCst);
        typist.reached.store(1, SeqCst);
        desk.rig.send("dispatcher.call", own, call("tap", json!({})));
        run_until(&mut desk, || sent() == 1).await;
        let (mut turns, mut speaking) = (Vec::<Turn>::new(), HashSet::new());
        let (mut due, mut is_revoked) = (1, false);
        while typist.reached.load(SeqCst) < EVENTS {
            let (step, known) = (random.u8(..40), random.choice(&turns).copied());
            let signal = match (step, known) {
                (0..6, _) => Signal::SpeechStarted(
                    *turns.push_mut(desk.turn(random.choice([Source::Desk, Source::Phone(1)]).unwrap())),
                ),
                (6..8, Some(turn)) => Signal::Addressed(turn),
                (8..11, Some(turn)) => Signal::SpeechEnded(turn),
                (11..18, Some(turn)) => Signal::Dismissed(turn),
                (18..25, Some(turn)) => Signal::Resume(turn),
                (25, _) => Signal::Withdraw(random.choice([known.unwrap_or(own), own]).unwrap()),
                (26, _) => Signal::Stop(desk.turn(Source::Desk)),
                _ => {
                    typist.reached.fetch_add(1, SeqCst);
                    held_back += usize::from(!speaking.is_empty() && !is_revoked);
                    Signal::Flowing(Source::Desk)
                }
            };
            match signal {
                Signal::SpeechStarted(turn) | Signal::Addressed(turn) => _ = speaking.insert(turn),
                Signal::Dismissed(turn) | Signal::Resume(turn) => _ = speaking.remove(&turn),
                Signal::Withdraw(turn) => is_revoked |= turn == own,
                Signal::Stop(_) => is_revoked = true,
                _ => {}
            }
            if speaking.is_empty() && !is_revoked {
                due = typist.reached.load(SeqCst);
            }
            desk.rig.signal(signal);
            run_until(&mut desk, || sent() >= due).await;
            assert_eq!(sent(), due, "seed {seed}");
        }
        speaking
            .into_iter()
            .for_each(|turn| desk.rig.signal(Signal::Dismissed(turn)));
        desk.rig.settle().await;
        let expected = if is_revoked {
            (due, vec![Status::Interrupted])
        } else {
            (EVENTS, vec![Status::Done])
        };
        assert_eq!((sent(), desk.statuses()), expected, "seed {seed}");
    }
    println!("{held_back} events were held back by speech");
    assert!(
        held_back >= 100,
        "too few orderings suspend an action for the test to mean anything"
    );
}
