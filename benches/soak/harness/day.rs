//! Takes one step at a time: says it, brings about its fault, and judges what came of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::apps::{App, Apps, Change, Shown};
use super::plan::{Fault, RISKY_TOOL, Step};
use super::report::{Lapse, Report, Vitals};
use super::room::{Live, Recording, Room};
use super::{Leg, Soak, takes};
use crate::stand_ins::chat::ChatStandIn;
use crate::stand_ins::script::{Trouble, call, say, trouble};
use crate::support::{Home, PrivateDesktop, Running, phone};

/// In audio time, as are the pauses.
const PATIENCE: Duration = Duration::from_secs(30);
/// A recording is written about three seconds ahead of what Sayso has heard.
const RECORDED_PAUSE: Duration = Duration::from_secs(5);
const LIVE_PAUSE: Duration = Duration::from_millis(1200);
/// An answer counts only after the question has been played.
const QUESTION: Duration = Duration::from_secs(2);
/// Until a reply has been played, and the time after it in which no wake phrase is needed has passed.
const FOLLOW_UP: Duration = Duration::from_secs(7);
/// How often a sentence that was misheard, and did nothing, is said in all.
const TRIES: usize = 3;
/// More than the provider is ever asked again.
const OUTAGE: usize = 10;

/// The fields are dropped in this order: Sayso waits for sound until the room has gone.
pub struct Day<'a> {
    room: Room<'a>,
    sayso: Running,
    apps: Apps<'a>,
    provider: ChatStandIn,
    takes: HashMap<String, PathBuf>,
    /// Now, and before the last step.
    shown: [Shown; 2],
    random: fastrand::Rng,
    began: Instant,
    report: Report,
    _home: Home,
}

impl<'a> Day<'a> {
    pub fn begin(soak: &Soak, steps: &[Step], desktop: &'a PrivateDesktop) -> Self {
        let (takes, provider) = (takes::choose(steps, &soak.binary), ChatStandIn::start([]));
        let (mut apps, home) = (
            Apps::open(desktop),
            provider.serve(Home::on(desktop).with_binary(&soak.binary)),
        );
        home.write("tools/ledger.yaml", RISKY_TOOL);
        phone::configure_link(&home);
        let recorded = ["--input", "/dev/stdin", "--output", "replies.wav"];
        let options = if soak.leg == Leg::Day { &recorded[..] } else { &[] };
        let mut sayso = home.start(&[&["run", "hybrid", "--json"], options].concat());
        sayso.wait_for("ready");
        let room = match soak.leg {
            Leg::Day => Room::Recording(Recording::start(sayso.child.stdin.take().unwrap())),
            Leg::Live => Room::Live(Box::new(Live::new(desktop, &home))),
        };
        let (shown, random) = ([apps.shown(), Shown::default()], fastrand::Rng::with_seed(soak.seed));
        let (began, report) = (Instant::now(), Report::default());
        let mut day = Self {
            room,
            sayso,
            apps,
            provider,
            takes,
            shown,
            random,
            began,
            report,
            _home: home,
        };
        day.pause();
        day
    }

    pub fn end(mut self) -> Report {
        self.take_stock(&Step {
            words: "nothing",
            ..Step::default()
        });
        Report {
            audio_time: self.room.now(),
            wall_time: self.began.elapsed(),
            ..self.report
        }
    }

    pub fn take(&mut self, step: &Step) {
        match step.fault {
            Some(Fault::AppCrashesWhileIdle(app)) => {
                self.apps.crash(&self.apps.process(app));
                self.shown[0] = self.shown[0].after(Change::Ends(app), &self.shown[1]);
            }
            Some(Fault::DevicesGoWhileIdle) => self.lose_devices(step),
            None if !step.is_command() => self.rest_until(self.room.now() + FOLLOW_UP),
            _ => {}
        }
        for tries_left in (0..TRIES).rev() {
            self.script_provider(step);
            self.say(step);
            let is_sound = step.fault.is_none() || step.actions > 0;
            if tries_left == 0 || !(step.is_command() && is_sound && self.was_misheard(step)) {
                break;
            }
            self.report.misheard += 1;
            self.sayso.seen.clear();
        }
        self.take_stock(step);
        step.fault
            .into_iter()
            .for_each(|fault| *self.report.faults.entry(fault).or_default() += 1);
        if step.is_command() {
            let vitals = Vitals::of(self.sayso.child.id());
            self.report.vitals.push(vitals);
            if self.report.vitals.len().is_multiple_of(100) {
                eprintln!(
                    "{} commands, {:.0?}: {vitals:?}",
                    self.report.vitals.len(),
                    self.began.elapsed()
                );
            }
        }
    }

    fn script_provider(&self, step: &Step) {
        let typing = |text| call("type_text", json!({ "text": text }));
        let drops = || trouble(Trouble::Drops);
        self.provider.start_over(match (step.model_types, step.fault) {
            (None, _) => Vec::new(),
            (Some(text), Some(Fault::ProviderDropsBeforeTheCall)) => {
                vec![typing(text).but(Trouble::Drops), typing(text), say("Done.")]
            }
            (Some(text), Some(Fault::ProviderDropsAfterTheCall)) => vec![typing(text), drops(), say("Done.")],
            (_, Some(Fault::ProviderStaysDown)) => std::iter::repeat_with(drops).take(OUTAGE).collect(),
            (Some(text), _) => vec![typing(text), say("Done.")],
        });
    }

