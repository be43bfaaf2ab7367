//! The regression check. Each clip is compared with itself, which takes the differences between clips out of the noise.

use crate::figures::{Report, Spread};
use crate::trial::{Grade, Trial};

/// The median clip may be this much slower.
const NOISE_MS: f64 = 25.0;

/// Each way in which `now` is worse than `baseline`, as a sentence.
pub fn regressions(baseline: &Report, now: &Report) -> Vec<String> {
    let namesake = |trial: &Trial| {
        baseline
            .trials
            .iter()
            .find(|old| (&old.say, &old.speaker) == (&trial.say, &trial.speaker))
    };
    let pairs: Vec<(&Trial, &Trial)> = now
        .trials
        .iter()
        .filter_map(|new| Some((namesake(new)?, new)))
        .collect();
    if pairs.is_empty() {
        return vec!["the baseline has none of these clips, so nothing could be compared".to_owned()];
    }
    let slowdown = Spread::of(pairs.iter().filter_map(|(old, new)| Some(new.ms? - old.ms?)));
    let slower = slowdown
        .filter(|it| it.p50 > NOISE_MS)
        .map(|it| format!("the median clip is {:.0} ms slower", it.p50));
    // A clip on the edge goes either way from run to run.
    let more = |what: &str, allowed: usize, is: fn(&Trial) -> bool| {
        let (old, new) = (
            pairs.iter().filter(|it| is(it.0)).count(),
            pairs.iter().filter(|it| is(it.1)).count(),
        );
        (new > old + allowed).then(|| format!("{new} of {} clips {what}, against {old}", pairs.len()))
    };
    let worse = [
        more("were not done right", (pairs.len() / 25).max(2), |trial| {
            trial.grade != Grade::Right
        }),
        more("led to a wrong action", (pairs.len() / 100).max(1), |trial| {
            trial.grade == Grade::Wrong
        }),
        more("were cut off", (pairs.len() / 50).max(1), |trial| trial.cut_off),
    ];
    slower.into_iter().chain(worse.into_iter().flatten()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fifty clips that differ widely from each other, and by up to 20 ms from run to run.
    fn run(seed: u64, delay: f64, missed: usize) -> Report {
        let mut random = fastrand::Rng::with_seed(seed);
        let trial = |index: usize| Trial {
            say: format!("<b>{index}"),
            speaker: String::new(),
            kind: Default::default(),
            heard: String::new(),
            said: String::new(),
            grade: if index < missed { Grade::Nothing } else { Grade::Right },
            cut_off: false,
            ms: Some(100.0 + 10.0 * index as f64 + 20.0 * random.f64() + delay).filter(|_| index >= missed),
            stages: [("listen".to_owned(), 80.0), ("first input".to_owned(), 95.0)].into(),
        };
        Report::new("test".to_owned(), (0..50).map(trial).collect())
    }

    #[test]
    fn noise_passes_and_a_delay_or_lost_accuracy_fails() {
        let baseline = run(0, 0.0, 1);
        assert!((1..=10).all(|seed| regressions(&baseline, &run(seed, 0.0, seed as usize % 3)).is_empty()));
        assert!(regressions(&baseline, &run(1, 50.0, 1))[0].contains("ms slower"));
        assert_eq!(
            regressions(&baseline, &run(1, 0.0, 6)),
            ["6 of 50 clips were not done right, against 1"]
        );
    }

    #[test]
    fn a_report_gives_each_stage_its_own_share_and_shows_text_as_text() {
        let report = run(0, 0.0, 5);
        assert_eq!(
            (report.stages["listen"].p50, report.stages["first input"].p50),
            (80.0, 15.0)
        );
        assert!(report.to_string().contains("right 45 (90.0%)"));
        let page = report.to_html().unwrap();
        assert!(page.contains("&lt;b&gt;7") && page.contains(r#"<i style="--colour: 0"></i>listen"#));
    }

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let spread = Spread::of((1..=200).map(f64::from)).unwrap();
        assert_eq!((spread.p50, spread.p90, spread.p99), (100.0, 180.0, 198.0));
        assert!(Spread::of([]).is_none());
    }
}
