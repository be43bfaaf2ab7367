//! A call's arguments: their schema, their validation, and their way into a primitive.

use sayso_pipeline::data::{Node, Place, Template};
use serde_json::{Map, Value, json};

use super::{Parameter, ParameterKind, Tool};

impl Parameter {
    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.optional
    }

    fn schema(&self) -> Value {
        let mut schema = match self.kind {
            ParameterKind::Number => json!({ "type": "number" }),
            ParameterKind::Boolean => json!({ "type": "boolean" }),
            ParameterKind::Choice => json!({ "type": "string", "enum": self.choices.keys().collect::<Vec<_>>() }),
            _ => json!({ "type": "string" }),
        };
        if !self.description.is_empty() {
            schema["description"] = self.description.as_str().into();
        }
        schema
    }
}

impl Tool {
    /// The longest text argument, in characters: about two hours of dictation.
    pub const TEXT_LIMIT: usize = 100_000;

    /// The JSON Schema of its arguments.
    pub fn schema(&self) -> Value {
        let properties: Map<_, _> = self
            .parameters
            .iter()
            .map(|(name, it)| (name.clone(), it.schema()))
            .collect();
        let required: Vec<_> = self
            .parameters
            .iter()
            .filter(|(_, it)| it.is_required())
            .map(|(name, _)| name)
            .collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }

    /// What a call with these arguments gave `primitive`, if that is what this tool binds to.
    pub fn arguments_for(&self, primitive: &str, args: &Map<String, Value>) -> Option<Value> {
        fill(&for_platform(self.does.get(primitive)?), &args.clone().into()).ok()
    }

    /// The arguments in their declared types, with defaults added; or what is wrong with them.
    pub fn complete(&self, args: &Map<String, Value>) -> Result<Map<String, Value>, String> {
        let is_too_long = |value: &Value| {
            value
                .as_str()
                .is_some_and(|text| text.chars().count() > Self::TEXT_LIMIT)
        };
        if let Some((name, _)) = args.iter().find(|(_, value)| is_too_long(value)) {
            return Err(format!("`{name}` is over the limit of {} characters", Self::TEXT_LIMIT));
        }
        let defaults = self
            .parameters
            .iter()
            .filter_map(|(name, it)| Some((name, it.default.as_ref()?)));
        let given = args.iter().filter(|(_, value)| !value.is_null());
        let all: Map<_, _> = defaults
            .chain(given)
            .map(|(name, value)| (name.clone(), for_platform(value)))
            .collect();
        match Node::from_json(&all.into(), &Place::default()).conform_to(&self.schema()) {
            Ok(args) => Ok(args.as_object().cloned().unwrap_or_default()),
            Err(problems) => Err(problems.0[0].message.clone()),
        }
    }
}

/// Picks this platform's side of every `{ macos: A, linux: B }`.
pub fn for_platform(value: &Value) -> Value {
    match value {
        Value::Object(map) if !map.is_empty() && map.keys().all(|key| key == "macos" || key == "linux") => {
            map.get(std::env::consts::OS).map_or(Value::Null, for_platform)
        }
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| (key.clone(), for_platform(value)))
            .collect(),
        Value::Array(items) => items.iter().map(for_platform).collect(),
        scalar => scalar.clone(),
    }
}

/// Evaluates each string in `templates` over `values`. A key whose value turns out to be missing is left out.
pub fn fill(templates: &Value, values: &Value) -> Result<Value, String> {
    match templates {
        Value::String(source) if source.contains('{') => Template::try_from(source.clone())?.evaluate(values),
        Value::Array(items) => items.iter().map(|item| fill(item, values)).collect(),
        Value::Object(map) => {
            let filled = map.iter().map(|(key, value)| Ok((key.clone(), fill(value, values)?)));
            filled.filter(|entry| !matches!(entry, Ok((_, Value::Null)))).collect()
        }
        other => Ok(other.clone()),
    }
}
