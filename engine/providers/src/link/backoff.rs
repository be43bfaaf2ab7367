//! How long to wait before trying again, and when to stop.

use std::time::Duration;

use super::Fault;

const FIRST_WAIT: Duration = Duration::from_millis(250);
/// Nobody waits longer than this for a spoken command.
const LONGEST_WAIT: Duration = Duration::from_secs(8);

#[derive(Clone, Debug)]
pub struct Backoff {
    retries: u32,
    used: u32,
}

impl Backoff {
    pub fn new(retries: u32) -> Self {
        Self { retries, used: 0 }
    }

    /// The wait before the next try, or `None` to give up.
    pub fn after(&mut self, fault: &Fault) -> Option<Duration> {
        if !fault.is_passing() || self.used >= self.retries {
            return None;
        }
        let doubled = FIRST_WAIT
            .saturating_mul(2_u32.saturating_pow(self.used))
            .min(LONGEST_WAIT);
        self.used += 1;
        match fault {
            Fault::RateLimited {
                retry_after: Some(asked),
            } => Some(*asked).filter(|asked| *asked <= LONGEST_WAIT),
            _ => Some(doubled.mul_f64(1.0 - fastrand::f64() / 4.0)),
        }
    }

    /// Whether the last wait was the first since things worked: the moment to tell the person.
    pub fn is_first_retry(&self) -> bool {
        self.used == 1
    }

    /// Call it once the provider has really answered: a socket may open and then fail every time.
    pub fn reset(&mut self) {
        self.used = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_and_then_end() {
        let mut backoff = Backoff::new(4);
        let waits: Vec<_> = std::iter::from_fn(|| backoff.after(&Fault::Dropped)).collect();
        assert_eq!(waits.len(), 4);
        assert!(waits.is_sorted_by(|earlier, later| earlier < later));
    }

    #[test]
    fn a_bad_key_is_never_retried_and_a_servers_own_wait_is_obeyed() {
        let mut backoff = Backoff::new(4);
        assert_eq!(backoff.after(&Fault::BadKey { variable: "KEY".into() }), None);
        let limited = |seconds| Fault::RateLimited {
            retry_after: Some(Duration::from_secs(seconds)),
        };
        assert_eq!(backoff.after(&limited(2)), Some(Duration::from_secs(2)));
        assert_eq!(backoff.after(&limited(600)), None);
    }
}
