//! Makes turns out of one source's sound. A state machine with no I/O: sound, readings and time go in, effects come out.

mod activity;
mod foreground;
mod muting;
mod own_voice;
mod recording;
#[cfg(test)]
mod tests;
mod utterance;
mod waits;

use std::time::Duration;

use sayso_pipeline::frames::Heard;
use sayso_pipeline::{Expectation, Signal, Source, Turn};

use super::recognition::{Clip, ClipEnding, Recognition};
pub use activity::{Detector, FRAME};
use activity::{FRAME_MS, VoiceActivity};
use foreground::{Foreground, History, Onset};
use muting::{MuteWatch, SpeechLevel};
use own_voice::OwnVoice;
pub use recording::Ticket;
use utterance::{Audience, Utterance};
pub use waits::Waits;

/// Frames of voice in a row that begin a turn, or go on with one after a good pause.
const ONSET_FRAMES: usize = 3;
/// Frames kept from before a turn is noticed. The recogniser goes astray on much more silence than this.
const LEAD_FRAMES: usize = 16;
/// Of a longer pause only this much is recorded.
const GOOD_PAUSE_MS: usize = 240;
/// A voice this many decibels above other talk is someone nearer the microphone.
const NEARER: f32 = 9.0;
/// A rise in level sooner than this into a turn is its own first syllable.
const FIRST_SYLLABLE: usize = 240 / FRAME_MS;
/// How much of a louder voice must have been read with what came before it, to know that no wake phrase spans the two.
const READ_ACROSS: usize = 400 / FRAME_MS;

/// How long other talk still counts as going on.
const BACKGROUND_LASTS: Duration = Duration::from_millis(3000);
/// Words that come sooner than this after other talk are taken to be part of it.
const TALK_GAP: Duration = Duration::from_millis(800);
/// A source that sends nothing for this long has stopped.
const STALL: Duration = Duration::from_millis(1500);
/// How long the stage that decides gets to assess words that were recognised late.
const ASSESSMENT_GRACE: Duration = Duration::from_millis(400);

/// What the machine asks of the stage around it.
pub trait Effects {
    /// Mints a turn and announces it.
    fn begin(&mut self, source: Source) -> Turn;
    fn read(&mut self, turn: Turn, ticket: Ticket, clip: Clip);
    /// A final report also ends the turn.
    fn report(&mut self, turn: Turn, heard: Heard);
}

/// What all sources share.
#[derive(Clone, Debug)]
pub struct EndpointingOptions {
    pub waits: Waits,
    pub patience: f32,
    pub wake_words: Vec<String>,
    pub dangling_words: Vec<String>,
    pub harmless_words: Vec<String>,
    pub is_acting: bool,
    /// The sound is from a microphone, not a recording.
    pub is_live: bool,
}

/// The moment at which the machine is called.
pub struct Moment<'a> {
    pub now: Duration,
    pub manner: &'a EndpointingOptions,
    pub effects: &'a mut dyn Effects,
}

#[derive(Default)]
pub struct Turns {
    source: Source,
    history: History,
    voice_run: usize,
    current: Option<Utterance>,
    last_frame: Duration,
    expected: Vec<Expectation>,
    held: bool,
    own_voice: OwnVoice,
    owner_level: Option<f32>,
    /// The level of the last talk that was not for Sayso, and when it ended.
    background: Option<(f32, Duration)>,
    /// Sound was lost at this time, so speech that follows at once has lost its start.
    lost: Option<Duration>,
    muting: MuteWatch,
}

