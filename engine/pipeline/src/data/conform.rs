//! Walks a YAML tree beside a JSON Schema. Serde stops at the first fault; this finds them all, each at its line.

use serde_json::{Map, Number, Value};

use super::{Content, Entry, Node, Problem, Problems};

pub(super) fn conform(node: &Node, schema: &Value) -> Result<Value, Problems> {
    let mut walk = SchemaWalk {
        root: schema,
        problems: Problems::default(),
    };
    let value = walk.node(node, schema);
    walk.problems.or(value)
}

struct SchemaWalk<'schema> {
    root: &'schema Value,
    problems: Problems,
}

impl<'schema> SchemaWalk<'schema> {
    fn node(&mut self, node: &Node, schema: &'schema Value) -> Value {
        let schema = self.resolve(schema);
        if let Some(choices) = choices(schema) {
            return self.one_of(node, choices);
        }
        let Some(value) = fit_type(node, schema) else {
            self.problems.push(wrong_type(node, &types(schema)));
            return Value::Null;
        };
        match (&node.content, value) {
            (Content::List(items), _) => items.iter().map(|item| self.node(item, &schema["items"])).collect(),
            (Content::Map(_), _) | (_, Value::Object(_)) => self.map(node, schema),
            (_, value) => self.scalar(node, value, schema),
        }
    }

    fn resolve(&self, schema: &'schema Value) -> &'schema Value {
        let target = schema["$ref"]
            .as_str()
            .and_then(|reference| self.root.pointer(reference.strip_prefix('#')?));
        target.map_or(schema, |target| self.resolve(target))
    }

    fn scalar(&mut self, node: &Node, value: Value, schema: &Value) -> Value {
        let allowed = constants(schema);
        if !allowed.is_empty() && !allowed.contains(&&value) {
            self.problems.push(unknown_value(node, &allowed));
        }
        if let Some(number) = value.as_f64() {
            if schema["minimum"].as_f64().is_some_and(|least| number < least) {
                let help = format!("use {} or more", schema["minimum"]);
                self.problems
                    .push(node.place.problem(format!("{value} is too small")).help(help));
            }
            if schema["maximum"].as_f64().is_some_and(|most| number > most) {
                let help = format!("use {} or less", schema["maximum"]);
                self.problems
                    .push(node.place.problem(format!("{value} is too large")).help(help));
            }
        }
        value
    }

    fn map(&mut self, node: &Node, schema: &'schema Value) -> Value {
        let known = || schema["properties"].as_object().into_iter().flat_map(Map::keys);
        let (mut map, mut misspelt) = (Map::new(), Vec::new());
        for Entry { key, place, value } in node.entries() {
            match schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]) {
                Value::Bool(false) => {
                    misspelt.extend(super::nearest(key, known().map(String::as_str)));
                    self.problems
                        .push(place.problem(format!("unknown key `{key}`")).suggest(key, known()));
                }
                inner => drop(map.insert(key.clone(), self.node(value, inner))),
            }
        }
        for key in required(schema).filter(|key| !map.contains_key(*key) && !misspelt.contains(key)) {
            let about = schema["properties"][key]["description"].as_str().unwrap_or_default();
            let help = format!("add `{key}:`. {about}");
            self.problems.push(
                node.place
                    .problem(format!("the key `{key}` is missing"))
                    .help(help.trim_end()),
            );
        }
        Value::Object(map)
    }

    /// Takes the first choice that fits, or else reports against the one that was most likely meant.
    fn one_of(&mut self, node: &Node, choices: &'schema [Value]) -> Value {
        let mut choices = self.flatten(choices);
        // A value keeps its own type if it can; only failing that is 7 read as "7".
        choices.sort_by_key(|choice| !types(choice).contains(&type_of(node)));
        let mut near_misses = Vec::new();
        for &choice in choices.iter().filter(|choice| fit_type(node, choice).is_some()) {
            let mut trial = SchemaWalk {
                root: self.root,
                problems: Problems::default(),
            };
            let value = trial.node(node, choice);
            if trial.problems.0.is_empty() {
                return value;
            }
            near_misses.push((
                required(choice).filter(|key| node.get(key).is_some()).count(),
                trial.problems,
            ));
        }
        let allowed: Vec<&Value> = choices.iter().flat_map(|choice| constants(choice)).collect();
        let tags = choices.iter().flat_map(|choice| required(choice));
        let is_ambiguous = near_misses.len() > 1 && near_misses.iter().all(|(present, _)| *present == 0);
        let likeliest = near_misses
            .into_iter()
            .min_by_key(|(present, found)| (usize::MAX - present, found.0.len()));
        match (likeliest, node.entries()) {
            (Some(_), _) if node.as_str().is_some() && !allowed.is_empty() => {
                self.problems.push(unknown_value(node, &allowed));
            }
            (Some(_), [Entry { key, place, .. }]) if is_ambiguous => {
                self.problems
                    .push(place.problem(format!("unknown key `{key}`")).suggest(key, tags));
            }
            (Some((_, problems)), _) => self.problems.0.extend(problems.0),
            (None, _) => {
                self.problems.push(wrong_type(
                    node,
                    &choices.iter().flat_map(|it| types(it)).collect::<Vec<_>>(),
                ));
            }
        }
        Value::Null
    }

    fn flatten(&self, listed: &'schema [Value]) -> Vec<&'schema Value> {
        let resolved = listed.iter().map(|choice| self.resolve(choice));
        resolved
            .flat_map(|choice| choices(choice).map_or(vec![choice], |inner| self.flatten(inner)))
            .collect()
    }
}

