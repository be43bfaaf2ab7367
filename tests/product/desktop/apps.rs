//! Each toolkit's controls, and starting apps.

use std::time::{Duration, Instant};

use sayso_desktop::{Error, ReadLimits, Role, Window};

use super::seat::{Go, Seat, expect_text, seated, shell, start};
use crate::support::{Page, wait_until};

const FORM: &str = r##"<title>Order</title><form action="/sent">
<label>Name <input name=who value="Dr "></label> <input name=mail placeholder=Mail>
<input type=password aria-label=Secret value=hunter2> <label><input type=checkbox name=agree> Agree</label>
<select name=size aria-label=Size><option>Small<option>Medium<option>Large</select>
<input type=range name=volume aria-label=Volume> <a href="#terms">Terms</a>
<div contenteditable aria-label=Note><p>one</p><p>two</p></div>
<button type=button onclick="veil.hidden = false">Offer</button>
<div id=veil hidden role=dialog style="position: fixed; inset: 0; background: #888c">
  <div onclick="veil.hidden = true" style="width: 9em">No thanks</div></div>
<div style="height: 3000px"></div><section><p><button>Order</button></section></form>"##;

/// Chromium starts as it does for most people: with no tree until something asks.
fn browse(seat: &Seat, page: &Page, title: &str) -> Window {
    shell("sed -i 's/--force-renderer-accessibility//' .local/share/applications/chromium.desktop");
    seat.desktop.open_url(&page.url, &Go).unwrap();
    seat.front(title)
}

#[test]
fn a_chromium_form_is_filled_in_and_sent() {
    seated(|seat| {
        let (page, desktop) = (Page::serve(FORM), &seat.desktop);
        let window = browse(seat, &page, "Order");
        for (field, text) in [("Name", "Zoë"), ("Mail", "z@a.test")] {
            desktop.focus(&seat.named(&window, field), &Go).unwrap();
            seat.keys(&window, "end");
            desktop.type_text(&window, text, &Go).unwrap();
        }
        let secret = seat.named(&window, "Secret");
        assert!(secret.secure && secret.value.is_none() && desktop.text(secret.id).is_err());
        seat.press(&window, "Agree");
        desktop.set_number(&seat.named(&window, "Volume"), 70.0, &Go).unwrap();
        seat.press(&window, "Medium");
        seat.find(&window, "the choice", |it| {
            it.name == "Size" && it.value.as_deref() == Some("Medium")
        });
        seat.press(&window, "Size");
        desktop
            .press(
                &seat.find(&window, "the open list", |it| it.name == "Large" && it.showing),
                &Go,
            )
            .unwrap();
        seat.find(&window, "the choice", |it| {
            it.name == "Size" && it.value.as_deref() == Some("Large")
        });

        let note = seat.named(&window, "Note");
        desktop.focus(&note, &Go).unwrap();
        desktop.select(&note, 2..6, &Go).unwrap();
        desktop.type_text(&window, "t", &Go).unwrap();
        seat.find(&window, "the edit across paragraphs", |it| {
            it.value.as_deref() == Some("onto")
        });

        seat.press(&window, "Offer");
        let dismiss = seat.named(&window, "No thanks");
        assert_eq!(desktop.press(&seat.named(&window, "Agree"), &Go), Err(Error::Covered));
        desktop.press(&dismiss, &Go).unwrap();
        wait_until("the offer to close", || {
            seat.read(&window).ok()?.get(dismiss.id).is_none().then_some(())
        });
        seat.press(&window, "Terms");
        wait_until("the address", || {
            seat.read(&window)
                .ok()?
                .address
                .filter(|it| *it == format!("{}#terms", page.url))
        });

        let order = seat.find(&window, "the button", |it| {
            it.name == "Order" && it.role == Role::Button
        });
        let screen = seat.read(&window).unwrap();
        assert!(!order.showing && screen.ancestors(&order).any(|it| it.role == Role::Form));
        desktop.press(&order, &Go).unwrap();
        let sent = wait_until("the form", || {
            page.requests().into_iter().find(|it| it.starts_with("/sent"))
        });
        assert_eq!(
            sent,
            "/sent?who=Dr+Zo%C3%AB&mail=z%40a.test&agree=on&size=Large&volume=70"
        );
    });
}

