//! One turn in progress: when to recognise it, what to report of it, and what its pause amounts to.

use std::time::Duration;

use sayso_pipeline::frames::Heard;
use sayso_pipeline::{Readiness, Turn};

use super::EndpointingOptions;
use super::activity::{FRAME_MS, VoiceActivity};
use super::foreground::{Foreground, Onset};
use super::own_voice::without_echo;
use super::recording::UtteranceAudio;
use super::waits::Standing;
use crate::hearing::recognition::ClipEnding;
use crate::hearing::{plain_words, samples_in};

/// Decibels below the turn's loudest frame. Quieter than this is an echo or a breath, whatever the detector says.
const RANGE: f32 = 36.0;
/// A voice this many decibels below the last one that said the wake phrase is not the owner's.
const FAINTER: f32 = 18.0;
/// A sound this far above the room's noise, this soon after voice, is a consonant that the detector missed.
const CONSONANT_LEVEL: f32 = 14.0;
const CONSONANT_MS: usize = 240;
/// Brief speech is read at the first gap, so that a whole command can close at once, and all speech again in a pause.
const BRIEF: usize = samples_in(4000);
const GAP_MS: usize = 48;
const PAUSE_MS: usize = 208;
/// Speech is first read this far in, so that it is known within a second whether it is for Sayso.
const FIRST_LOOK: usize = samples_in(850);
const LOOK_EVERY: usize = samples_in(900);
/// A turn with no wake phrase in a reading of this much will not get one.
const CHATTER: usize = samples_in(1700);
/// While Sayso is busy, this much of the latest chatter is read this often, in case it holds a "stop".
const EXCERPT: usize = samples_in(1600);
const EXCERPT_EVERY: usize = samples_in(500);
const STILL_SPEAKING: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Unknown,
    Sayso,
    Others,
}

pub struct Utterance {
    pub turn: Turn,
    pub recording: UtteranceAudio,
    pub began: Duration,
    pub ended: Duration,
    /// Of the audio itself, since the last speech.
    pub pause_ms: usize,
    since_voice_ms: usize,
    pub peak: f32,
    /// Other talk was going on when this began.
    pub background: Option<Foreground>,
    /// Counts of the source's frames: where it began, and how far its last reading went.
    pub first_frame: usize,
    pub read_until: usize,
    /// A louder voice came in before it was known who this is for.
    pub onset: Option<Onset>,
    pub follows_talk: bool,
    pub audience: Audience,
    /// It was for Sayso before a word of it was known, as after the talk button.
    pub invited: bool,
    /// What Sayso was saying meanwhile.
    pub own_words: Vec<String>,
    pub is_echo: bool,
    pub reading_under_way: bool,
    /// No more sound will come.
    pub cut: bool,
    pub broken: bool,
    /// The last report, and when its revision was first made.
    pub reported: Option<(Heard, Duration)>,
    pub readiness: Option<Readiness>,
    is_unsure: bool,
}

impl Utterance {
    pub fn new(turn: Turn, began: Duration, peak: f32, background: Option<Foreground>) -> Self {
        Self {
            turn,
            recording: UtteranceAudio::default(),
            began,
            ended: began,
            pause_ms: 0,
            since_voice_ms: 0,
            peak,
            background,
            first_frame: 0,
            read_until: 0,
            onset: None,
            follows_talk: false,
            audience: Audience::Unknown,
            invited: false,
            own_words: Vec::new(),
            is_echo: false,
            reading_under_way: false,
            cut: false,
            broken: false,
            reported: None,
            readiness: None,
            is_unsure: false,
        }
    }

    /// Takes each frame's level, and gives whether it can be this speaker's.
    pub fn hear_level(&mut self, level: f32) -> bool {
        self.background.iter_mut().for_each(|it| it.hear(level, self.peak));
        self.is_within_range(level)
    }

    fn is_within_range(&self, level: f32) -> bool {
        level >= self.peak - RANGE && !self.background.is_some_and(|it| it.is_silent())
    }

    pub fn counts_as_speech(&mut self, frame: VoiceActivity) -> bool {
        self.since_voice_ms = if frame.is_voice {
            0
        } else {
            self.since_voice_ms + FRAME_MS
        };
        let is_consonant = self.since_voice_ms <= CONSONANT_MS && frame.level >= frame.floor + CONSONANT_LEVEL;
        (frame.is_voice || is_consonant) && self.is_within_range(frame.level)
    }

    pub fn is_chatter(&self) -> bool {
        let (spoken, unread) = self.recording.spoken();
        self.audience == Audience::Others && (self.recording.is_excerpt || spoken - unread >= CHATTER)
    }

    fn is_skimmed(&self) -> bool {
        self.recording.is_excerpt && self.audience == Audience::Others
    }

