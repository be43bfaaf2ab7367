//! The last turns, as the debug page shows them. A turn is shown only once it has proved to be for Sayso.

use std::collections::VecDeque;
use std::time::Duration;

use jiff::Timestamp;
use sayso_pipeline::{Event, Record, Signal, Source, Turn};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const TURNS_KEPT: usize = 30;
const NOTICES_KEPT: usize = 5;
/// For the steps and the spans of one turn; a long workflow has more.
const DETAILS_KEPT: usize = 200;
/// Stands in the waterfall for the stages that make and play speech, whose frames are not reported one by one.
const VOICE: &str = "voice";

/// The time that one stage had the turn, in milliseconds from the end of the speech.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Span {
    stage: String,
    from: f64,
    to: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct HistoryTurn {
    /// `None` for a turn of an earlier run.
    #[serde(skip)]
    turn: Option<Turn>,
    #[serde(skip)]
    ended: Option<Duration>,
    at: Timestamp,
    source: String,
    text: String,
    /// The person is still speaking.
    is_open: bool,
    /// Events, each with `ms` from the end of the speech.
    steps: Vec<Value>,
    spans: Vec<Span>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    turns: VecDeque<HistoryTurn>,
    #[serde(skip)]
    undecided: VecDeque<HistoryTurn>,
    #[serde(skip)]
    pub live: Live,
}

/// What holds for this run alone.
#[derive(Clone, Default, Serialize)]
pub struct Live {
    /// Rises with each change that the page shows.
    pub revision: u64,
    /// Turns that were not for Sayso. Nothing else is kept of them.
    ignored: u64,
    /// The desk's, once it has changed.
    mode: Option<String>,
    /// Failures that belong to no turn.
    notices: VecDeque<String>,
}

impl HistoryTurn {
    fn new(turn: Turn) -> Self {
        let source = match turn.source {
            Source::Phone(number) => format!("phone {number}"),
            other => json!(other).as_str().unwrap_or_default().to_owned(),
        };
        let (text, steps, spans) = Default::default();
        Self {
            turn: Some(turn),
            ended: None,
            at: Timestamp::now(),
            source,
            text,
            is_open: true,
            steps,
            spans,
        }
    }

    fn elapsed(&self, now: Duration) -> Option<f64> {
        self.ended
            .map(|ended| now.saturating_sub(ended).as_micros() as f64 / 1000.0)
    }

    fn hop(&mut self, stage: &str, now: Duration) {
        let Some(to) = self.elapsed(now) else { return };
        let (from, has_room) = (
            self.spans.last().map_or(0.0, |span| span.to),
            self.spans.len() < DETAILS_KEPT,
        );
        match self.spans.last_mut() {
            Some(last) if last.stage == stage => last.to = to,
            _ if has_room => self.spans.push(Span {
                stage: stage.to_owned(),
                from,
                to,
            }),
            _ => {}
        }
    }

    fn note(&mut self, Record { event, at, .. }: &Record) {
        match event {
            Event::Hop { stage, .. } => self.hop(stage, *at),
            Event::Hearing { text } | Event::Heard { text } => self.text.clone_from(text),
            _ => {
                if matches!(event, Event::Said { .. }) {
                    self.hop(VOICE, *at);
                }
                let mut step = json!(event);
                step["ms"] = json!(self.elapsed(*at));
                self.steps.drain(..self.steps.len().saturating_sub(DETAILS_KEPT - 1));
                self.steps.push(step);
            }
        }
    }
}

fn push_within<T>(list: &mut VecDeque<T>, item: T, limit: usize) {
    list.push_front(item);
    list.truncate(limit);
}

impl History {
    /// True if the page has something new to show. So is the result of [`Self::observe`].
    pub fn signal(&mut self, signal: &Signal, now: Duration) -> bool {
        match *signal {
            Signal::SpeechStarted(turn) => push_within(&mut self.undecided, HistoryTurn::new(turn), TURNS_KEPT),
            Signal::SpeechEnded(turn) => {
                let entries = self.undecided.iter_mut().chain(&mut self.turns);
                for entry in entries.filter(|entry| entry.turn == Some(turn)) {
                    (entry.ended, entry.is_open) = (Some(now), false);
                }
                return self.shown(turn).is_some() && self.changed();
            }
            _ => {}
        }
        false
    }

