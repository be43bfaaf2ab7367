//! The `local` pipeline's understanding, through the binary and on real apps.

use crate::support::Home;

/// A `proposed` event as `tool argument ...`.
#[cfg(target_os = "linux")]
fn call(event: &serde_json::Value) -> String {
    let values = event["args"]
        .as_object()
        .unwrap()
        .values()
        .map(|it| it.as_str().map_or(it.to_string(), str::to_owned));
    [event["tool"].as_str().unwrap().to_owned()]
        .into_iter()
        .chain(values)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn with_no_desktop_a_question_is_answered_and_a_click_names_the_cause() {
    let home = Home::new();
    assert!(
        home.typed(&["um, could you tell me the time"])
            .expect_code(0)
            .texts("said")[0]
            .starts_with("It's ")
    );
    assert!(home.typed(&["click save"]).expect_code(1).texts("error")[0].contains("DISPLAY"));
}

#[test]
fn a_negated_or_unclear_request_gets_a_hint_and_no_call() {
    let run = Home::new()
        .typed(&["don't press enter", "how do I press enter", "purple monkey dishwasher"])
        .expect_code(1);
    assert_eq!(
        (
            run.events("unclear").len(),
            run.events("said").len(),
            run.events("proposed").len()
        ),
        (3, 3, 0)
    );
}

#[test]
fn check_reports_a_faulty_phrase_at_its_line() {
    let home = Home::new();
    home.write(
        "tools/own.yaml",
        "tools:\n  own:\n    description: Own.\n    does: { get_status: {} }\n    phrases:\n      - \"how (are you\"\n",
    );
    let run = home.run(&["check"]).expect_code(2);
    assert!(run.stderr.contains("own.yaml:6:9: `(` is not closed"), "{}", run.stderr);
}

#[cfg(target_os = "linux")]
mod on_real_apps {
    use super::call;
    use crate::support::{Home, Page, PrivateDesktop, VOICES, checkout, speech, wait_until};

    const FORM: &str = "<title>Order form</title><h1>Order</h1>\
        <a href=#a>Pricing</a> <a href=#b>Contact us</a> <a href=#c>Sign in</a> <a href=#d>Privacy policy</a>\
        <p><label>Full name <input></label> <label>Email <input></label> <label>City <input></label>\
        <p><label><input type=checkbox> Gift wrap</label> <label><input type=checkbox> Express delivery</label>\
        <p><label>Quantity <input type=range max=10></label>\
        <h2>Billing</h2><button onclick=\"fetch('/billing')\">Edit</button>\
        <h2>Shipping</h2><button onclick=\"fetch('/shipping')\">Edit</button>\
        <p><button>Add to cart</button> <button>Continue</button> <button>Show details</button>";

    #[test]
    fn a_chain_opens_an_app_and_works_in_it() {
        let desktop = PrivateDesktop::start();
        let home = Home::on(&desktop);
        let run = home.typed(&["open galculator and click one, then two plus thirty equals"]);
        assert_eq!(run.texts("said").len(), 1, "{run:?}");
        wait_until("the sum", || {
            desktop
                .texts("galculator")
                .iter()
                .any(|text| text.trim() == "42")
                .then_some(())
        });

        home.typed(&["please open mouse pad and type Salt and Pepper, then press enter and then type déjà vu"]);
        wait_until("the text", || {
            desktop
                .texts("mousepad")
                .contains(&"Salt and Pepper\ndéjà vu".into())
                .then_some(())
        });
    }

    #[test]
    fn a_tie_on_a_page_is_asked_and_answered() {
        let (desktop, page) = (PrivateDesktop::start(), Page::serve(FORM));
        desktop.browse(&page.url, "Order form");
        let run = Home::on(&desktop).typed(&["click the edit button", "the shipping one"]);
        assert_eq!(
            run.texts("asked"),
            ["Which one? 1: Edit after Billing. 2: Edit after Shipping."]
        );
        wait_until("the click", || {
            page.requests().contains(&"/shipping".into()).then_some(())
        });
        assert!(!page.requests().contains(&"/billing".into()));
    }

    #[test]
    fn a_date_and_a_number_are_filled_in_and_a_password_is_replaced() {
        let page = Page::serve(
            "<title>Patient</title><form oninput=\"fetch('/' + new URLSearchParams(new FormData(this)))\">\
             <label>Born <input type=date name=born></label> <label>Children <input type=number name=children></label>\
             <label>Password <input type=password name=secret value=old></label></form>",
        );
        let desktop = PrivateDesktop::start();
        desktop.browse(&page.url, "Patient");
        let turns = [
            "set month to one",
            "click day",
            "type 05",
            "set year to 1990",
            "set children to two",
        ];
        Home::on(&desktop).typed(&[&turns[..], &["set password to tiger"]].concat());
        let filled = "/born=1990-01-05&children=2&secret=tiger".into();
        wait_until("the form", || page.requests().contains(&filled).then_some(()));

        let turns = [
            "clear children",
            "click children",
            "start dictation",
            "two",
            "for",
            "walrus",
        ];
        let run = Home::on(&desktop).typed(&turns);
        assert!(run.stdout.contains("takes only a number"), "{run:?}");
        let filled = "/born=1990-01-05&children=24&secret=tiger".into();
        wait_until("the digits", || page.requests().contains(&filled).then_some(()));
    }

    #[test]
    fn text_reaches_a_window_that_shows_no_controls() {
        let desktop = PrivateDesktop::start();
        let file = desktop.home().join("note");
        desktop.open("xedit", &[file.to_str().unwrap()], "xedit");
        desktop.output(
            "xdotool",
            &["getactivewindow", "mousemove", "--window", "%1", "200", "300"],
        );
        let run = Home::on(&desktop).typed(&["type Salt and pepper", "press control x", "press control s"]);
        assert_eq!(run.texts("said")[0], "I sent the keys, but I can't read this window.");
        wait_until("the file", || {
            std::fs::read_to_string(&file)
                .ok()
                .filter(|text| text == "Salt and pepper")
        });
    }

    /// Nothing is pressed, so that every clip meets the same screen. Every sixth command is spoken in one voice, or with
    /// `SAYSO_CORPUS_ALL` set, all of them in three. Run with `--nocapture` for the figures.
    #[test]
    fn spoken_commands_lead_to_the_right_calls() {
        let table = std::fs::read_to_string(checkout().join("tests/product/data/spoken-commands.tsv")).unwrap();
        let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
        let (step, voices) = if std::env::var_os("SAYSO_CORPUS_ALL").is_some() {
            (1, &VOICES[..])
        } else {
            (6, &VOICES[..1])
        };
        let (desktop, page) = (PrivateDesktop::start(), Page::serve(FORM));
        let (mut right, mut nothing, mut wrong) = (0, 0, 0);
        for group in rows.chunk_by(|a, b| a[0] == b[0]) {
            match group[0][0] {
                "chromium" => desktop.browse(&page.url, "Order form"),
                "mousepad" => desktop.open("mousepad", &[], "Mousepad"),
                app => desktop.open(app, &[], app),
            };
            let spoken = group
                .iter()
                .step_by(step)
                .flat_map(|row| voices.iter().map(move |voice| (row, speech(row[1], voice))));
            let spoken: Vec<_> = spoken.collect();
            let mut args = vec![
                "run",
                "--json",
                "--dry-run",
                "--output",
                "none",
                "--mode",
                "awake",
                "--input",
            ];
            args.extend(spoken.iter().map(|(_, clip)| clip.to_str().unwrap()));
            let run = Home::on(&desktop).run(&args);
            assert_ne!(run.code, 2, "{}", run.stderr);
            for (row, clip) in &spoken {
                let of_clip = |name| {
                    run.events(name)
                        .into_iter()
                        .filter(|it| clip.ends_with(it["file"].as_str().unwrap()))
                };
                let calls = of_clip("proposed")
                    .map(|event| call(&event))
                    .collect::<Vec<_>>()
                    .join("; ");
                let is_right = calls.to_lowercase().replace(',', "") == row[2].to_lowercase();
                *(if is_right {
                    &mut right
                } else if calls.is_empty() {
                    &mut nothing
                } else {
                    &mut wrong
                }) += 1;
                if !is_right {
                    let heard: Vec<_> = of_clip("heard").map(|event| event["text"].to_string()).collect();
                    println!("{:?} was heard as {} and gave `{calls}`", row[1], heard.join(" "));
                }
            }
        }
        println!("spoken: {right} right, {nothing} nothing, {wrong} wrong");
        assert!(right > 0 && right >= 12 * (nothing + wrong) && wrong <= right / 50);
    }
}
