use std::collections::BTreeMap;

use sayso_pipeline::data::{DataFile, Node, Template};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::toys::services;

fn with_own_prompts(yaml: &str) -> Result<std::sync::Arc<sayso_pipeline::Services>, String> {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join("prompts")).unwrap();
    std::fs::write(home.path().join("prompts/greet.yaml"), yaml).unwrap();
    services(home.path()).map_err(|problems| problems.to_string())
}

#[test]
fn a_byte_order_mark_is_no_part_of_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "\u{feff}{}").unwrap();
    assert_eq!(sayso_pipeline::data::DataFile::read(file.path()).unwrap().text, "{}");
}

#[test]
fn the_users_prompts_win_and_the_shipped_ones_fill_the_gaps() {
    let prompts = &with_own_prompts("hello: 'Hi {{ name }}!'").unwrap().prompts;
    assert_eq!(
        prompts.render("greet.hello", json!({ "name": "{{ 1 + 1 }} <b>" })),
        "Hi {{ 1 + 1 }} <b>!"
    );
    assert_eq!(prompts.render("greet.bye", json!({})), "Bye.");
}

#[test]
fn a_slip_in_a_prompt_is_found_before_it_is_needed() {
    let faults = with_own_prompts("helo: Hi\nhello: '{{ nme }}'\nbye: '{{ oops'")
        .err()
        .unwrap();
    for expected in [
        "greet.yaml:1:1: unknown prompt `greet.helo`",
        "did you mean `name`?",
        "greet.yaml:3:6: syntax error",
    ] {
        assert!(faults.contains(expected), "{faults}");
    }
}

#[test]
fn text_is_encoded_for_an_address_and_an_unknown_filter_is_found_early() {
    let address = Template::try_from("?q={{ words | urlencode }}".to_owned()).unwrap();
    assert_eq!(
        address.render(&json!({ "words": "a+b & é/#" })).unwrap(),
        "?q=a%2Bb%20%26%20%C3%A9%2F%23"
    );
    assert!(
        Template::try_from("?q={{ words | encode }}".to_owned())
            .unwrap_err()
            .contains("encode is unknown")
    );
}

#[test]
fn one_expression_keeps_its_type() {
    let evaluate = |source: &str| {
        Template::try_from(source.to_owned())
            .unwrap()
            .evaluate(&json!({ "n": 3 }))
    };
    assert_eq!(
        (evaluate("{{ n }}"), evaluate("{{ n }}{{ n }}")),
        (Ok(json!(3)), Ok(json!("33")))
    );
    assert_eq!(evaluate("{{ absent }}"), Ok(json!(null)));
    assert!(evaluate("an {{ absent }} one").is_err());
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Step {
    Rest,
    Say(String),
    Count { to: u8, aloud: bool },
}

fn read<T: serde::de::DeserializeOwned + JsonSchema>(yaml: &str) -> Result<T, String> {
    Node::parse(yaml, &"f".into())
        .unwrap()
        .read()
        .map_err(|problems| problems.to_string())
}

#[test]
fn a_scalar_is_read_as_the_type_that_is_wanted() {
    assert_eq!(
        read::<Vec<String>>("[yes, no, on, 7, true]").unwrap(),
        ["yes", "no", "on", "7", "true"]
    );
    assert_eq!(
        read::<Step>("count: { to: '7', aloud: Yes }"),
        Ok(Step::Count { to: 7, aloud: true })
    );
    assert_eq!(read::<BTreeMap<String, Vec<String>>>("7:\nno:").unwrap().len(), 2);
}

#[test]
fn text_that_looks_like_a_number_keeps_its_spelling() {
    assert_eq!(
        read::<Vec<String>>("[007, 1.10, 1e3, 0x1F, +44, TRUE]").unwrap(),
        ["007", "1.10", "1e3", "0x1F", "+44", "TRUE"]
    );
}

#[test]
fn a_slip_in_an_enum_is_reported_against_the_variant_that_was_meant() {
    assert_eq!(
        read::<Vec<Step>>("- rst\n- sy: hi\n- count: { to: 300, alowd: true }").unwrap_err(),
        "\
f:1:3: unknown value `rst`
  help: did you mean `rest`?
f:2:3: unknown key `sy`
  help: did you mean `say`?
f:3:16: 300 is too large
  help: use 255 or less
f:3:21: unknown key `alowd`
  help: did you mean `aloud`?"
    );
}

#[test]
fn a_file_that_is_huge_or_not_utf8_is_refused_by_name() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"\xff\xfea\0").unwrap();
    assert!(
        DataFile::read(file.path())
            .unwrap_err()
            .to_string()
            .contains("not UTF-8")
    );
    file.as_file().set_len(DataFile::SIZE_LIMIT + 1).unwrap();
    assert!(
        DataFile::read(file.path())
            .unwrap_err()
            .to_string()
            .contains("over the limit of 4 MiB")
    );
}
