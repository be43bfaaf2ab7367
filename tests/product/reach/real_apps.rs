use std::time::Instant;

use serde_json::Value;

use crate::support::{Home, Page, PrivateDesktop, Running, VOICES, speech, wait_until};

const DO: [&str; 5] = ["do", "--json", "--output", "none", "-"];

/// One typed turn, and what Sayso says to it.
fn reply(sayso: &mut Running, line: &str) -> String {
    sayso.type_line(line);
    sayso.wait_for("said")["text"].as_str().unwrap().to_owned()
}

/// One typed turn that ends in a tone or in words.
fn act(sayso: &mut Running, line: &str) -> Value {
    sayso.type_line(line);
    let ending = sayso.wait_for_any(&["verified", "error", "unclear", "asked"]);
    assert_eq!(ending["event"], "verified", "{line}: {ending}");
    ending
}

/// The last number that is read out as `what`, found by ear. The numbers are left up.
fn number_of(sayso: &mut Running, what: &str) -> String {
    let (mut heard, mut request) = (String::new(), "read numbers".to_owned());
    loop {
        act(sayso, &request);
        heard += &format!(" {}", sayso.wait_for("said")["text"].as_str().unwrap());
        match heard
            .rsplit(". ")
            .next()
            .and_then(|last| last.strip_prefix("For more, say "))
        {
            Some(more) => request = more.to_owned(),
            None => break,
        }
    }
    let before = heard
        .rsplit_once(&format!(": {what}"))
        .unwrap_or_else(|| panic!("no {what} in {heard}"))
        .0;
    before.rsplit(' ').next().unwrap().to_owned()
}

/// The id of one of the overlay's windows, while it is on the screen.
fn showing(desktop: &PrivateDesktop, name: &str) -> Option<String> {
    let id = desktop.output("xdotool", &["search", "--onlyvisible", "--name", name]);
    Some(id.trim().to_owned()).filter(|id| !id.is_empty())
}

/// Its x, y, width and height.
fn geometry(desktop: &PrivateDesktop, id: &str) -> [i32; 4] {
    let lines = desktop.output("xdotool", &["getwindowgeometry", "--shell", id]);
    let number = |name: &str| {
        lines
            .lines()
            .find_map(|line| line.strip_prefix(name)?.parse().ok())
            .unwrap()
    };
    ["X=", "Y=", "WIDTH=", "HEIGHT="].map(number)
}

fn browse(desktop: &PrivateDesktop, html: &str, last_name: &str) -> (Page, Home) {
    let (page, home) = (Page::serve(html), Home::on(desktop));
    desktop.browse(&page.url, "Sketch");
    home.typed(&["maximize the window"]);
    let finds = || {
        home.run(&[
            "do",
            "--dry-run",
            "--output",
            "none",
            &format!("hover over {last_name}"),
        ])
        .code
            == 0
    };
    wait_until("the page's controls", || finds().then_some(()));
    (page, home)
}

fn await_request(page: &Page, path: &str) {
    wait_until(path, || page.requests().iter().any(|it| it == path).then_some(()));
}

/// How far the page has scrolled, and how far it can.
fn scrolled(desktop: &PrivateDesktop) -> Option<(u32, u32)> {
    let title = desktop.front_title();
    let (at, most) = title
        .strip_prefix("Sketch at ")?
        .split_once('.')?
        .0
        .split_once(" of ")?;
    Some((at.parse().ok()?, most.parse().ok()?))
}