#[test]
fn ten_thousand_controls_are_read_and_limits_cut_a_read_short() {
    seated(|seat| {
        let row = |row| {
            format!(
                "<div>{}</div>",
                (0..10)
                    .map(|it| format!("<button>B{row}-{it}</button>"))
                    .collect::<String>()
            )
        };
        let page = Page::serve(format!("<title>Many</title>{}", (0..1000).map(row).collect::<String>()));
        let window = browse(seat, &page, "Many");
        wait_until("every button", || {
            let (started, limits) = (
                Instant::now(),
                ReadLimits {
                    time: Duration::from_secs(60),
                    ..ReadLimits::default()
                },
            );
            let screen = seat.desktop.read(&window, limits).ok()?;
            eprintln!("{} controls in {:?}", screen.controls.len(), started.elapsed());
            (screen
                .controls
                .iter()
                .filter(|it| it.name.starts_with('B') && it.name.contains('-'))
                .count()
                == 10_000)
                .then_some(())
        });
        let short = seat
            .desktop
            .read(
                &window,
                ReadLimits {
                    nodes: 200,
                    ..ReadLimits::default()
                },
            )
            .unwrap();
        assert!(short.truncated && short.controls.len() <= 200);
    });
}

#[test]
fn qt_menus_selections_and_dialogs_work() {
    seated(|seat| {
        let (window, field) = seat.editor("FeatherPad");
        seat.desktop.type_text(&window, "😀 one two", &Go).unwrap();
        seat.desktop.select(&field, 2..5, &Go).unwrap();
        seat.press(&window, "Edit");
        let item = seat.find(&window, "the open menu", |it| it.name == "To Upper Case" && it.showing);
        seat.desktop.press(&item, &Go).unwrap();
        expect_text("featherpad", "😀 ONE two");

        let about = seat.named(&window, "About");
        seat.desktop.press(&about, &Go).unwrap();
        let dialog = seat.front("About");
        assert_eq!(seat.desktop.press(&about, &Go), Err(Error::Covered));
        let close = seat.find(&dialog, "its button", |it| it.role == Role::Button && it.showing);
        seat.desktop.press(&close, &Go).unwrap();
        seat.front("Untitled");
    });
}

#[test]
fn gtk_4_keys_have_plain_names_and_true_places() {
    seated(|seat| {
        shell("gsettings set org.gnome.calculator refresh-interval 0");
        let window = seat.launch("Calculator");
        ["7", "×", "6", "="].iter().for_each(|key| seat.press(&window, key));
        seat.find(&window, "the result", |it| {
            it.editable && it.value.as_deref() == Some("42")
        });
        let at = seat.named(&window, "9").bounds.unwrap().centre();
        shell(&format!("xdotool mousemove {} {} click 1", at.x, at.y));
        seat.find(&window, "the digit", |it| {
            it.editable && it.value.as_deref() == Some("9")
        });
        assert!(
            seat.read(&window)
                .unwrap()
                .controls
                .iter()
                .all(|it| !it.name.starts_with("Gtk"))
        );
    });
}

