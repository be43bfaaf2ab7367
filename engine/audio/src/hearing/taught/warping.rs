//! Compares two sounds by dynamic time warping, so that the speed of either makes no difference.

/// One sound is not another that is this many times as long.
const MOST_STRETCH: f32 = 2.5;

/// A sound's rows of features, each with its length.
#[derive(Clone)]
pub struct Trace(Vec<(Vec<i8>, f32)>);

fn dot(one: &[i8], other: &[i8]) -> f32 {
    let products = one.iter().zip(other).map(|(a, b)| i32::from(*a) * i32::from(*b));
    products.sum::<i32>() as f32
}

impl Trace {
    pub fn new(rows: Vec<Vec<i8>>) -> Self {
        let with_length = |row: Vec<i8>| {
            let length = dot(&row, &row).sqrt().max(1.0);
            (row, length)
        };
        Self(rows.into_iter().map(with_length).collect())
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i8]> {
        self.0.iter().map(|(row, _)| &row[..])
    }

    pub fn reversed(&self) -> Self {
        Self(self.0.iter().rev().cloned().collect())
    }

    /// The mean cosine distance along the best alignment: 0 for the same sound.
    pub fn distance(&self, other: &Self) -> f32 {
        let ratio = other.0.len() as f32 / self.0.len() as f32;
        if (1.0 / MOST_STRETCH..=MOST_STRETCH).contains(&ratio) {
            self.to_each_start(other).last().copied().unwrap_or(f32::INFINITY)
        } else {
            f32::INFINITY
        }
    }

    /// The distance to the start of `other` that is most like this, and the share of `other` that it takes.
    pub fn to_start_of(&self, other: &Self) -> Option<(f32, f32)> {
        let distances = self.to_each_start(other).into_iter().zip(1_usize..);
        let (distance, rows) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((distance, rows as f32 / other.0.len() as f32))
    }

    fn to_each_start(&self, other: &Self) -> Vec<f32> {
        let other = &other.0[..other.0.len().min((self.0.len() as f32 * MOST_STRETCH) as usize)];
        let mut costs = vec![f32::INFINITY; other.len() + 1];
        costs[0] = 0.0;
        for (row, length) in &self.0 {
            let mut diagonal = std::mem::replace(&mut costs[0], f32::INFINITY);
            for (at, (other_row, other_length)) in other.iter().enumerate() {
                let apart = 1.0 - dot(row, other_row) / (length * other_length);
                // A diagonal step counts twice, so that every alignment has the same total weight.
                let cost = (diagonal + apart).min(costs[at]).min(costs[at + 1]) + apart;
                diagonal = std::mem::replace(&mut costs[at + 1], cost);
            }
        }
        let ends = costs.iter().enumerate().skip(1);
        ends.map(|(rows, cost)| cost / (rows + self.0.len()) as f32).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(notes: &str) -> Trace {
        let row = |note: char| ('a'..='d').map(|it| i8::from(it == note) * 100).collect();
        Trace::new(notes.chars().map(row).collect())
    }

    #[test]
    fn speed_makes_no_difference_and_order_does() {
        assert!(trace("abcd").distance(&trace("aabbbcdd")) < 0.001);
        assert!(trace("abcd").distance(&trace("dcba")) > 0.5);
        assert!(trace("ab").distance(&trace("aaaabbbb")).is_infinite());
        assert_eq!(trace("abb").to_start_of(&trace("abcd")), Some((0.0, 0.5)));
    }
}
