//! Controls that lie under, inside or beside others.

use super::{PYTHON, Session, fixture, page_reports};
use crate::support::{Page, PrivateDesktop, wait_until};

const REPORTS: &str = "<title>Sample</title><script>let count = 0; onclick = (event) => {
    fetch(`/got/${event.target.closest('[id]').id}/press`); document.title = `Sample ${++count}` }</script>";

fn browse(desktop: &PrivateDesktop, html: &str, args: &[&str], last_name: &str) -> (Page, Session) {
    let page = Page::serve([REPORTS, html].concat());
    desktop.browse_with(&[], &[args, &[&page.url]].concat(), "Sample");
    let mut session = Session::start(desktop);
    session.await_control(last_name);
    (page, session)
}

#[track_caller]
fn expect(page: &Page, reports: &[&str]) {
    let got = wait_until("the page's reports", || {
        Some(page_reports(page)).filter(|got| got.len() >= reports.len())
    });
    assert_eq!(got, reports);
}

#[test]
fn a_double_click_at_200_percent_does_not_land_on_the_button_below() {
    let html = r#"<button id=preview style="position:absolute;left:0;top:0;width:100px;height:40px">Preview</button>
        <button id=delete style="position:absolute;left:0;top:100px;width:200px;height:60px">Delete all</button>"#;
    let desktop = PrivateDesktop::of_size("2000x1300");
    let (page, mut session) = browse(&desktop, html, &["--force-device-scale-factor=2"], "preview");
    session.act("double click preview");
    expect(&page, &["preview press", "preview press"]);
}

#[test]
fn a_page_gets_clicks_only_on_what_was_named() {
    let html = r#"<style>#veil { position: absolute; inset: 0 }</style>
        <div style="position: relative"><button id=under>Preview</button><div id=veil aria-label=Advert role=img></div></div>
        <div contenteditable><input id=done type=checkbox aria-label=Done> buy milk</div>
        <div id=box onclick=";" style="width: 12em"><button id=apple>Apple</button><button id=birch>Birch</button></div>
        <p><button id=last>Cedar</button>"#;
    let desktop = PrivateDesktop::start();
    let (page, mut session) = browse(&desktop, html, &[], "cedar");
    for line in [
        "double click preview",
        "right click preview",
        "middle click preview",
        "drag cedar to preview",
    ] {
        let ending = session.say(line);
        assert!(
            ending["outcome"] == "failed" || ending["event"] == "error",
            "{line}: {ending}"
        );
    }
    assert_ne!(session.say("click apple birch")["outcome"], "done");

    session.act("check done");
    let done = session.numbers_of(&["Done"]).remove(0);
    session.act("show numbers");
    session.act(&format!("click {done}"));
    expect(&page, &["done press", "done press"]);
}

#[test]
fn a_gtk_button_under_another_is_not_clicked_through_it() {
    let desktop = PrivateDesktop::start();
    let log = desktop.home().join("sample.log");
    desktop.open(
        "env",
        &[
            &format!("SAMPLE_LOG={}", log.display()),
            PYTHON,
            &fixture("sample_gtk.py"),
            "3",
            "veiled",
        ],
        "Sample",
    );
    let mut session = Session::start(&desktop);
    session.await_control("daisy");
    assert_ne!(session.say("right click apple")["outcome"], "done");
    session.act("click apple");
    let got = wait_until("a report", || {
        std::fs::read_to_string(&log).ok().filter(|it| !it.is_empty())
    });
    assert_eq!(got, "Apple press\n");
}

#[test]
fn a_file_in_a_grid_is_selected_and_not_its_neighbour() {
    let desktop = PrivateDesktop::start();
    let folder = desktop.home().join("Documents");
    std::fs::create_dir_all(folder.join("Taxes")).unwrap();
    for name in ["budget.ods", "draft.txt"] {
        std::fs::write(folder.join(name), "x").unwrap();
    }
    desktop.open("nautilus", &[folder.to_str().unwrap()], "Documents");
    let mut session = Session::start(&desktop);
    session.await_control("draft");
    for (said, name) in [("draft", "draft.txt"), ("taxes", "Taxes"), ("budget", "budget.ods")] {
        session.act(&format!("select {said}"));
        // Copying only shows what is selected, so it is done at each look.
        let copied = || {
            desktop.output("xdotool", &["key", "control+c"]);
            desktop.output("xclip", &["-o", "-selection", "clipboard"])
        };
        let path = folder.join(name);
        wait_until(name, || copied().trim().ends_with(path.to_str().unwrap()).then_some(()));
    }

    // The menu pops up far from where GTK says that it is.
    session.act("right click budget");
    let compress = session.numbers_of(&["Compress"]).remove(0);
    session.act("show numbers");
    session.act(&format!("double click {compress}"));
    desktop.wait_for_front("Create Compressed Archive");
}