fn choices(schema: &Value) -> Option<&[Value]> {
    let listed = schema["oneOf"].as_array().or(schema["anyOf"].as_array());
    // Beside properties, the choices come from a flattened enum, which serde checks.
    listed.filter(|_| schema.get("properties").is_none()).map(Vec::as_slice)
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

fn constants(schema: &Value) -> Vec<&Value> {
    schema["enum"]
        .as_array()
        .into_iter()
        .flatten()
        .chain(schema.get("const"))
        .collect()
}

fn types(schema: &Value) -> Vec<&str> {
    schema["type"]
        .as_array()
        .into_iter()
        .flatten()
        .chain(schema.get("type"))
        .filter_map(Value::as_str)
        .collect()
}

fn type_of(node: &Node) -> &'static str {
    match &node.content {
        Content::List(_) => "array",
        Content::Map(_) => "object",
        Content::Scalar(Value::Null) => "null",
        Content::Scalar(Value::Bool(_)) => "boolean",
        Content::Scalar(Value::Number(number)) if number.is_f64() => "number",
        Content::Scalar(Value::Number(_)) => "integer",
        Content::Scalar(_) => "string",
    }
}

/// The scalar in a type that the schema takes, where its meaning is plain; null for a list or map that fits.
fn fit_type(node: &Node, schema: &Value) -> Option<Value> {
    let types = types(schema);
    let takes = |name: &str| types.contains(&name);
    let fits = types.is_empty() || takes(type_of(node));
    let Content::Scalar(value) = &node.content else {
        return fits.then_some(Value::Null);
    };
    match value {
        _ if fits => Some(value.clone()),
        Value::Null if takes("object") => Some(Value::Object(Map::new())),
        Value::Null if takes("array") => Some(Value::Array(Vec::new())),
        Value::Number(_) if takes("number") => Some(value.clone()),
        Value::Number(number) if takes("integer") => number
            .as_f64()
            .filter(|number| number.fract() == 0.0)
            .map(|whole| (whole as i64).into()),
        Value::Number(_) | Value::Bool(_) if takes("string") => Some(value.to_string().into()),
        Value::String(text) if takes("boolean") => match text.to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true.into()),
            "false" | "no" | "off" => Some(false.into()),
            _ => None,
        },
        Value::String(text) if takes("integer") || takes("number") => {
            let whole = text.trim().parse::<i64>().ok().map(Value::from);
            let content = Content::Scalar(whole.or_else(|| Some(Number::from_f64(text.trim().parse().ok()?)?.into()))?);
            fit_type(
                &Node {
                    place: node.place.clone(),
                    content,
                },
                schema,
            )
        }
        _ => None,
    }
}

fn wrong_type(node: &Node, wanted: &[&str]) -> Problem {
    let in_words = |name: &str| match name {
        "array" => "a list",
        "object" => "keys with values",
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "null" => "nothing",
        _ => "text",
    };
    let mut wanted: Vec<&str> = wanted
        .iter()
        .filter(|name| **name != "null")
        .map(|name| in_words(name))
        .collect();
    wanted.dedup();
    let found = match &node.content {
        Content::Scalar(value) if !value.is_null() => value.to_string(),
        _ => in_words(type_of(node)).to_owned(),
    };
    let problem = node
        .place
        .problem(format!("expected {}, found {found}", wanted.join(" or ")));
    match wanted.first() {
        _ if type_of(node) == "null" => problem.help("give it a value, or remove it"),
        Some(&"a list") => problem.help("write it in square brackets, or start each line with `- `"),
        Some(&"text") => problem.help("put the text in quotes"),
        _ => problem,
    }
}

fn unknown_value(node: &Node, allowed: &[&Value]) -> Problem {
    let given = node.as_str().map_or_else(|| node.to_json().to_string(), str::to_owned);
    let known = allowed.iter().filter_map(|value| value.as_str());
    node.place
        .problem(format!("unknown value `{given}`"))
        .suggest(&given, known)
}
