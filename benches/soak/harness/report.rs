//! What a soak found.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::plan::Fault;

/// A steady run says at most one sentence again in this many commands.
const COMMANDS_PER_REPEAT: usize = 50;
/// Fewer commands than this are all warming up.
const LONG_ENOUGH: usize = 200;
/// How much each of [`Vitals::figures`] may rise from the second fifth of the run to the last.
const FLAT: [(&str, usize); 4] = [
    ("Resident memory, MB", 10),
    ("Threads", 1),
    ("File handles", 2),
    ("Handles on the store's tables", 48),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lapse {
    Wrong,
    Repeated,
    MissedRecovery,
    NotDone,
    /// The verdict that Sayso gave is not what the app shows.
    Misreported,
}

#[derive(Clone, Copy, Debug)]
pub struct Vitals {
    megabytes: usize,
    peak: usize,
    threads: usize,
    handles: usize,
    /// RocksDB adds up to 12 at each flush, and merges them at every fourth.
    tables: usize,
}

impl Vitals {
    pub fn of(process: u32) -> Self {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let field = |name| {
            status
                .lines()
                .find_map(|it| it.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
        };
        let [resident, peak, threads]: [usize; 3] =
            ["VmRSS:", "VmHWM:", "Threads:"].map(|it| field(it).expect("Sayso is running"));
        let [megabytes, peak] = [resident, peak].map(|kibibytes| kibibytes * 1024 / 1_000_000);
        let open = std::fs::read_dir(format!("/proc/{process}/fd")).unwrap();
        let open: Vec<_> = open.filter_map(|handle| handle.ok()?.path().read_link().ok()).collect();
        let tables = open
            .iter()
            .filter(|file| file.extension().is_some_and(|ending| ending == "sst"))
            .count();
        Self {
            megabytes,
            peak,
            threads,
            handles: open.len() - tables,
            tables,
        }
    }

    fn figures(&self) -> [usize; 4] {
        [self.megabytes, self.threads, self.handles, self.tables]
    }
}

#[derive(Default)]
pub struct Report {
    pub audio_time: Duration,
    pub wall_time: Duration,
    pub faults: BTreeMap<Fault, usize>,
    pub lapses: Vec<Lapse>,
    /// Sentences that were misheard or not heard at all, did nothing, and were said again.
    pub misheard: usize,
    /// After each command.
    pub vitals: Vec<Vitals>,
}

impl Report {
    pub fn is_steady(&self) -> bool {
        let repeats_are_rare = self.misheard <= self.vitals.len().div_ceil(COMMANDS_PER_REPEAT);
        self.lapses.is_empty()
            && repeats_are_rare
            && (self.vitals.len() < LONG_ENOUGH || (0..FLAT.len()).all(|it| self.is_flat(it)))
    }

    /// The median of each fifth of the run.
    fn course(&self, figure: usize) -> Vec<usize> {
        let median = |fifth: &[Vitals]| {
            let mut values: Vec<_> = fifth.iter().map(|vitals| vitals.figures()[figure]).collect();
            *values.select_nth_unstable(fifth.len() / 2).1
        };
        self.vitals
            .chunks(self.vitals.len().div_ceil(5).max(1))
            .map(median)
            .collect()
    }

    fn is_flat(&self, figure: usize) -> bool {
        matches!(self.course(figure)[..], [_, warm, .., last] if last <= warm + FLAT[figure].1)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use Lapse::*;
        let (hours, minutes) = (
            self.audio_time.as_secs_f64() / 3600.0,
            self.wall_time.as_secs_f64() / 60.0,
        );
        writeln!(
            out,
            "{} commands in {hours:.2} hours of audio, which took {minutes:.1} minutes\n",
            self.vitals.len()
        )?;
        for (fault, count) in &self.faults {
            writeln!(out, "{:<36}{count:>5}", format!("{fault:?}"))?;
        }
        writeln!(
            out,
            "\n{:<36}{:>5}",
            "Misheard or unheard, and said again", self.misheard
        )?;
        for lapse in [Wrong, Repeated, MissedRecovery, NotDone, Misreported] {
            writeln!(
                out,
                "{:<36}{:>5}",
                format!("{lapse:?}"),
                self.lapses.iter().filter(|it| **it == lapse).count()
            )?;
        }
        writeln!(out, "\nThe median of each fifth of the run")?;
        for (figure, (name, _)) in FLAT.iter().enumerate() {
            writeln!(
                out,
                "{name:<36}{}",
                String::from_iter(self.course(figure).iter().map(|it| format!("{it:>5}")))
            )?;
        }
        writeln!(
            out,
            "\n{:<36}{:>5}",
            "Peak memory, MB",
            self.vitals.last().map_or(0, |it| it.peak)
        )?;
        write!(out, "\n{}", if self.is_steady() { "Steady." } else { "Not steady." })
    }
}