#[test]
fn a_file_in_a_long_thunar_list_is_renamed_from_its_context_menu() {
    seated(|seat| {
        shell("mkdir files && cd files && seq -f 'file%g.txt' 2000 | xargs touch");
        start("thunar", &["files"]);
        let window = seat.front("Thunar");
        // On a busy machine, a read of 2,000 icons runs out of time before it reaches the status bar.
        seat.keys(&window, "control+2");
        seat.find(&window, "the folder", |it| it.name.contains("2000 files"));
        // Until the list has taken the place of the icons, a press would go to those.
        let early = seat.find(&window, "the list", |it| {
            it.role == Role::Row && it.name.starts_with("file2.txt, 0 bytes")
        });
        seat.desktop.press(&early, &Go).unwrap();
        wait_until("its selection", || {
            seat.desktop.control(early.id).unwrap().selected.then_some(())
        });
        seat.keys(&window, "end");
        let row = seat.find(&window, "the row", |it| {
            it.role == Role::Row && it.name.starts_with("file1999.txt, 0 bytes")
        });
        assert!(seat.read(&window).unwrap().controls.len() < 500);
        seat.desktop.press(&row, &Go).unwrap();
        wait_until("the selection", || {
            seat.desktop.control(row.id).unwrap().selected.then_some(())
        });

        seat.keys(&window, "shift+f10");
        let rename = seat.find(&window, "the menu", |it| it.name == "Rename..." && it.showing);
        seat.desktop.press(&rename, &Go).unwrap();
        let dialog = seat.front("Rename");
        seat.find(&dialog, "the field", |it| it.editable && it.focused);
        seat.desktop.type_text(&dialog, "letter\n", &Go).unwrap();
        wait_until("the new name", || {
            std::fs::exists("files/letter.txt").unwrap().then_some(())
        });
        assert!(!std::fs::exists("files/file1999.txt").unwrap());
    });
}

#[test]
fn an_app_launched_right_after_typing_comes_to_the_front() {
    seated(|seat| {
        seat.desktop
            .type_text(&seat.editor("Mousepad").0, "still typing", &Go)
            .unwrap();
        assert!(seat.launch("Thunar File Manager").title.ends_with("Thunar"));
    });
}

#[test]
fn launched_apps_are_detached_and_an_address_reaches_no_shell() {
    seated(|seat| {
        let install = |id: &str, keys: &str| {
            std::fs::write(
                format!(".local/share/applications/{id}.desktop"),
                format!("[Desktop Entry]\nName={id}\n{keys}"),
            )
            .unwrap();
        };
        (0..500).for_each(|number| install(&format!("filler{number}"), "Exec=true"));
        install("Console", "Exec=sh -c \"tty >tty.txt\"\nTerminal=true");
        install("Echo", "Exec=touch %u\nNoDisplay=true\nMimeType=x-scheme-handler/note;");
        let started = Instant::now();
        let apps = seat.desktop.installed_apps().unwrap();
        eprintln!("{} apps in {:?}", apps.len(), started.elapsed());
        assert!(apps.len() > 500 && apps.iter().all(|app| app.name != "Echo"));

        let pid = seat.launch("Galculator").pid;
        assert!(
            !String::from_utf8_lossy(&std::fs::read(format!("/proc/{pid}/environ")).unwrap())
                .contains("EXAMPLE_API_KEY")
        );
        assert_eq!(
            shell(&format!(
                "cd /proc/{pid}; readlink fd/0 fd/1 fd/2; cut -d ' ' -f 5 stat"
            )),
            format!("{}{pid}\n", "/dev/null\n".repeat(3))
        );

        seat.desktop
            .launch(apps.iter().find(|app| app.name == "Console").unwrap(), &Go)
            .unwrap();
        wait_until("a terminal", || {
            std::fs::read_to_string("tty.txt")
                .ok()
                .filter(|tty| tty.starts_with("/dev/pts"))
        });
        seat.desktop.open_url("note:a b; $(echo c)", &Go).unwrap();
        wait_until("the whole address", || {
            std::fs::exists("note:a b; $(echo c)").unwrap().then_some(())
        });
        assert!(matches!(
            seat.desktop.open_url("--help", &Go),
            Err(Error::Failed { .. })
        ));
    });
}

#[test]
fn a_control_that_a_label_renames_keeps_the_words_that_it_shows() {
    seated(|seat| {
        let page = Page::serve(
            r#"<title>Shop</title><button aria-label="Submit form">Continue</button><button>Plain</button>
            <a href=#b aria-label=Basket><div>Go <b>on</b></div></a><button aria-label=Dismiss>×</button>
            <div style="height: 3000px"></div><button aria-label=Far>Below</button>"#,
        );
        let window = browse(seat, &page, "Shop");
        let captions = ["Submit form", "Plain", "Basket", "Dismiss", "Far"].map(|it| seat.named(&window, it).caption);
        assert_eq!(captions, ["Continue", "", "Go on", "", "Below"]);
    });
}
