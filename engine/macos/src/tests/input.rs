use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sayso_desktop::{Button, Desktop, DesktopReader, Error, Expected, Point, Pointer, Spot, Text};

use super::fake::{APP, Fake, GO, PID, Permit, SYSTEM, State, Value, WINDOW, area, mac, text};
use crate::keys::{COMMAND, CONTROL, OPTION, SHIFT};
use crate::{AxError, Mac, MacInput, MouseAction, Observed};

fn with_button() -> (Mac<Fake>, usize) {
    let mac = mac();
    let button = mac.add(WINDOW, "AXButton", "Send");
    (mac, button)
}

fn with_field(content: &str) -> (Mac<Fake>, usize) {
    let mac = mac();
    let field = mac.add(WINDOW, "AXTextArea", "Body");
    mac.put(field, "AXValue", text(content));
    mac.put(APP, "AXFocusedUIElement", Value::Element(field));
    (mac, field)
}

/// Each key that went down, having checked that all came up.
fn strokes(mac: &Mac<Fake>) -> Vec<(u16, u64, Option<String>)> {
    let (mut held, mut pressed) = (Vec::new(), Vec::new());
    for event in std::mem::take(&mut mac.state().events) {
        match event {
            MacInput::Key {
                code,
                flags,
                text,
                down: true,
            } => {
                held.push(code);
                pressed.push((code, flags, text));
            }
            MacInput::Key { code, .. } => assert_eq!(held.pop(), Some(code)),
            _ => {}
        }
    }
    assert!(held.is_empty());
    pressed
}

#[test]
fn a_press_is_one_click_once_the_hit_test_finds_the_control_or_its_label() {
    let (mac, button) = with_button();
    let label = mac.add(button, "AXStaticText", "Send");
    mac.state().hits = vec![WINDOW, WINDOW, label];
    mac.press(&mac.named("Send"), &GO).unwrap();
    assert_eq!(mac.take_log(), ["click 140,110"]);
}

#[test]
fn a_press_that_reports_failure_but_worked_is_sent_once() {
    for report in [
        AxError::NoReply,
        AxError::Other(-25200),
        AxError::Stale,
        AxError::Unsupported,
    ] {
        let (mac, button) = with_button();
        mac.state().elements[button].reports = Some(report);
        assert_eq!(mac.press(&mac.named("Send"), &GO), Ok(()));
        assert_eq!(mac.take_log(), ["AXPress Send"]);
    }
}

#[test]
fn a_row_is_not_clicked_through_a_button_in_its_middle() {
    let mac = mac();
    let row = mac.add(WINDOW, "AXRow", "Invoice");
    let delete = mac.add(row, "AXButton", "Delete");
    mac.state().hits = vec![delete];
    mac.press(&mac.named("Invoice"), &GO).unwrap();
    assert_eq!(mac.take_log(), ["AXSelected = Flag(true)"]);
}

#[test]
fn nothing_is_pressed_once_the_target_is_not_as_chosen() {
    type Change = fn(&mut State, usize);
    let cases: [(Change, Error); 11] = [
        (|state, it| state.put(it, "AXTitle", text("Delete")), Error::Changed),
        (|state, it| state.put(it, "AXIdentifier", text("other")), Error::Changed),
        (|state, it| state.put(it, "AXValue", text("other")), Error::Changed),
        (
            |state, it| state.put(it, "AXParent", Value::Element(WINDOW)),
            Error::Changed,
        ),
        (
            |state, it| state.put(it, "AXEnabled", Value::Flag(false)),
            Error::Changed,
        ),
        (|state, it| state.put(it - 1, "AXValue", text("Bob")), Error::Changed),
        (
            |state, _| state.put(WINDOW, "AXDocument", text("file:///other")),
            Error::Changed,
        ),
        (|state, it| state.elements[it].fault = Some(AxError::Stale), Error::Gone),
        (|state, _| _ = state.add(WINDOW, "AXSheet", ""), Error::Covered),
        (
            |state, _| state.hits = vec![state.add_app(PID + 1, "Other", area(0, 0, 9, 9)) + 1],
            Error::Covered,
        ),
        (
            |state, _| {
                let other = state.add_app(PID + 1, "Other", area(0, 0, 9, 9));
                state.put(SYSTEM, "AXFocusedApplication", Value::Element(other));
            },
            Error::Changed,
        ),
    ];
    for (number, (change, error)) in cases.into_iter().enumerate() {
        let mac = mac();
        let row = mac.add(WINDOW, "AXRow", "");
        mac.add(row, "AXStaticText", "Ann");
        let button = mac.add(row, "AXButton", "Send");
        mac.state().hits = vec![button];
        let chosen = mac.named("Send");
        // While the pointer is on its way.
        let mut change = Some(change);
        mac.react(move |state, _| change.take().map_or((), |change| change(state, button)));
        assert_eq!(mac.press(&chosen, &GO), Err(error), "case {number}");
        assert!(mac.take_log().is_empty(), "case {number}");
    }
}