#[test]
fn chromium_is_reached_by_number_and_by_grid() {
    let desktop = PrivateDesktop::start();
    let (page, home) = browse(&desktop, include_str!("page.html"), "Send");
    let sayso = &mut home.start(&DO);

    let star = number_of(sayso, "unnamed button");
    assert!(showing(&desktop, "Sayso marks").is_some() && desktop.front_title().contains("Sketch"));
    // An icon with no name could be anything.
    sayso.type_line(&format!("click {star}"));
    sayso.wait_for("asked");
    act(sayso, "yes");
    await_request(&page, "/star");
    assert_eq!(showing(&desktop, "Sayso marks"), None);

    let send = number_of(sayso, "Send button");
    sayso.type_line(&send);
    assert!(sayso.wait_for("asked")["text"].as_str().unwrap().contains("Send"));
    sayso.type_line("no");
    sayso.wait_for("denied");
    sayso.type_line(&format!("double click {star}"));
    sayso.wait_for("asked");
    act(sayso, "yes");
    await_request(&page, "/double/star");

    sayso.type_line("right click edit");
    sayso.wait_for("asked");
    wait_until("the tie's numbers", || showing(&desktop, "Sayso marks"));
    act(sayso, "two");
    await_request(&page, "/right/sea");

    for line in ["show grid", "four", "drag from five", "six", "nine"] {
        act(sayso, line);
    }
    // Beside a Send button, a place that shows no control could be anything.
    sayso.type_line("drop");
    sayso.wait_for("asked");
    act(sayso, "yes");
    await_request(&page, "/drag/213,399/1208,488");

    act(sayso, "show numbers");
    desktop.output("xdotool", &["mousemove", "600", "500", "click", "5"]);
    wait_until("the page to scroll", || scrolled(&desktop));
    sayso.type_line(&format!("click {star}"));
    assert!(
        sayso.wait_for("error")["text"]
            .as_str()
            .unwrap()
            .contains("has changed since")
    );
    assert!(!page.requests().iter().any(|path| path.contains("send")));

    act(sayso, "scroll to the bottom");
    assert_eq!(sayso.wait_for("said")["text"], "That is the end.");
    assert!(scrolled(&desktop).is_some_and(|(at, most)| at == most));
    assert_eq!(act(sayso, "scroll up")["outcome"], "done");
    assert!(scrolled(&desktop).is_some_and(|(at, most)| (most / 2..most).contains(&at)));
}

#[test]
fn scrolling_goes_on_until_a_spoken_stop_under_a_strip_that_keeps_out_of_the_way() {
    let desktop = PrivateDesktop::start();
    let (_page, home) = browse(
        &desktop,
        &include_str!("page.html").replace("9000px", "900000px"),
        "Send",
    );
    let (start, stop) = (
        speech("Keep scrolling down.", VOICES[0]),
        speech("Stop scrolling.", VOICES[0]),
    );
    let mut sayso = home.start(&["run", "--json", "--output", "none", "--mode", "awake"]);
    sayso.wait_for("ready");
    let strip = wait_until("the strip", || showing(&desktop, "Sayso strip"));

    desktop.speak(&start);
    assert_eq!(sayso.wait_for("acted")["tool"], "keep_scrolling");
    wait_until("a long scroll", || scrolled(&desktop).filter(|(at, _)| *at > 1000));
    desktop.speak(&stop);
    assert_eq!(sayso.wait_for("verified")["outcome"], "done");
    assert_eq!(
        sayso.seen.iter().filter(|event| event["event"] == "heard").count(),
        2,
        "it stopped by itself"
    );
    assert!(
        scrolled(&desktop).is_some_and(|(at, _)| at < 30_000),
        "it ran to its limit"
    );

    // Quit is the last of the buttons that a resting pointer opens.
    let height_at_rest = wait_until("the strip to rest", || {
        Some(geometry(&desktop, &strip)[3]).filter(|it| *it < 40)
    });
    let mut wiggle = 0;
    let [x, y, width, height] = wait_until("the buttons", || {
        wiggle = (wiggle + 1) % 9;
        desktop.output("xdotool", &["mousemove", &(636 + wiggle).to_string(), "14"]);
        Some(geometry(&desktop, &strip)).filter(|it| it[3] > height_at_rest + 25 && it[2] < 300)
    });
    assert!(desktop.front_title().contains("Sketch"));
    let (x, y) = ((x + width - 30).to_string(), (y + height - 20).to_string());
    desktop.output("xdotool", &["mousemove", &x, &y, "click", "1"]);
    assert!(wait_until("Sayso to quit", || sayso.child.try_wait().unwrap()).success());
}