    /// Stops keeping talk that is not for Sayso.
    pub fn skim(&mut self) {
        if self.is_chatter() && !self.reading_under_way {
            self.recording.keep_last(EXCERPT);
        }
    }

    /// Whether the last report was of the wake phrase alone, and is out of date. Unless `wake` is told, it takes that
    /// for a pause, and sounds its tone over the command.
    pub fn has_gone_on_after_summons(&self) -> bool {
        let is_stale =
            |heard: &Heard| heard.woke && heard.text.is_empty() && self.ended >= heard.ended + STILL_SPEAKING;
        self.reported.as_ref().is_some_and(|(heard, _)| is_stale(heard))
    }

    /// How the speech so far ends, as far as that is worth a reading.
    pub fn ending(&self) -> ClipEnding {
        // The longer the piece, the more a reading costs and the less likely a short gap is to be its end.
        let is_brief = self.recording.spoken().0 <= BRIEF;
        let may_be_command = self.audience == Audience::Sayso || !(self.background.is_some() || self.is_chatter());
        if self.cut || self.pause_ms >= PAUSE_MS {
            ClipEnding::Pause
        } else if self.pause_ms >= GAP_MS && is_brief && may_be_command {
            ClipEnding::Gap
        } else {
            ClipEnding::Speech
        }
    }

    /// Whether all that needs to be known of the speech so far is known.
    pub fn is_read(&self, is_vigilant: bool) -> bool {
        let is_read = self.recording.is_read(self.ending().max(ClipEnding::Gap));
        !self.reading_under_way && (is_read || (self.is_skimmed() && !is_vigilant))
    }

    pub fn wants_reading(&self, is_vigilant: bool) -> bool {
        let (spoken, unread) = self.recording.spoken();
        let due = match self.reported {
            _ if self.is_skimmed() => EXCERPT_EVERY,
            None => FIRST_LOOK,
            Some(_) => LOOK_EVERY.max(spoken / 2),
        };
        let is_due =
            self.ending() > ClipEnding::Speech || self.recording.has_backlog() || (unread >= due && self.pause_ms == 0);
        is_due && !self.reading_under_way && !self.is_read(is_vigilant)
    }

    /// The turn as it stands. The revision rises only when the words have changed, or their sound has become whole.
    pub fn report(&mut self, manner: &EndpointingOptions, owner_level: Option<f32>, now: Duration) -> Heard {
        let EndpointingOptions {
            wake_words,
            harmless_words,
            ..
        } = manner;
        let reading = self.recording.reading();
        let echo = without_echo(&reading.text, &self.own_words);
        self.is_echo = echo.is_some() && !reading.woke;
        self.is_unsure = reading.unsure;
        let said_it_itself = self
            .own_words
            .windows(wake_words.len().max(1))
            .any(|run| run == wake_words);
        let was_addressed = self.invited || reading.woke;
        let in_chatter = !was_addressed
            && self.follows_talk
            && self.background.is_some_and(|it| self.peak < it.talk + super::NEARER);
        let is_harmless = matches!(&plain_words(&reading.text)[..], [word] if harmless_words.contains(word));
        let is_faint = !was_addressed && !is_harmless && owner_level.is_some_and(|owner| self.peak < owner - FAINTER);
        let mut heard = Heard {
            doubtful: reading.unsure || echo.is_some() || self.recording.is_excerpt || in_chatter || is_faint,
            text: echo.filter(|_| self.is_echo || said_it_itself).unwrap_or(reading.text),
            revision: 1,
            began: self.began,
            ended: self.ended,
            woke: self.invited || (reading.woke && !said_it_itself),
            taught_over: reading.taught_over,
            broken: self.broken,
            acoustics: reading.acoustics,
            ..Heard::default()
        };
        let mut since = now;
        if let Some((last, last_since)) = &self.reported {
            let gains_sound = last.acoustics.is_none() && heard.acoustics.is_some();
            if (&last.text, last.woke) == (&heard.text, heard.woke) && !gains_sound {
                (heard.revision, since) = (last.revision, *last_since);
            } else {
                (heard.revision, self.readiness) = (last.revision + 1, None);
            }
        }
        self.reported = Some((heard.clone(), since));
        heard
    }

    pub fn standing(&self, dangling_words: &[String]) -> Standing {
        let words = self
            .reported
            .as_ref()
            .map(|(heard, _)| plain_words(&heard.text))
            .unwrap_or_default();
        Standing {
            addressed: self.audience == Audience::Sayso,
            is_chatter: self.is_echo || self.is_chatter(),
            words: words.len(),
            dangles: words.last().is_some_and(|last| dangling_words.contains(last)),
            is_unsure: self.is_unsure,
            readiness: self.readiness,
            ..Standing::default()
        }
    }
}
