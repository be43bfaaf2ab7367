//! Text with `{{ holes }}`, in Jinja syntax. What fills a hole is data: it is never read as a template again.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, ErrorKind, UndefinedBehavior};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

static JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    // `{% if name %}` may test for a missing value, but printing one is an error.
    jinja.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    // `%20` is a space in any part of an address, and `+` only in its query.
    jinja.add_filter("urlencode", |text: String| {
        url::form_urlencoded::byte_serialize(text.as_bytes())
            .collect::<String>()
            .replace('+', "%20")
    });
    jinja
});

/// A template whose syntax has been checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Template(String);

impl Template {
    pub fn source(&self) -> &str {
        &self.0
    }

    pub fn render(&self, values: &Value) -> Result<String, String> {
        JINJA
            .render_str(&self.0, Serde(values))
            .map_err(|error| self.explain(&error))
    }

    /// Like [`Self::render`], but a template that is one `{{ expression }}` keeps its type, and is null if undefined.
    pub fn evaluate(&self, values: &Value) -> Result<Value, String> {
        let inner = self.0.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        let Some(expression) = inner.filter(|inner| !inner.contains("{{")) else {
            return self.render(values).map(Value::String);
        };
        let value = JINJA
            .compile_expression(expression)
            .and_then(|expression| expression.eval(Serde(values)));
        serde_json::to_value(value.map_err(|error| self.explain(&error))?).map_err(|error| error.to_string())
    }

    /// The names that it reads from outside.
    pub fn variables(&self) -> BTreeSet<String> {
        let names = JINJA
            .template_from_str(&self.0)
            .map(|template| template.undeclared_variables(false));
        names
            .into_iter()
            .flatten()
            .filter(|name| JINJA.globals().all(|(global, _)| global != name))
            .collect()
    }

    fn explain(&self, error: &minijinja::Error) -> String {
        let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
        format!("{}{detail}, in the template {:?}", error.kind(), self.0)
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let template = Self(source);
        let compiled = JINJA
            .template_from_str(&template.0)
            .map_err(|error| template.explain(&error))?;
        // A filter is looked up only when it is reached.
        match template.0.contains('|').then(|| compiled.render(())) {
            Some(Err(error)) if error.kind() == ErrorKind::UnknownFilter => Err(template.explain(&error)),
            _ => Ok(template.clone()),
        }
    }
}

impl From<Template> for String {
    fn from(template: Template) -> Self {
        template.0
    }
}

impl JsonSchema for Template {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Template".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
