//! A token bucket, with time as an input.

use std::time::Instant;

pub struct RateLimiter {
    each_second: f64,
    most: f64,
    left: f64,
    counted: Instant,
}

impl RateLimiter {
    pub fn new(each_second: f64, most: f64, now: Instant) -> Self {
        Self {
            each_second,
            most,
            left: most,
            counted: now,
        }
    }

    /// False, with nothing spent, if there is not that much left.
    pub fn spend(&mut self, amount: f64, now: Instant) -> bool {
        self.left = self.at(now);
        self.counted = now;
        let is_enough = self.left >= amount;
        if is_enough {
            self.left -= amount;
        }
        is_enough
    }

    pub fn is_untouched(&self, now: Instant) -> bool {
        self.at(now) >= self.most
    }

    fn at(&self, now: Instant) -> f64 {
        (self.left + now.duration_since(self.counted).as_secs_f64() * self.each_second).min(self.most)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_burst_is_allowed_once_and_a_long_rest_earns_no_more_than_one() {
        let start = Instant::now();
        let mut allowance = RateLimiter::new(2.0, 5.0, start);
        let mut taken = |seconds| {
            (0..99)
                .filter(|_| allowance.spend(1.0, start + Duration::from_secs(seconds)))
                .count()
        };
        assert_eq!([taken(0), taken(1), taken(3600)], [5, 2, 5]);
    }
}