#[test]
fn a_dialog_inside_a_page_covers_what_is_behind_it() {
    let (mac, _) = with_button();
    let dialog = mac.add(WINDOW, "AXGroup", "Cookies");
    mac.put(dialog, "AXSubrole", text("AXApplicationDialog"));
    mac.state().hits = vec![dialog];
    assert_eq!(mac.press(&mac.named("Send"), &GO), Err(Error::Covered));
}

#[test]
fn a_revoked_permit_stops_a_press_at_any_point() {
    for allowed in 0..6 {
        let (mac, _) = with_button();
        assert_eq!(
            mac.press(&mac.named("Send"), &Permit(allowed.into())),
            Err(Error::Halted)
        );
        assert!(mac.take_log().is_empty());
    }
}

#[test]
fn focus_falls_back_on_a_click_only_for_a_field() {
    let (mac, button) = with_button();
    let field = mac.add(WINDOW, "AXTextField", "To");
    mac.put(field, "AXValue", text(""));
    mac.state().hits = vec![button];
    assert_eq!(mac.focus(&mac.named("Send"), &GO), Err(Error::Unsupported));
    assert_eq!(mac.take_log(), ["AXFocused = Flag(true)"]);

    mac.state().hits = vec![field];
    mac.react(move |state, line| {
        if line.starts_with("click") {
            state.put(APP, "AXFocusedUIElement", Value::Element(field));
        }
    });
    mac.focus(&mac.named("To"), &GO).unwrap();
    assert_eq!(mac.take_log(), ["AXFocused = Flag(true)", "click 140,110"]);
}

#[test]
fn text_goes_in_short_whole_pieces_with_no_modifier() {
    let (mac, _) = with_field("");
    let line = format!("{}😀é", "a".repeat(19));
    mac.type_text(&mac.front(), &format!("{line}\r\nb"), &GO).unwrap();
    let typed = |text: &str| (0, 0, Some(text.to_owned()));
    assert_eq!(
        strokes(&mac),
        [typed(&line[..19]), typed("😀é"), (0x24, 0, None), typed("b")]
    );
}

#[test]
fn typing_stops_when_the_keys_would_go_elsewhere() {
    for (role, result, pieces) in [
        ("AXSheet", Err(Error::Changed), 1),
        ("AXTextField", Err(Error::Changed), 1),
        ("AXButton", Err(Error::Changed), 1),
        ("AXList", Ok(()), 3),
    ] {
        let (mac, _) = with_field("");
        mac.react(move |state, line| {
            if line == "key" {
                let thief = state.add(WINDOW, role, "");
                state.put(APP, "AXFocusedUIElement", Value::Element(thief));
            }
        });
        assert_eq!(mac.type_text(&mac.front(), &"x".repeat(60), &GO), result, "{role}");
        assert_eq!(strokes(&mac).len(), pieces, "{role}");
    }
    let (mac, _) = with_field("");
    assert_eq!(
        mac.type_text(&mac.front(), &"x".repeat(60), &Permit(2.into())),
        Err(Error::Halted)
    );
    assert_eq!(strokes(&mac).len(), 2);
}

