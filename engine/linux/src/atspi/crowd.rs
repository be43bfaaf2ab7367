//! Finds the children in sight among thousands. Chromium and GTK 3 take longer to give a child the later it comes,
//! so listing 10,000 holds the app up for seconds.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use futures::future::join_all;

use super::link::{ACCESSIBLE, AtspiElement, AtspiLink};
use super::vocabulary::AtspiState;

/// How many are asked about at once. The run in sight ends at this many in a row that are not.
const BATCH: i32 = 32;
/// Headers, footers and dialogs stay in sight at either end, wherever the rest is scrolled to.
const ENDS: i32 = 4;
const FINEST_STRIDE: i32 = 4;
const LONGEST_RUN: i32 = 2000;

/// Those in sight, their neighbours and both ends, in order.
pub async fn in_sight(link: &AtspiLink, parent: &AtspiElement, count: i32) -> Vec<AtspiElement> {
    let look = async |indices: Vec<i32>| -> Vec<(i32, AtspiElement, bool)> {
        let child = async |index: i32| {
            let child = link.element(parent, ACCESSIBLE, "GetChildAtIndex", &index).await?;
            let is_showing = link.states(&child).await.ok()?.has(AtspiState::Showing);
            Some((index, child, is_showing))
        };
        let inside = indices.into_iter().filter(|index| (0..count).contains(index));
        join_all(inside.map(child).collect::<Vec<_>>())
            .await
            .into_iter()
            .flatten()
            .collect()
    };
    let mut found = look((0..ENDS).chain(count - ENDS..count).collect()).await;
    for batch in search_order(count, link.last_in_sight.load(Relaxed)).chunks(BATCH as usize) {
        let Some((start, ..)) = look(batch.to_vec())
            .await
            .into_iter()
            .find(|(.., is_showing)| *is_showing)
        else {
            continue;
        };
        link.last_in_sight.store(start, Relaxed);
        for direction in [1, -1] {
            for first in (0..LONGEST_RUN).step_by(BATCH as usize) {
                let more = look((first..first + BATCH).map(|step| start + direction * step).collect()).await;
                let goes_on = more.iter().any(|(.., is_showing)| *is_showing);
                found.extend(more);
                if !goes_on {
                    break;
                }
            }
        }
        break;
    }
    found
        .into_iter()
        .map(|(index, child, _)| (index, child))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

/// Both ends, around where the last one was, and then everywhere at ever finer strides.
fn search_order(count: i32, last: i32) -> Vec<i32> {
    let (lowest, highest) = (ENDS, count - 1 - ENDS);
    let near = (0..BATCH).flat_map(|step| [last + step * FINEST_STRIDE, last - (step + 1) * FINEST_STRIDE]);
    let mut everywhere: Vec<_> = (lowest..highest).step_by(FINEST_STRIDE as usize).collect();
    everywhere.sort_by_key(|index| std::cmp::Reverse(index.trailing_zeros()));
    let all = [lowest, highest].into_iter().chain(near).chain(everywhere);
    all.filter(|index| (lowest..=highest).contains(index)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_met_the_sooner_the_longer_it_is_and_at_once_near_the_last() {
        let tries = |run: std::ops::Range<i32>, last| search_order(10_000, last).iter().position(|it| run.contains(it));
        assert!(tries(7001..7005, 0).is_some());
        assert!(tries(7001..7300, 0) < Some(128));
        assert!(tries(7001..7020, 6980) < Some(BATCH as usize));
    }
}
