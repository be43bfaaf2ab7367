use sayso_desktop::{Desktop, DesktopReader, Error, Role, Text};

use super::fake::{Fake, GO, Value, WINDOW, mac, text};
use crate::{AxError, Mac};

const SELECTED: &str = "AXSelectedTextMarkerRange";

/// A reply as Mail opens it, with the caret above the quotation.
fn with_draft(content: &str) -> (Mac<Fake>, usize) {
    let mac = mac();
    let page = mac.add(WINDOW, "AXWebArea", "message body");
    mac.put(page, "AXValue", text(""));
    mac.put(page, "PageText", text(content));
    mac.put(page, "AXStartTextMarker", Value::Marker(vec![0]));
    mac.put(
        page,
        "AXEndTextMarker",
        Value::Marker(vec![content.encode_utf16().count() as u8]),
    );
    mac.put(page, SELECTED, Value::Span(vec![0], vec![0]));
    (mac, page)
}

#[test]
fn the_caret_of_an_editable_page_is_where_its_markers_say() {
    let (mac, page) = with_draft("😀 Yes\u{a0}\n\nAnn wrote:");
    let body = mac.named("message body");
    assert_eq!(
        mac.text(body.id),
        Ok(Text {
            content: "😀 Yes \n\nAnn wrote:".into(),
            selection: 0..0
        })
    );
    // Selected backwards, and then with a value of the wrong type.
    for (selected, expected) in [(Value::Span(vec![6], vec![3]), 2..5), (text("x"), 18..18)] {
        mac.put(page, SELECTED, selected);
        assert_eq!(mac.text(body.id).unwrap().selection, expected);
    }
    mac.state().elements[page].fault = Some(AxError::NoReply);
    assert_eq!(mac.text(body.id), Err(Error::Hung { app: "Editor".into() }));
}

#[test]
fn words_in_an_editable_page_are_selected_even_if_it_counts_positions_its_own_way() {
    for drift in [0.0, 2.0, -1.0] {
        let (mac, page) = with_draft("😀 Yes please");
        mac.put(page, "Drift", Value::Number(drift));
        mac.select(&mac.named("message body"), 2..5, &GO).unwrap();
        assert_eq!(mac.take_log(), [format!("{SELECTED} = Span([3], [6])")]);
    }
}

#[test]
fn a_selection_that_a_page_ignores_is_an_error() {
    let (mac, page) = with_draft("Yes please");
    mac.state().elements[page].ignores = vec![SELECTED];
    assert_eq!(
        mac.select(&mac.named("message body"), 0..3, &GO),
        Err(Error::Unsupported)
    );
}

#[test]
fn an_editable_page_with_no_markers_gives_the_text_of_its_leaves() {
    let mac = mac();
    let page = mac.add(WINDOW, "AXWebArea", "Message");
    mac.put(page, "AXValue", text(""));
    for line in ["Dear Ann,", "Yes."] {
        mac.add(mac.add(page, "AXGroup", ""), "AXStaticText", line);
    }
    let body = mac.named("Message");
    assert!(body.editable);
    assert_eq!(
        mac.text(body.id),
        Ok(Text {
            content: "Dear Ann,\nYes.".into(),
            selection: 14..14
        })
    );
}

#[test]
fn the_recipients_in_an_address_field_are_labels_inside_it() {
    let mac = mac();
    let field = mac.add(WINDOW, "AXTextField", "To:");
    mac.put(field, "AXValue", text("\u{fffc}"));
    let token = mac.add(field, "AXTextField", "");
    mac.put(token, "AXSubrole", text("AXTextAttachment"));
    mac.put(token, "AXValue", text("Ann Lee"));
    let recipient = mac.named("Ann Lee");
    assert_eq!(
        (recipient.role, recipient.editable, recipient.parent),
        (Role::Label, false, Some(mac.named("To:").id))
    );
}