#[test]
fn hotkeys_follow_the_layout() {
    let (mac, _) = with_field("");
    // Dvorak, going over to QWERTY under Command, with a digit that needs Shift as in French.
    mac.state().layout = [(0, "aoeu"), (COMMAND, "asdf"), (SHIFT, "AOEU1")].into();
    let press = |chord: &str| {
        mac.press_chord(&mac.front(), &chord.parse().unwrap(), &GO)
            .map(|()| strokes(&mac))
    };
    assert_eq!(press("command+s").unwrap(), [(0x37, COMMAND, None), (1, COMMAND, None)]);
    assert_eq!(press("control+e").unwrap().pop(), Some((2, CONTROL, None)));
    assert_eq!(press("command+1").unwrap().pop(), Some((4, COMMAND | SHIFT, None)));
    assert_eq!(press("ж").unwrap(), [(0, 0, Some("ж".into()))]);
    assert_eq!(
        press("option+left").unwrap().pop(),
        Some((0x7B, OPTION | 0xA0_0000, None))
    );
    assert_eq!(
        press("command+ж"),
        Err(Error::failed("this keyboard layout has no ж key"))
    );
    assert!(mac.state().events.is_empty());

    mac.press_chord(&mac.front(), &"playpause".parse().unwrap(), &GO)
        .unwrap();
    assert_eq!(
        mac.state().events,
        [true, false].map(|down| MacInput::Media { code: 16, down })
    );
}

#[test]
fn selections_are_converted_from_and_to_utf16() {
    let (mac, field) = with_field("a😀b😀c");
    let body = mac.named("Body");
    mac.select(&body, 2..4, &GO).unwrap();
    assert_eq!(mac.take_log(), ["AXSelectedTextRange = Range(3..6)"]);
    assert_eq!(
        mac.text(body.id),
        Ok(Text {
            content: "a😀b😀c".into(),
            selection: 2..4
        })
    );
    assert_eq!(mac.select(&body, 2..6, &GO), Err(Error::Changed));
    mac.state().elements[field].ignores = vec!["AXSelectedTextRange"];
    assert_eq!(mac.select(&body, 0..1, &GO), Err(Error::Unsupported));
}

#[test]
fn a_slider_that_ignores_writes_is_stepped() {
    for (ignores, stride, wanted, steps, end) in [
        (false, 10.0, 500.0, 0, 100.0),
        (true, 10.0, 42.0, 4, 40.0),
        (true, 0.0, 42.0, 1, 0.0),
        (true, 0.25, 90.0, 100, 25.0),
    ] {
        let mac = mac();
        let slider = mac.add(WINDOW, "AXSlider", "Volume");
        for (name, number) in [("AXValue", 0.0), ("AXMinValue", 0.0), ("AXMaxValue", 100.0)] {
            mac.put(slider, name, Value::Number(number));
        }
        mac.state().elements[slider].ignores = if ignores { vec!["AXValue"] } else { Vec::new() };
        mac.react(move |state, line| {
            if line == "AXIncrement Volume" {
                state.put(
                    slider,
                    "AXValue",
                    Value::Number(state.get(slider, "AXValue").number().unwrap() + stride),
                );
            }
        });
        mac.set_number(&mac.named("Volume"), wanted, &GO).unwrap();
        assert_eq!(
            (mac.take_log().len() - 1, mac.named("Volume").range.unwrap().current),
            (steps, end)
        );
    }
}

#[test]
fn no_button_goes_down_unless_the_hit_test_finds_what_was_judged() {
    let (mac, send) = with_button();
    let other = mac.add(WINDOW, "AXButton", "Delete all");
    let (judged, point) = (mac.named("Send"), Point { x: 140, y: 110 });
    let named = Spot::on(&judged, point);
    let place = Spot {
        point,
        expected: Expected::Place {
            window: Some(mac.front().id),
            controls: vec![judged],
        },
    };
    let is_down = |event: &MacInput| {
        matches!(
            event,
            MacInput::Mouse {
                action: MouseAction::Down(_),
                ..
            }
        )
    };
    for spot in [named, place] {
        let click = Pointer::Click {
            at: spot.clone(),
            button: Button::Right,
            count: 1,
        };
        for action in [
            click,
            Pointer::Drag {
                from: spot.clone(),
                to: spot,
            },
        ] {
            for under in [other, send] {
                mac.state().hits = vec![under];
                assert_eq!(mac.point(action.clone(), &GO).is_ok(), under == send, "{action:?}");
                assert_eq!(
                    std::mem::take(&mut mac.state().events).iter().any(is_down),
                    under == send
                );
            }
        }
    }
}

