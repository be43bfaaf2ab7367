//! Pages that are hard to read: more controls than one reading takes in, and text in many paragraphs.

use crate::support::{Home, Page, PrivateDesktop, wait_until};

#[test]
fn a_button_is_found_wherever_a_long_page_is_scrolled_and_an_idle_one_is_not_called_done() {
    let buttons: String = (0..1500)
        .map(|it| format!("<button style='display: block'>Item {it}</button>"))
        .collect();
    let buttons = buttons
        .replace("Item 700<", "Halfway<")
        .replace("Item 703<", "Neighbour<");
    let page = Page::serve(format!(
        "<title>Many</title><button>Idle</button>
         <div onclick='fetch(`/${{event.target.textContent}}`); event.target.textContent = `Taken`'>{buttons}</div>"
    ));
    let desktop = PrivateDesktop::start();
    desktop.browse(&page.url, "Many");
    let home = Home::on(&desktop);
    let finds = |name: &str| {
        home.run(&["do", "--dry-run", "--output", "none", &format!("click {name}")])
            .code
            == 0
    };
    wait_until("the button out of sight", || finds("halfway").then_some(()));
    let run = home
        .typed(&["click idle", "click halfway", "read the screen", "click neighbour"])
        .expect_code(0);
    let outcomes: Vec<_> = run
        .events("verified")
        .iter()
        .map(|event| event["outcome"].clone())
        .collect();
    assert_eq!(outcomes, ["unknown", "done", "done", "done"], "{}", run.stdout);
    assert!(
        run.texts("said")[2].contains("Item 6"),
        "what is in sight was not read: {}",
        run.stdout
    );
    let clicks = || {
        Vec::from_iter(
            page.requests()
                .into_iter()
                .filter(|path| path.contains(char::is_uppercase)),
        )
    };
    assert_eq!(
        wait_until("both clicks", || Some(clicks()).filter(|it| it.len() >= 2)),
        ["/Halfway", "/Neighbour"]
    );
}

#[test]
fn dictated_lines_are_verified_and_taken_back_in_rich_text() {
    let page = Page::serve(
        "<title>Letter</title><div contenteditable autofocus role=textbox aria-multiline=true aria-label=Letter
         onkeyup='document.title = this.innerText.trim().replaceAll(`\\n`, `/`)'></div>",
    );
    let desktop = PrivateDesktop::start();
    desktop.browse(&page.url, "Letter");
    let home = Home::on(&desktop);
    wait_until("the field", || {
        (home.typed(&["click the letter field"]).code == 0).then_some(())
    });
    let phrases = [
        "start dictation",
        "One. New line",
        "Two.",
        "Wrong. New line",
        "scratch that",
        "New line",
        "Three.",
    ];
    let run = home.typed(&phrases).expect_code(0);
    assert!(
        run.events("verified").iter().all(|event| event["outcome"] == "done"),
        "{}",
        run.stdout
    );
    desktop.wait_for_front("One./Two./Three.");
}