#[test]
fn windows_are_switched_moved_resized_and_closed() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.open("galculator", &[], "galculator");
    desktop.open("mousepad", &[], "Mousepad");
    let sayso = &mut home.start(&DO);
    let front = || geometry(&desktop, desktop.output("xdotool", &["getactivewindow"]).trim());

    assert_eq!(reply(sayso, "snap the window to the right"), "I moved Mousepad.");
    assert!(
        (640..650).contains(&front()[0]) && (630..=640).contains(&front()[2]),
        "{:?}",
        front()
    );
    assert_eq!(reply(sayso, "move the window right"), "Mousepad is as far as it goes.");
    assert_eq!(reply(sayso, "make the window wider"), "Mousepad is wider.");
    assert!(front()[2] > 750);
    reply(sayso, "undo that");
    assert!(front()[2] <= 640);
    reply(sayso, "previous window");
    desktop.wait_for_front("galculator");
    reply(sayso, "switch to the window called untitled");
    assert_eq!(reply(sayso, "minimize the window"), "I minimized Mousepad.");
    reply(sayso, "restore mousepad");
    assert_eq!(reply(sayso, "close this window"), "I closed the Mousepad window.");
    desktop.wait_for_front("galculator");
}

#[test]
fn thunar_takes_a_drag_by_name_and_a_context_menu_by_number() {
    let desktop = PrivateDesktop::start();
    let (home, folder) = (Home::on(&desktop), desktop.home().join("Papers"));
    std::fs::create_dir_all(folder.join("Archive")).unwrap();
    std::fs::write(folder.join("Report.txt"), "x").unwrap();
    desktop.open("thunar", &[folder.to_str().unwrap()], "Papers");
    wait_until("the list view", || {
        home.typed(&["press control two"]);
        (home.typed(&["hover over report"]).code == 0).then_some(())
    });
    let sayso = &mut home.start(&DO);
    act(sayso, "drag report to archive");
    wait_until("the file to move", || {
        folder.join("Archive/Report.txt").exists().then_some(())
    });
    act(sayso, "right click archive");
    let properties = number_of(sayso, "Properties");
    act(sayso, &properties);
    desktop.wait_for_front("Properties");
}

/// Run it with `--nocapture` for the times.
#[test]
fn five_hundred_controls_are_numbered() {
    let desktop = PrivateDesktop::start();
    let buttons: String = (1..=500)
        .map(|it| format!("<button onclick=\"fetch('/{it}')\">b{it}</button>"))
        .collect();
    let html =
        format!("<title>Sketch</title><style>button {{ width: 48px; height: 24px; padding: 0 }}</style>{buttons}");
    let (page, home) = browse(&desktop, &html, "b500");
    let sayso = &mut home.start(&DO);
    sayso.wait_for("ready");
    let (mut from_heard, mut with_reading) = (Vec::new(), Vec::new());
    for _ in 0..7 {
        let started = Instant::now();
        let shown = act(sayso, "show numbers");
        with_reading.push(started.elapsed().as_millis());
        let heard = sayso.seen.iter().rfind(|event| event["event"] == "heard").unwrap();
        from_heard.push(shown["ms"].as_u64().unwrap() - heard["ms"].as_u64().unwrap());
        act(sayso, "hide numbers");
    }
    from_heard.sort_unstable();
    with_reading.sort_unstable();
    println!(
        "Median ms until numbers show: {} from `heard`, {} with reading the page",
        from_heard[3], with_reading[3]
    );

    act(sayso, "show numbers");
    act(sayso, "what is number 400");
    let said = sayso.wait_for("said")["text"].as_str().unwrap().to_owned();
    act(sayso, "four hundred");
    await_request(&page, &said.replace("400: b", "/").replace(" button.", ""));
}