    pub fn observe(&mut self, record: &Record) -> bool {
        let turn = record.turn;
        if let (Event::Mode { mode }, Source::Desk) = (&record.event, turn.source) {
            self.live.mode = Some(mode.clone());
        }
        match &record.event {
            Event::Error { text } if turn.number == 0 => {
                push_within(&mut self.live.notices, text.clone(), NOTICES_KEPT)
            }
            Event::Mode { .. } if turn.number == 0 => {}
            _ if turn.number == 0 => return false,
            Event::Ignored { .. } => {
                self.live.ignored += 1;
                self.undecided.retain(|entry| entry.turn != Some(turn));
                self.turns.retain(|entry| entry.turn != Some(turn));
            }
            event => {
                let waiting = self.undecided.iter().position(|entry| entry.turn == Some(turn));
                if let (Some(at), Event::Hop { .. } | Event::Woke) = (waiting, event) {
                    self.undecided[at].note(record);
                    return false;
                }
                // A stage that decides in the cloud may begin a turn of its own.
                let is_unknown = matches!(event, Event::Heard { .. }) && self.shown(turn).is_none();
                let begun = || HistoryTurn {
                    ended: Some(record.at),
                    is_open: false,
                    ..HistoryTurn::new(turn)
                };
                if let Some(entry) = waiting
                    .and_then(|at| self.undecided.remove(at))
                    .or(is_unknown.then(begun))
                {
                    push_within(&mut self.turns, entry, TURNS_KEPT);
                }
                let Some(entry) = self.shown(turn) else { return false };
                entry.note(record);
            }
        }
        self.changed()
    }

    pub fn clear(&mut self) {
        self.turns.clear();
        self.live.notices.clear();
        self.changed();
    }

    /// Drops the turns that began before `time`. True if there were any.
    pub fn forget_before(&mut self, time: Timestamp) -> bool {
        let count = self.turns.len();
        self.turns.retain(|entry| entry.at > time);
        self.turns.len() < count && self.changed()
    }

    fn shown(&mut self, turn: Turn) -> Option<&mut HistoryTurn> {
        self.turns.iter_mut().find(|entry| entry.turn == Some(turn))
    }

    fn changed(&mut self) -> bool {
        self.live.revision += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(history: &mut History, number: u64, events: impl IntoIterator<Item = (u64, Event)>) {
        let turn = Turn {
            number,
            source: Source::Desk,
        };
        history.signal(&Signal::SpeechStarted(turn), Duration::ZERO);
        history.signal(&Signal::SpeechEnded(turn), Duration::from_millis(1000));
        for (ms, event) in events {
            history.observe(&Record {
                event,
                turn,
                at: Duration::from_millis(ms),
                file: None,
            });
        }
    }

    fn hop(stage: &str) -> Event {
        Event::Hop {
            stage: stage.into(),
            port: "out",
        }
    }

    #[test]
    fn each_stage_is_charged_the_time_since_the_one_before() {
        let mut history = History::default();
        let (heard, said) = (
            Event::Heard { text: "save".into() },
            Event::Said { text: "Saved.".into() },
        );
        play(
            &mut history,
            1,
            [
                (1002, hop("wake")),
                (1003, heard),
                (1010, hop("llm")),
                (1012, hop("llm")),
                (1100, said),
            ],
        );
        let spans: Vec<_> = history.turns[0]
            .spans
            .iter()
            .map(|it| (it.stage.as_str(), it.from, it.to))
            .collect();
        assert_eq!(spans, [("wake", 0.0, 2.0), ("llm", 2.0, 12.0), ("voice", 12.0, 100.0)]);
    }

    #[test]
    fn talk_that_was_not_for_sayso_leaves_no_words_and_pushes_out_no_turn() {
        let mut history = History::default();
        (1..=40).for_each(|number| {
            play(
                &mut history,
                number,
                [(
                    1000,
                    Event::Heard {
                        text: number.to_string(),
                    },
                )],
            )
        });
        let ignored = || Event::Ignored {
            why: "no wake phrase".into(),
        };
        (41..=90).for_each(|number| play(&mut history, number, [(1000, hop("listen")), (1000, ignored())]));
        assert_eq!(
            (
                history.turns.len(),
                history.turns[0].text.as_str(),
                history.live.ignored
            ),
            (30, "40", 50)
        );
        play(
            &mut history,
            91,
            [(1000, Event::Hearing { text: "private".into() }), (1000, ignored())],
        );
        assert!(!json!(history).to_string().contains("private"));
    }
}
