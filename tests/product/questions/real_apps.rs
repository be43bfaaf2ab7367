//! Questions in real file managers and mail composers.

use crate::support::{Home, Page, PrivateDesktop, Running, wait_until};
use crate::workflows::thunderbird::Thunderbird;

const DO: [&str; 5] = ["do", "--json", "--output", "none", "-"];

fn question(sayso: &mut Running, turn: &str) -> String {
    sayso.type_line(turn);
    let event = sayso.wait_for_any(&["asked", "allowed", "error"]);
    assert_eq!(event["event"], "asked", "{event}");
    event["text"].as_str().unwrap().to_owned()
}

fn carry_out(sayso: &mut Running, turn: &str) {
    sayso.type_line(turn);
    let event = sayso.wait_for_any(&["verified", "asked", "error"]);
    assert_eq!(event["event"], "verified", "{turn}: {event}");
}

fn expect_a_yes_to_do_nothing(sayso: &mut Running) {
    sayso.type_line("yes");
    assert_eq!(sayso.wait_for_any(&["acted", "error"])["event"], "error");
}

#[test]
fn deleting_names_the_files_and_a_yes_covers_no_others() {
    let desktop = PrivateDesktop::start();
    let folder = desktop.home().join("Documents");
    std::fs::create_dir_all(folder.join("Taxes")).unwrap();
    let files = ["budget.ods", "notes.txt"].map(|name| folder.join(name));
    files.iter().for_each(|file| std::fs::write(file, "x").unwrap());
    let home = Home::on(&desktop);
    let mut sayso = home.start(&DO);
    let key = |keys: &str| desktop.output("xdotool", &["key", keys, "sleep", "0.5"]);

    desktop.open("nautilus", &[folder.to_str().unwrap()], "Documents");
    let is_listed = || {
        home.run(&["do", "--dry-run", "--output", "none", "click budget dot ods"])
            .code
            == 0
    };
    wait_until("the folder to load", || is_listed().then_some(()));
    carry_out(&mut sayso, "click budget dot ods");
    assert_eq!(
        question(&mut sayso, "press delete"),
        "Delete: budget.ods, in Documents?"
    );
    key("ctrl+a");
    expect_a_yes_to_do_nothing(&mut sayso);
    assert!(question(&mut sayso, "press delete").starts_with("Delete: Taxes, budget.ods, notes.txt,"));

    desktop.open("thunar", &[folder.to_str().unwrap()], "Thunar");
    carry_out(&mut sayso, "press end");
    assert!(question(&mut sayso, "press delete").starts_with("Delete: notes.txt, in Documents"));
    key("Left");
    expect_a_yes_to_do_nothing(&mut sayso);
    key("ctrl+2");
    key("ctrl+a");
    assert!(question(&mut sayso, "press delete").starts_with("Delete: Taxes, budget.ods, notes.txt,"));
    assert!(files.iter().all(|file| file.exists()));
}

#[test]
fn sending_in_thunderbird_names_the_recipients_and_attachments() {
    let desktop = PrivateDesktop::start();
    let mail = Thunderbird::install(&desktop, &[], &[]);
    let letter = desktop.home().join("repairs letter.pdf");
    std::fs::write(&letter, "x").unwrap();
    let profile = desktop.home().join("mail");
    desktop.open(
        "thunderbird",
        &["--no-remote", "--profile", profile.to_str().unwrap()],
        "Thunderbird",
    );
    let home = Home::on(&desktop);
    let mut sayso = home.start(&DO);
    let input = |args: &[&str]| desktop.output("xdotool", args);
    desktop.wait_for_front("Local Folders");
    carry_out(&mut sayso, "click new message");
    desktop.wait_for_front("Write");
    carry_out(&mut sayso, "set subject to Repairs");
    input(&["key", "ctrl+shift+t", "type", "Ann Lee <ann@example.test>,"]);
    input(&["key", "ctrl+shift+b", "sleep", "0.5", "type", "dan@example.test,"]);
    carry_out(&mut sayso, "click attach");
    desktop.wait_for_front("Attach");
    input(&["key", "alt+Home", "sleep", "1.5"]);
    carry_out(&mut sayso, "double click repairs letter dot pdf");
    wait_until("the composer", || {
        desktop.front_title().starts_with("Write").then_some(())
    });
    // A yes is refused if the composer is still taking back the focus.
    input(&["sleep", "1"]);
    let expected = "Send this to ann@example.test and dan@example.test, with repairs letter.pdf attached?";
    assert_eq!(question(&mut sayso, "click send"), expected);
    carry_out(&mut sayso, "yes");
    let sent = wait_until("the mail", || mail.sent().pop());
    assert!(
        ["<ann@example.test>", "<dan@example.test>", "repairs letter.pdf"]
            .iter()
            .all(|it| sent.contains(it))
    );
}

#[test]
fn sending_web_mail_names_the_recipients_and_a_yes_covers_no_others() {
    let page = Page::serve(
        "<title>Post</title><p>Signed in as me@example.test</p>
        <form action=/sent>
          <div><span id=chip>ann@example.test</span> <input aria-label=To name=to value=bob@example.test></div>
          <input aria-label=Cc> <input aria-label=Subject value=Rent> <textarea aria-label=Body>See you</textarea>
          <p>lease.pdf <button type=button aria-label='Remove lease.pdf'>x</button></p> <button>Send</button>
        </form>
        <button onclick=fetch('/erased')>Konto löschen</button>
        <script>onkeydown = () => { chip.textContent = 'eve@example.test'; fetch('/changed') }</script>",
    );
    let desktop = PrivateDesktop::start();
    desktop.browse(&page.url, "Post");
    let home = Home::on(&desktop);
    let mut sayso = home.start(&DO);
    assert!(question(&mut sayso, "click Konto löschen").starts_with("I can't tell what Konto löschen does"));
    let expected = "Send “See you” to ann@example.test and bob@example.test, with lease.pdf attached?";
    assert_eq!(question(&mut sayso, "click send"), expected);
    desktop.output("xdotool", &["key", "shift", "sleep", "0.5"]);
    wait_until("the change", || {
        page.requests().contains(&"/changed".to_owned()).then_some(())
    });
    expect_a_yes_to_do_nothing(&mut sayso);
    assert!(
        !page
            .requests()
            .iter()
            .any(|path| path.starts_with("/sent") || path == "/erased")
    );
}