#[test]
fn a_pages_button_has_the_words_that_it_shows_as_its_caption() {
    let mac = mac();
    let button = mac.add(mac.add(WINDOW, "AXWebArea", "Shop"), "AXButton", "Submit form");
    mac.put(button, "PageText", text("Continue"));
    assert_eq!(mac.named("Submit form").caption, "Continue");
}

#[test]
fn pointer_actions_count_clicks_release_the_button_and_scroll_the_right_way() {
    let (mac, at, to) = (mac(), Point { x: 5, y: 5 }, Point { x: 65, y: 5 });
    let events = |action| {
        mac.point(action, &GO)
            .map(|()| std::mem::take(&mut mac.state().events))
            .unwrap()
    };
    let up = |at, clicks| {
        Some(MacInput::Mouse {
            action: MouseAction::Up(Button::Left),
            at,
            clicks,
        })
    };
    let window = mac.window_at(at).unwrap().map(|it| it.id);
    let place = |point| Spot {
        point,
        expected: Expected::Place {
            window,
            controls: Vec::new(),
        },
    };
    assert_eq!(
        events(Pointer::Click {
            at: place(at),
            button: Button::Left,
            count: 2
        })
        .pop(),
        up(at, 2)
    );
    assert_eq!(
        events(Pointer::Drag {
            from: place(at),
            to: place(to)
        })
        .pop(),
        up(to, 1)
    );
    let wheel = [
        MacInput::Wheel { at, up: -3, left: 3 },
        MacInput::Wheel { at, up: -3, left: 0 },
    ];
    assert_eq!(events(Pointer::Scroll { at, down: 2, right: -1 })[1..], wheel);
}

#[test]
fn only_a_clean_tap_of_the_chord_counts() {
    use Observed::{Flags, Press};
    let (mac, taps) = (mac(), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&taps);
    mac.watch_chord(
        "control+option".parse().unwrap(),
        Box::new(move || _ = counter.fetch_add(1, Ordering::SeqCst)),
    )
    .unwrap();
    let (both, caps_lock) = (CONTROL | OPTION, 1 << 16);
    let cases: [(&[Observed], usize); 5] = [
        (&[Flags(CONTROL), Flags(both), Press, Flags(OPTION), Flags(0)], 0),
        (&[Flags(both), Flags(both | SHIFT), Flags(both), Flags(0)], 0),
        (&[Flags(CONTROL), Flags(0)], 0),
        (&[Press, Flags(CONTROL), Flags(both), Flags(OPTION), Flags(0)], 1),
        (&[Flags(both | caps_lock), Flags(caps_lock)], 1),
    ];
    for (events, expected) in cases {
        events
            .iter()
            .for_each(|event| mac.state().observer.as_mut().unwrap()(*event));
        assert_eq!(taps.swap(0, Ordering::SeqCst), expected, "{events:?}");
    }
}

#[test]
fn a_control_below_the_fold_is_scrolled_to_and_then_clicked() {
    let mac = mac();
    let button = mac.add(mac.add(WINDOW, "AXWebArea", "Page"), "AXButton", "More");
    mac.state().frame(button, area(100, 5000, 80, 20));
    mac.state().hits = vec![button];
    mac.react(move |state, line| {
        if line.starts_with("AXScrollToVisible") {
            state.frame(button, area(100, 100, 80, 20));
        }
    });
    mac.press(&mac.named("More"), &GO).unwrap();
    assert_eq!(mac.take_log(), ["AXScrollToVisible More", "click 140,110"]);
}
