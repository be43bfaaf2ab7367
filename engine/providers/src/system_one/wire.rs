//! What `/v1/systemone` takes and gives, and the checks that an answer must pass before anything is done with it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Probabilities come with two decimals, so each option can move their sum by this much.
const ROUNDING: f64 = 0.005;
const LARGEST_DRIFT: f64 = 0.1;
const EPSILON: f64 = 1e-9;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelCall {
    pub model: String,
    pub state: Value,
    pub questions: IndexMap<String, ChoiceQuestion>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ChoiceQuestion {
    Choice {
        instructions: Value,
        criteria: IndexMap<String, Value>,
    },
    Noul {
        instructions: Value,
    },
    Score {
        instructions: Value,
        criteria: Vec<Value>,
    },
}

#[derive(Debug, Deserialize)]
pub struct ModelReply {
    /// Read one by one, so that an answer to a question that was not asked cannot spoil the others.
    answers: IndexMap<String, Value>,
    pub usage: Option<TokenUsage>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TokenUsage {
    pub input_tokens: Option<u64>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Unchecked {
    Choice {
        choice: String,
        confidence: Option<f64>,
        probabilities: IndexMap<String, f64>,
    },
    Noul {
        noul: f64,
    },
    Score {
        score: f64,
        probabilities: IndexMap<String, f64>,
    },
}

/// An answer that fits its question.
#[derive(Clone, Debug, PartialEq)]
pub enum ChoiceAnswer {
    /// The options with their probabilities: the chosen one, and then the others from likeliest down.
    Choice(Vec<(String, f64)>),
    Noul(f64),
    Score(f64),
}

impl ModelReply {
    /// An answer for every question of `request`, or what is wrong with the first that has none.
    pub fn check(&self, request: &ModelCall) -> Result<IndexMap<String, ChoiceAnswer>, String> {
        let answer = |(key, question): (&String, &ChoiceQuestion)| {
            let given = self.answers.get(key).ok_or("is missing");
            let read = given.and_then(|given| Unchecked::deserialize(given).map_err(|_| "is malformed"));
            let checked = read.and_then(|answer| check(question, answer));
            checked
                .map(|answer| (key.clone(), answer))
                .map_err(|fault| format!("the answer to `{key}` {fault}"))
        };
        request.questions.iter().map(answer).collect()
    }
}

fn check(question: &ChoiceQuestion, answer: Unchecked) -> Result<ChoiceAnswer, &'static str> {
    match (question, answer) {
        (
            ChoiceQuestion::Choice { criteria, .. },
            Unchecked::Choice {
                choice,
                confidence,
                probabilities,
            },
        ) => {
            if !criteria.contains_key(&choice) || probabilities.keys().any(|id| !criteria.contains_key(id)) {
                return Err("names an option that was not offered");
            }
            confidence.map(probability).transpose()?;
            check_spread(&probabilities, criteria.len())?;
            let chosen = probabilities.get(&choice).copied().unwrap_or_default();
            if probabilities
                .values()
                .any(|other| *other > chosen + 2.0 * ROUNDING + EPSILON)
            {
                return Err("is not its likeliest option");
            }
            let mut ranked: Vec<_> = probabilities.into_iter().collect();
            ranked.sort_by(|a, b| (b.0 == choice).cmp(&(a.0 == choice)).then(b.1.total_cmp(&a.1)));
            Ok(ChoiceAnswer::Choice(ranked))
        }
        (ChoiceQuestion::Noul { .. }, Unchecked::Noul { noul }) => probability(noul).map(ChoiceAnswer::Noul),
        (ChoiceQuestion::Score { criteria, .. }, Unchecked::Score { score, probabilities }) => {
            check_spread(&probabilities, criteria.len())?;
            let is_on_scale = (0.0..=criteria.len() as f64 - 1.0).contains(&score);
            is_on_scale
                .then_some(ChoiceAnswer::Score(score))
                .ok_or("is off its scale")
        }
        _ => Err("is of another type"),
    }
}

fn probability(value: f64) -> Result<f64, &'static str> {
    (0.0..=1.0)
        .contains(&value)
        .then_some(value)
        .ok_or("holds a probability outside 0 to 1")
}

fn check_spread(probabilities: &IndexMap<String, f64>, options: usize) -> Result<(), &'static str> {
    let total = probabilities
        .values()
        .copied()
        .map(probability)
        .sum::<Result<f64, _>>()?;
    let allowed = (ROUNDING * options as f64).min(LARGEST_DRIFT) + EPSILON;
    ((total - 1.0).abs() <= allowed)
        .then_some(())
        .ok_or("has probabilities that do not add up to 1")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn checked(options: usize, answers: Value) -> Result<ChoiceAnswer, String> {
        let criteria = (0..options).map(|index| (format!("o{index}"), Value::Null)).collect();
        let questions = [(
            "q".to_owned(),
            ChoiceQuestion::Choice {
                instructions: "Which?".into(),
                criteria,
            },
        )]
        .into();
        let reply: ModelReply = serde_json::from_value(json!({ "answers": answers, "new_field": 1 })).unwrap();
        Ok(reply.check(&ModelCall {
            model: "m".into(),
            state: json!({}),
            questions,
        })?["q"]
            .clone())
    }

    fn choice(choice: &str, probabilities: Value) -> Value {
        json!({ "q": { "type": "choice", "choice": choice, "confidence": 0.5, "probabilities": probabilities } })
    }

    #[test]
    fn rounded_probabilities_may_miss_one_by_more_as_options_grow() {
        assert!(checked(3, choice("o0", json!({ "o0": 0.33, "o1": 0.33, "o2": 0.33 }))).is_ok());
        assert!(checked(40, choice("o0", json!({ "o0": 0.9, "o1": 0.06 }))).is_ok());
        assert!(checked(2, choice("o0", json!({ "o0": 0.9, "o1": 0.06 }))).is_err());
        assert!(checked(255, choice("o0", json!({ "o0": 0.5 }))).is_err());
    }

    #[test]
    fn the_choice_leads_even_where_rounding_puts_another_just_ahead() {
        let ranked = vec![("o1".to_owned(), 0.49), ("o0".to_owned(), 0.5)];
        assert_eq!(
            checked(2, choice("o1", json!({ "o0": 0.5, "o1": 0.49 }))),
            Ok(ChoiceAnswer::Choice(ranked))
        );
    }

    #[test]
    fn an_answer_that_does_not_fit_its_question_is_no_answer() {
        let faults = [
            (json!({}), "is missing"),
            (json!({ "q": { "type": "choice" } }), "is malformed"),
            (json!({ "q": { "type": "refusal" } }), "is malformed"),
            (json!({ "q": { "type": "noul", "noul": 1 } }), "another type"),
            (choice("o7", json!({ "o0": 1 })), "not offered"),
            (choice("o1", json!({ "o0": 0.8, "o1": 0.2 })), "not its likeliest"),
            (choice("o0", json!({ "o0": 7, "o1": -6 })), "outside 0 to 1"),
            (choice("o0", json!({ "o0": 0, "o1": 0 })), "do not add up"),
        ];
        for (answers, fault) in faults {
            assert!(checked(2, answers.clone()).unwrap_err().contains(fault), "{answers}");
        }
    }
}