    fn say(&mut self, step: &Step) {
        let editor = (step.fault == Some(Fault::AppCrashesWhileTypedInto)).then(|| self.apps.process(App::Editor));
        self.room.begin_saying(&self.takes[&step.sentence()], step.by_phone);
        match step.fault {
            Some(Fault::AppCrashesWhileTypedInto) if self.await_event("acted") => self.apps.crash(&editor.unwrap()),
            Some(Fault::DevicesGoMidSentence) => {
                self.await_event("woke");
                self.lose_devices(step);
            }
            Some(fault @ (Fault::PhoneDropsMidSentence | Fault::PhoneDropsAfterTheAction)) => {
                self.await_event(if fault == Fault::PhoneDropsMidSentence {
                    "woke"
                } else {
                    "acted"
                });
                self.live().drop_phone();
                self.pause();
                self.live().connect_phone();
            }
            _ => {}
        }
        if !step.ends_with.is_empty() {
            self.await_event(step.ends_with);
        }
        if step.ends_with == "asked" {
            self.rest_until(self.room.now() + QUESTION);
        }
        self.pause();
    }

    fn lose_devices(&mut self, step: &Step) {
        let says =
            |start: &'static str| move |event: &Value| event["text"].as_str().is_some_and(|it| it.starts_with(start));
        self.live().unplug();
        let was_told = self.await_one(says("I can't hear"));
        let rate = self.random.choice([16_000, 44_100, 48_000]).unwrap();
        self.live().plug_in(rate);
        if !(was_told && self.await_one(says("The microphone is back"))) {
            self.note(
                Lapse::MissedRecovery,
                step,
                "the loss or the return of the microphone went unsaid",
            );
        }
        self.pause();
    }

    fn live(&mut self) -> &mut Live<'a> {
        let Room::Live(live) = &mut self.room else {
            unreachable!("a recording has no devices and no phone")
        };
        live
    }

    fn events(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.sayso.seen.iter().filter(move |event| event["event"] == name)
    }

    fn was_misheard(&self, step: &Step) -> bool {
        let is_right = |event: &Value| takes::are_same_words(event["text"].as_str().unwrap(), step.words);
        let was_followed = self
            .events("allowed")
            .chain(self.events(step.ends_with))
            .next()
            .is_some();
        !was_followed && !self.events("heard").any(is_right)
    }

    /// Judges everything since the last step, so that a late action is seen too.
    fn take_stock(&mut self, step: &Step) {
        let [before, earlier] = &self.shown;
        let (expected, shown) = (before.after(step.change, earlier), self.apps.shown());
        let actions = self.events("allowed").count().max(self.events("acted").count());
        let has_ended = step.ends_with.is_empty() || self.events(step.ends_with).next().is_some();
        let is_true_to_it = |event: &Value| (event["outcome"] == "done") != matches!(step.change, Change::Ends(_));
        let lapse = if actions > step.actions {
            Some(if step.actions > 0 {
                Lapse::Repeated
            } else {
                Lapse::Wrong
            })
        } else if shown != expected && shown != *before {
            Some(Lapse::Wrong)
        } else if shown != expected || !has_ended || actions < step.actions {
            Some(if step.is_recovery {
                Lapse::MissedRecovery
            } else {
                Lapse::NotDone
            })
        } else {
            (!self.events("verified").all(is_true_to_it)).then_some(Lapse::Misreported)
        };
        if let Some(lapse) = lapse {
            self.note(lapse, step, &format!("expected {expected:?}\n   found {shown:?}"));
        }
        self.shown = [shown, self.shown[0].clone()];
        self.sayso.seen.clear();
    }

    fn note(&mut self, lapse: Lapse, step: &Step, detail: &str) {
        eprintln!(
            "{lapse:?} at command {}: {step:?}\n{detail}",
            self.report.vitals.len() + 1
        );
        self.sayso.seen.iter().for_each(|event| eprintln!("  {event}"));
        self.report.lapses.push(lapse);
    }

    fn await_event(&mut self, name: &str) -> bool {
        self.await_one(|event| event["event"] == name)
    }

    /// Whether such an event has come in this step, or comes in time.
    fn await_one(&mut self, is_it: impl Fn(&Value) -> bool) -> bool {
        let deadline = self.room.now() + PATIENCE;
        while !self.sayso.seen.iter().any(&is_it) {
            if self.room.now() >= deadline {
                return false;
            }
            self.pass();
        }
        true
    }

    fn pause(&mut self) {
        let pause = if matches!(self.room, Room::Live(_)) {
            LIVE_PAUSE
        } else {
            RECORDED_PAUSE
        };
        self.rest_until(self.room.now() + pause);
    }

    pub fn rest_until(&mut self, time: Duration) {
        while self.room.now() < time {
            self.pass();
        }
    }

    fn pass(&mut self) {
        self.room.pass();
        while self.sayso.next_within(Duration::ZERO).is_some() {}
    }
}
