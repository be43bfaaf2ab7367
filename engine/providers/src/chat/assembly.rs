//! Puts streamed tool calls together. Compatible servers leave out `index` or `id`, repeat them, or change them,
//! so a call's start is told from what it holds.

use sayso_dialogue::toolbox::FunctionCall;
use serde_json::Value;

#[derive(Default)]
pub struct CallAssembly {
    calls: Vec<(Option<u64>, FunctionCall)>,
}

fn is_whole(arguments: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(arguments).is_ok()
}

impl CallAssembly {
    /// One entry of a chunk's `tool_calls`.
    pub fn add(&mut self, fragment: &Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (index, function) = (fragment["index"].as_u64(), &fragment["function"]);
        let arguments = match &function["arguments"] {
            object @ Value::Object(_) => object.to_string(),
            other => text(other),
        };
        let piece = FunctionCall {
            id: text(&fragment["id"]),
            name: text(&function["name"]),
            arguments,
        };
        match self.continued_by(index, &piece) {
            None => self.calls.push((index, piece)),
            Some(call) => {
                if call.name.is_empty() {
                    call.name = piece.name;
                }
                // Some servers open with empty arguments, and some end by sending them all again.
                let restarts = call.arguments == "{}" || (is_whole(&call.arguments) && is_whole(&piece.arguments));
                if restarts && !piece.arguments.trim().is_empty() {
                    call.arguments.clear();
                }
                call.arguments.push_str(&piece.arguments);
            }
        }
    }

    fn continued_by(&mut self, index: Option<u64>, piece: &FunctionCall) -> Option<&mut FunctionCall> {
        let has_index = |at: &Option<u64>| index.is_none() || *at == index;
        let has_id = |call: &FunctionCall| !piece.id.is_empty() && call.id == piece.id;
        let position = (self.calls.iter().rposition(|(at, call)| has_index(at) && has_id(call)))
            .or_else(|| self.calls.iter().rposition(|(at, _)| has_index(at)))
            .or_else(|| self.calls.len().checked_sub(1).filter(|_| piece.name.is_empty()))?;
        let call = &mut self.calls[position].1;
        let is_named_again = !piece.name.is_empty() && !call.name.is_empty();
        let is_echo = match (has_id(call), piece.arguments.is_empty()) {
            (true, true) => true,
            (true, false) => piece.arguments == call.arguments || call.arguments == "{}",
            (false, _) => false,
        };
        let starts_another = is_named_again && (piece.name != call.name || (is_whole(&call.arguments) && !is_echo));
        (!starts_another).then_some(call)
    }

    /// The calls in order, each with an id of its own.
    pub fn finish(self) -> Vec<FunctionCall> {
        let mut calls: Vec<FunctionCall> = Vec::new();
        for (_, mut call) in self.calls.into_iter().filter(|(_, call)| !call.name.is_empty()) {
            if call.id.is_empty() || calls.iter().any(|earlier| earlier.id == call.id) {
                call.id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
            }
            calls.push(call);
        }
        calls
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn piece(index: Option<u64>, id: Option<&str>, name: Option<&str>, arguments: impl Into<Value>) -> Value {
        json!({ "index": index, "id": id, "function": { "name": name, "arguments": arguments.into() } })
    }

    #[test]
    fn failure_12_every_known_deviation_gives_the_same_two_calls() {
        let (zero, one, open, a, b) = (Some(0), Some(1), Some("open"), Some("a"), Some("b"));
        let (first, second) = (r#"{"n":1}"#, r#"{"n":2}"#);
        let streams = [
            (
                "interleaved",
                vec![
                    piece(zero, a, open, ""),
                    piece(one, b, open, ""),
                    piece(one, None, None, second),
                    piece(zero, None, None, first),
                ],
            ),
            (
                "no index",
                vec![
                    piece(None, a, open, r#"{"n""#),
                    piece(None, None, None, ":1}"),
                    piece(None, b, open, second),
                ],
            ),
            (
                "index always 0",
                vec![
                    piece(zero, a, open, first),
                    piece(zero, b, open, ""),
                    piece(zero, None, None, second),
                ],
            ),
            (
                "no id",
                vec![piece(zero, None, open, first), piece(zero, None, open, second)],
            ),
            (
                "one id for all",
                vec![piece(zero, a, open, first), piece(zero, a, open, second)],
            ),
            (
                "changing id",
                vec![
                    piece(zero, a, open, r#"{"n""#),
                    piece(zero, Some("x"), open, ":1}"),
                    piece(one, b, open, second),
                ],
            ),
            (
                "objects",
                vec![
                    piece(None, None, open, json!({ "n": 1 })),
                    piece(None, None, open, json!({ "n": 2 })),
                ],
            ),
            (
                "sent again",
                vec![
                    piece(zero, a, open, first),
                    piece(zero, a, open, first),
                    piece(one, b, open, second),
                ],
            ),
            (
                "empty opener",
                vec![
                    piece(zero, a, open, "{}"),
                    piece(zero, None, None, first),
                    piece(one, b, open, second),
                ],
            ),
        ];
        for (deviation, stream) in streams {
            let mut assembly = CallAssembly::default();
            stream.iter().for_each(|fragment| assembly.add(fragment));
            let calls = assembly.finish();
            let found: Vec<_> = calls
                .iter()
                .map(|call| (call.name.as_str(), call.arguments.as_str()))
                .collect();
            assert_eq!(found, [("open", first), ("open", second)], "{deviation}");
            assert!(!calls[0].id.is_empty() && calls[0].id != calls[1].id, "{deviation}");
        }
    }
}
