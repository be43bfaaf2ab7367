//! Real apps by voice alone: every key and pointer event is Sayso's.

use super::speaker::say;
use crate::support::{Home, Page, PrivateDesktop, wait_until};

const LETTER: [&str; 11] = [
    "Start dictation.",
    "Dear Alice, comma.",
    "New paragraph.",
    "Thank you for the flowers, period.",
    "This sentence is a mistake.",
    "Scratch that.",
    "Are you free on Tuesday, question mark?",
    "Replace Tuesday with Friday.",
    "Insert beautiful before flowers.",
    "I think I need to cancel.",
    "Stop dictation.",
];
const WRITTEN: &str =
    "Dear Alice,\n\nThank you for the beautiful flowers. Are you free on Friday? I think I need to cancel";

#[test]
fn a_letter_is_written_saved_and_renamed_and_a_page_is_worked() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    // With two file managers installed, Sayso would ask which one.
    desktop.hide(&["org.gnome.Nautilus"]);
    let save = [
        "Save the document.",
        "Spell hotel, alpha, tango.",
        "Click the save button.",
    ];
    say(&home, &[&["Open Mousepad."], &LETTER[..], &save].concat());
    let read = |name: &str| std::fs::read_to_string(desktop.home().join(name)).ok();
    assert_eq!(wait_until("the saved letter", || read("hat")).trim_end(), WRITTEN);

    let rename = [
        "Click the hat row.",
        "Click the edit menu.",
        "Click rename.",
        "Type invitation.",
        "Click the rename button.",
    ];
    say(
        &home,
        &[&["Open the file manager.", "Press control two."], &rename[..]].concat(),
    );
    let renamed = wait_until("the new name", || read("invitation").or_else(|| read("Invitation")));
    assert_eq!((renamed.trim_end(), read("hat")), (WRITTEN, None));

    let page = Page::serve(include_str!("form.html"));
    desktop.browse(&page.url, "Order form");
    wait_until("the form", || {
        (home.run(&["do", "--dry-run", "--output", "none", "click remarks"]).code == 0).then_some(())
    });
    let remarks = [
        "Click the remarks field.",
        "Start dictation.",
        "Thank you for the flowers, period.",
        "Stop dictation.",
    ];
    let fill = [
        "Maximize the window.",
        "Fill in customer with Alice.",
        "Turn on express delivery.",
    ];
    let listed = say(
        &home,
        &[
            &fill[..],
            &remarks,
            &["Read the numbers.", "Read the numbers from eleven."],
        ]
        .concat(),
    )
    .texts("said")
    .join(" ");
    let number = listed
        .split_once(": unnamed button")
        .expect(&listed)
        .0
        .rsplit(' ')
        .next()
        .unwrap();
    // Beside a text area, the gate takes an unnamed target for one that may send it.
    let drag = [
        "Show the grid.",
        "Number four.",
        "Drag from here.",
        "Number six.",
        "Drop it here.",
        "Yes, go ahead.",
    ];
    say(
        &home,
        &[
            &[
                "Show the numbers.",
                &format!("Click number {number}."),
                "Yes, go ahead.",
            ],
            &drag[..],
        ]
        .concat(),
    );
    let requested = |start: &str| {
        page.requests()
            .iter()
            .find_map(|path| path.strip_prefix(start).map(str::to_owned))
    };
    let order = wait_until("the unlabelled button", || requested("/order?"));
    assert_eq!(order, "customer=Alice&remarks=Thank+you+for+the+flowers.&express=true");
    assert_eq!(wait_until("the drag", || requested("/drag/")), "213/1066");
}

#[test]
fn the_same_letter_is_written_in_qt() {
    let desktop = PrivateDesktop::start();
    desktop.open("featherpad", &[], "Untitled");
    say(&Home::on(&desktop), &LETTER);
    let shown = desktop.texts("featherpad");
    assert!(shown.iter().any(|text| text == WRITTEN), "{shown:?}");
}
