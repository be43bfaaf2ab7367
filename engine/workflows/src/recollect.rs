//! The steps that consult the memory. A pipeline without one keeps lists in their order and words as they were said.

use anyhow::Result;
use sayso_tools::recall::{Draft, Recall, Row};
use serde_json::{Value, json};

#[derive(Debug)]
pub enum MemoryQuery {
    Rank {
        items: Vec<Value>,
        by: String,
        query: Option<String>,
    },
    Draft {
        to: String,
        topic: String,
        words: String,
    },
}

impl MemoryQuery {
    /// Blocks.
    pub fn run(self, memory: Option<&dyn Recall>) -> Result<Value> {
        Ok(match (self, memory) {
            (Self::Rank { items, by, query }, Some(memory)) if !items.is_empty() => {
                let person = |item: &Value| item[&by].as_str().unwrap_or_default().to_owned();
                let people: Vec<String> = items.iter().map(person).collect();
                let order = match query {
                    Some(query) => order_by(&memory.traverse(&query, &Row::new())?, &people),
                    None => memory.rank(&people),
                };
                order
                    .into_iter()
                    .filter_map(|index| items.get(index).cloned())
                    .collect()
            }
            (Self::Rank { items, .. }, _) => items.into(),
            (Self::Draft { to, topic, words }, Some(memory)) => json!(memory.draft(&to, &topic, &words)),
            (Self::Draft { words, .. }, None) => json!(Draft {
                text: words,
                ..Draft::default()
            }),
        })
    }
}

/// Those whom a row's `person` names, by name or by address, in the order of the rows; then the others.
fn order_by(rows: &[Row], people: &[String]) -> Vec<usize> {
    let named: Vec<_> = rows
        .iter()
        .filter_map(|row| Some(row.get("person")?.as_str()?.to_lowercase()))
        .collect();
    let mut order: Vec<usize> = (0..people.len()).collect();
    order.sort_by_cached_key(|index| {
        let person = people[*index].to_lowercase();
        let is_them = |name: &String| *name == person || person.split(['<', '>']).any(|part| part.trim() == name);
        named.iter().position(is_them).unwrap_or(usize::MAX)
    });
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_orders_those_it_names_and_leaves_the_rest_as_they_were() {
        let rows: Vec<Row> = serde_json::from_value(json!([{ "person": "c@x.test" }, { "person": "bo" }])).unwrap();
        let people = ["Bob", "Bo <b@x.test>", "Al", "Cy <c@x.test>"].map(String::from);
        assert_eq!(order_by(&rows, &people), [3, 1, 0, 2]);
    }
}