impl Turns {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            ..Self::default()
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.current
            .as_ref()
            .filter(|current| !current.cut)
            .map(|_| self.last_frame + STALL)
    }

    pub fn frame(&mut self, samples: &[f32; FRAME], activity: VoiceActivity, at: &mut Moment) {
        if at.now >= std::mem::replace(&mut self.last_frame, at.now) + STALL {
            self.history.clear();
            self.voice_run = 0;
        }
        self.watch_for_muting(samples, activity, at.manner.is_live);
        let is_in_range = self.current.as_mut().is_none_or(|it| it.hear_level(activity.level));
        let is_voice = activity.is_voice && is_in_range;
        self.voice_run = if is_voice { self.voice_run + 1 } else { 0 };
        self.history.push(samples, activity.level);
        if let Some(onset) = self.nearer_speaker(is_voice, at.now) {
            self.close(at);
            self.background = Some((onset.talk, at.now));
            self.begin(self.history.count - onset.start, at);
        } else if self.current.is_some() {
            self.record(activity, at.now);
        } else if self.voice_run >= ONSET_FRAMES {
            self.begin(LEAD_FRAMES, at);
        }
        self.advance(at);
    }

    fn watch_for_muting(&mut self, samples: &[f32; FRAME], activity: VoiceActivity, is_live: bool) {
        // The echo canceller also silences a voice, while Sayso speaks.
        let current = self
            .current
            .as_mut()
            .filter(|it| !it.cut && !self.own_voice.is_playing());
        let speech = current.as_ref().map(|it| SpeechLevel {
            peak: it.peak,
            length_ms: it.ended.saturating_sub(it.began).as_millis() as usize,
            pause_ms: it.pause_ms,
            is_live,
        });
        if self.muting.hear(samples, activity, speech)
            && let Some(current) = current
        {
            current.broken = true;
        }
    }

    /// Where someone nearer began to speak over this turn, once it is known to be talk that is not for Sayso.
    fn nearer_speaker(&mut self, is_voice: bool, now: Duration) -> Option<Onset> {
        let count = self.history.count;
        let current = self.current.as_mut().filter(|it| it.audience != Audience::Sayso)?;
        if is_voice && count >= current.first_frame + FIRST_SYLLABLE && current.onset.is_none() {
            current.onset = self.history.onset(current.first_frame);
            if current.audience == Audience::Others && now - current.began >= Duration::from_millis(600) {
                return current.onset;
            }
        }
        // An answer is not cut from the words before it, which may take it back.
        let is_read = |onset: &mut Onset| !current.reading_under_way && current.read_until >= onset.start + READ_ACROSS;
        let may_be_for_sayso = current.reported.as_ref().is_none_or(|(heard, _)| heard.woke);
        current
            .onset
            .take_if(is_read)
            .filter(|_| self.expected.is_empty() && !may_be_for_sayso)
    }

    /// With this many of the latest frames.
    fn begin(&mut self, frames: usize, at: &mut Moment) {
        let spoken = ONSET_FRAMES + frames.saturating_sub(LEAD_FRAMES);
        let began = at.now.saturating_sub(Duration::from_millis((spoken * FRAME_MS) as u64));
        let background = self
            .background
            .filter(|(_, ended)| began < *ended + BACKGROUND_LASTS)
            .map(|(level, _)| Foreground::over(level));
        let peak = self
            .history
            .last(frames)
            .map(|(_, level)| *level)
            .fold(f32::MIN, f32::max);
        let mut utterance = Utterance::new(at.effects.begin(self.source), began, peak, background);
        utterance.first_frame = self.history.count.saturating_sub(spoken);
        self.history
            .last(frames)
            .for_each(|(samples, _)| utterance.recording.push(samples, true));
        utterance.ended = at.now;
        utterance.follows_talk = self.background.is_some_and(|(_, ended)| began < ended + TALK_GAP);
        utterance.own_words = self.own_voice.audible(began).to_vec();
        utterance.broken = self
            .lost
            .take()
            .is_some_and(|lost| began < lost + Duration::from_millis(100));
        self.current = Some(utterance);
    }

    fn record(&mut self, activity: VoiceActivity, now: Duration) {
        let Some(current) = self.current.as_mut().filter(|current| !current.cut) else {
            return;
        };
        let in_good_pause = current.pause_ms >= GOOD_PAUSE_MS;
        let is_speech = current.counts_as_speech(activity) && (!in_good_pause || self.voice_run >= ONSET_FRAMES);
        let mut unrecorded = usize::from(!in_good_pause);
        if in_good_pause && is_speech {
            current.recording.resume();
            let is_fresh = current.recording.spoken().0 == 0;
            unrecorded = if is_fresh {
                LEAD_FRAMES
            } else {
                (current.pause_ms - GOOD_PAUSE_MS) / FRAME_MS + 1
            };
        }
        // Other talk in the speaker's pause would be read as more of their words.
        let is_only_talk = current.background.is_some_and(|it| it.is_silent());
        for (samples, _) in self.history.last(unrecorded.min(LEAD_FRAMES)) {
            current
                .recording
                .push(if is_only_talk { &[0.0; FRAME] } else { samples }, is_speech);
        }
        if is_speech {
            (current.pause_ms, current.ended, current.peak) = (0, now, current.peak.max(activity.level));
        } else {
            current.pause_ms += FRAME_MS;
        }
    }

    pub fn accept(&mut self, turn: Turn, ticket: Ticket, mut reading: Recognition, at: &mut Moment) {
        let Some(current) = self.current.as_mut().filter(|current| current.turn == turn) else {
            return;
        };
        // A take need be no word, so only a faint sound or other talk makes it doubtful.
        reading.unsure &= self.expected.last() != Some(&Expectation::Take);
        current.reading_under_way = false;
        current.recording.accept(ticket, reading);

        at.effects
            .report(turn, current.report(at.manner, self.owner_level, at.now));
        // Otherwise the turn is left for the next frame, so that the report has its answer before the pause is judged.
        if current.cut {
            self.advance(at);
        }
    }

    pub fn tick(&mut self, at: &mut Moment) {
        if self.deadline().is_some_and(|deadline| deadline <= at.now) {
            if let Some(current) = &mut self.current {
                current.cut = true;
                current.broken |= current.pause_ms < GOOD_PAUSE_MS;
            }
            self.advance(at);
        }
    }

    pub fn signal(&mut self, signal: &Signal, at: &mut Moment) {
        let source = self.source;
        let current = self.current.as_mut();
        match (signal, current) {
            (Signal::Addressed(turn), Some(current)) if *turn == current.turn => {
                current.invited |= current.reported.is_none();
                current.audience = Audience::Sayso;
            }
            (Signal::Dismissed(turn), Some(current)) if *turn == current.turn => current.audience = Audience::Others,
            (
                Signal::Assessed {
                    turn,
                    revision,
                    readiness,
                },
                Some(current),
            ) if *turn == current.turn
                && current
                    .reported
                    .as_ref()
                    .is_some_and(|(heard, _)| heard.revision == *revision) =>
            {
                current.readiness = Some(*readiness);
                self.advance(at);
            }
            (Signal::AudioLost(from), current) if *from == source => {
                self.lost = Some(at.now);
                current.into_iter().for_each(|current| current.broken = true);
            }
            (Signal::Talk { source: from, open }, current) if *from == source => {
                self.held = *open;
                current.into_iter().for_each(|current| current.cut |= !open);
                self.advance(at);
            }
            (Signal::Expecting { turn, what, .. }, _) if turn.source == source => {
                self.expected.retain(|expected| expected != what);
                self.expected.push(*what);
            }
            (Signal::Settled { turn, what }, _) if turn.source == source => self.expected.retain(|it| it != what),
            (
                Signal::Speaking {
                    turn, text: Some(text), ..
                },
                current,
            ) if turn.source == source => {
                self.own_voice.began(text, at.now);
                // A turn that was for Sayso before the reply began is the person's, even if the reply quotes it.
                if let Some(current) = current.filter(|current| current.audience != Audience::Sayso) {
                    current.own_words = self.own_voice.audible(at.now).to_vec();
                }
            }
            (Signal::Delivered { turn, played, .. }, _) if turn.source == source => {
                self.own_voice.ended(*played, at.now)
            }
            _ => {}
        }
    }

    /// Starts a reading or closes the turn, if either is due.
    fn advance(&mut self, at: &mut Moment) {
        let is_vigilant = at.manner.is_acting || self.own_voice.is_playing() || !self.expected.is_empty();
        let expected = self.expected.last().copied();
        let Some(current) = &mut self.current else { return };
        current.skim();
        if current.has_gone_on_after_summons() {
            at.effects
                .report(current.turn, current.report(at.manner, self.owner_level, at.now));
        }
        if current.wants_reading(is_vigilant) {
            let (ticket, clip) = current.recording.next_clip(current.ending());
            let is_dictation = expected == Some(Expectation::Dictation);
            (current.reading_under_way, current.read_until) = (true, self.history.count);
            at.effects.read(current.turn, ticket, Clip { is_dictation, ..clip });
        } else if current.is_read(is_vigilant) && (current.cut || (self.voice_run == 0 && current.pause_ms > 0)) {
            let standing = waits::Standing {
                expected,
                held: self.held,
                ..current.standing(&at.manner.dangling_words)
            };
            let wait = at.manner.waits.pause_that_ends(standing, at.manner.patience);
            let is_fresh = current
                .reported
                .as_ref()
                .is_some_and(|(_, since)| at.now < *since + ASSESSMENT_GRACE);
            let awaits_assessment = standing.addressed && standing.readiness.is_none() && is_fresh;
            if current.cut || (current.pause_ms as u128 >= wait.as_millis() && !awaits_assessment) {
                self.close(at);
            }
        }
    }

    /// Ends the turn at once, as when its scene is over.
    pub fn abandon(&mut self, at: &mut Moment) {
        self.current.iter_mut().for_each(|current| current.broken = true);
        self.close(at);
    }

    fn close(&mut self, at: &mut Moment) {
        let Some(mut current) = self.current.take() else { return };

        let mut heard = current.report(at.manner, self.owner_level, at.now);
        heard.doubtful |= !current.recording.is_read(ClipEnding::Gap);
        if heard.woke {
            self.owner_level = Some(current.peak);
            // The talk that it was said over goes on, and is no follow-up.
            let talk = current
                .background
                .filter(|it| current.peak >= it.talk + foreground::LOUDER);
            self.background = talk.map(|it| (it.talk, at.now)).or(self.background);
        } else if current.audience == Audience::Others && current.own_words.is_empty() {
            let is_talk = current.is_chatter() || super::plain_words(&heard.text).len() > 2;
            if is_talk || current.background.is_some() || current.pause_ms == 0 {
                self.background = Some((current.peak, current.ended));
            }
        }
        at.effects.report(
            current.turn,
            Heard {
                is_final: true,
                ..heard
            },
        );
    }
}

/// The stretches of speech in a recording, each with a little silence around it.
pub fn utterances(samples: &[f32]) -> Vec<&[f32]> {
    let mut detector = Detector::default();
    let frames = samples.as_chunks().0.iter().enumerate();
    let voiced: Vec<usize> = frames
        .filter(|(_, frame)| detector.measure(frame).is_voice)
        .map(|(at, _)| at)
        .collect();
    let runs = voiced
        .chunk_by(|a, b| (b - a) * FRAME_MS < 500)
        .filter(|run| run.len() >= 3 * ONSET_FRAMES);
    let around = |run: &[usize]| {
        let start = (run[0] + ONSET_FRAMES).saturating_sub(LEAD_FRAMES) * FRAME;
        &samples[start..samples.len().min((run[run.len() - 1] + LEAD_FRAMES / 2) * FRAME)]
    };
    runs.map(around).collect()
}
