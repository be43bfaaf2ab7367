//! Addresses, sliders, password fields and the pointer, on a page that the suite serves to this machine alone.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sayso_desktop::{App, Expected, Point, Pointer, Role, Spot, Window};

use super::editor::press;
use super::suite::{Consent, Suite, eventually};

const PAGE: &str = include_str!("page.html");
const TITLE: &str = "Sayso self-test";
const NOT_AS_ROOT: &str = "no page came up, and many browsers refuse to start as root. Run this as an ordinary user, \
    or give your browser's arguments in tools/rules/selftest.yaml";
/// A browser that has closed its last window goes on writing its profile.
const AT_REST_AFTER: Duration = Duration::from_millis(500);

pub fn check(suite: &Suite, is_root: bool) -> Option<()> {
    show!("\nBrowser");
    let (desktop, what) = (suite.desktop, "open_url, set_number");
    let is_browser = |app: &App| app.categories.iter().any(|category| category == "WebBrowser");
    if !desktop.installed_apps().ok()?.iter().any(is_browser) {
        suite.skip(what, "no browser is installed");
        return None;
    } else if desktop.windows().ok()?.iter().any(|window| is_browser(&window.app)) {
        suite.skip(what, "a browser is open, and its windows are left alone");
        return None;
    }
    let (url, window) = suite.check("open_url: the page comes to the front", || {
        let url = serve()?;
        desktop.open_url(&url, &Consent)?;
        let window = suite.await_front(|window| window.title.contains(TITLE));
        ensure!(window.is_ok() || !is_root, NOT_AS_ROOT);
        Ok((url, window?))
    })?;
    suite.check("read: its address is known", || {
        eventually(|| {
            (suite.read(&window)?.address.as_ref() == Some(&url))
                .then_some(())
                .context("it is missing or wrong")
        })
    });
    check_page(suite, &window);
    // Only the tab: the browser may have brought back the person's others.
    suite.check("press_chord: its tab closes", || {
        ensure!(
            suite.current(&window)?.is_some_and(|it| it.title.contains(TITLE)),
            "another tab is in front"
        );
        press(suite, &window, "primary+w")?;
        eventually(|| {
            suite
                .current(&window)?
                .is_none_or(|it| !it.title.contains(TITLE))
                .then_some(())
                .context("it is still open")
        })
    })
}

/// Removes the profile until the browser no longer puts it back.
pub fn await_rest(profile: &Path) {
    if profile.read_dir().is_ok_and(|mut files| files.next().is_some()) {
        let _ = eventually(|| {
            let _ = std::fs::remove_dir_all(profile);
            std::thread::sleep(AT_REST_AFTER);
            (!profile.exists()).then_some(()).context("it is still in use")
        });
    }
}

fn check_page(suite: &Suite, window: &Window) {
    let desktop = suite.desktop;
    let find = |role: Role, name: &str| suite.find(window, name, |it| it.role == role && it.name == name && it.showing);
    suite.check("set_number: a slider moves", || {
        desktop.set_number(&find(Role::Slider, "Volume")?, 70.0, &Consent)?;
        suite.find(window, "a slider at 70", |it| {
            it.name == "Volume" && it.range.is_some_and(|range| range.current == 70.0)
        })
    });
    suite.check("press: a check box is ticked", || {
        desktop.press(&find(Role::CheckBox, "Agree")?, &Consent)?;
        suite.find(window, "ticked", |it| it.name == "Agree" && it.checked == Some(true))
    });
    suite.check("text: a password is never read", || {
        let field = find(Role::TextField, "Secret")?;
        ensure!(
            field.secure && field.value.is_none(),
            "the field is not known for a password field"
        );
        ensure!(
            desktop.text(field.id).map_or(true, |text| text.content.is_empty()),
            "it gave its text"
        );
        Ok(())
    });
    suite.check("point: a drag and a scroll arrive", || {
        let pad = find(Role::Button, "Pad")?;
        let at = pad.bounds.context("it has no place")?.centre();
        ensure!(
            desktop
                .front_window()?
                .is_some_and(|front| front.id == window.id && front.bounds.contains(at)),
            "{at:?} is outside it"
        );
        desktop.point(Pointer::Move { to: at }, &Consent)?;
        let beside = Expected::Place {
            window: Some(window.id),
            controls: Vec::new(),
        };
        let to = Spot {
            point: Point { x: at.x + 120, ..at },
            expected: beside,
        };
        desktop.point(
            Pointer::Drag {
                from: Spot::on(&pad, at),
                to,
            },
            &Consent,
        )?;
        find(Role::Button, "Dragged")?;
        desktop.point(Pointer::Scroll { at, down: 1, right: 0 }, &Consent)?;
        find(Role::Button, "Scrolled")
    });
}

/// Returns the page's address. It is served until the program ends.
fn serve() -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}/", listener.local_addr()?);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            // A browser opens spare connections and leaves them silent.
            std::thread::spawn(move || {
                BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .find(String::is_empty);
                write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{PAGE}")
            });
        }
    });
    Ok(url)
}
