//! Every control of a sample window, by name and by number, at 100, 150 and 200%. The app says what it got.

use super::{PYTHON, Session, fixture, page_reports};
use crate::support::{Home, Page, PrivateDesktop, wait_until};

const SCREEN: &str = "1800x1200";
const NAMES: [&str; 4] = ["Apple", "Birch", "Cedar", "Daisy"];
/// GTK on X11 scales by whole numbers, and makes up the rest with larger text.
const GTK_SCALES: [&str; 3] = ["GDK_SCALE=1", "GDK_DPI_SCALE=1.5", "GDK_SCALE=2"];

/// The verb, whether the control is called by its number, and what it should get.
type Gesture = (&'static str, bool, &'static [&'static str]);
const CLICKS: [Gesture; 2] = [("click", false, &["press"]), ("click", true, &["press"])];
const ALL: [Gesture; 4] = [
    CLICKS[0],
    CLICKS[1],
    ("right click", false, &["right"]),
    ("double click", true, &["press", "press"]),
];

fn work(desktop: &PrivateDesktop, scale: &str, names: &[&str], gestures: &[Gesture], got: impl Fn() -> Vec<String>) {
    // A dry run, since LibreOffice corrects its coordinates once the pointer has moved over it.
    let (home, last) = (Home::on(desktop), format!("hover over {}", names[names.len() - 1]));
    wait_until(&last, || {
        (home.run(&["do", "--dry-run", "--output", "none", &last]).code == 0).then_some(())
    });
    let mut session = Session::start(desktop);
    let mut expected = got();
    for (verb, is_by_number, reports) in gestures {
        // Earlier clicks may have enabled other controls, which then have numbers too.
        let numbers = if *is_by_number {
            session.numbers_of(names)
        } else {
            Vec::new()
        };
        for (at, name) in names.iter().enumerate() {
            if *is_by_number {
                session.act("show numbers");
            }
            let line = format!("{verb} {}", if *is_by_number { numbers[at].as_str() } else { name });
            println!("{scale}: {line}");
            session.act(&line);
            expected.extend(reports.iter().map(|what| format!("{name} {what}")));
            let got = wait_until(&line, || Some(got()).filter(|got| got.len() >= expected.len()));
            assert_eq!(got, expected, "{scale}: {line}");
        }
    }
}

/// The page counts them in its title. A title that changed after the gate had asked would void the yes.
fn settled_reports(desktop: &PrivateDesktop, page: &Page) -> Vec<String> {
    wait_until("the page's title", || {
        let is_shown = |count: usize| count == 0 || desktop.front_title().starts_with(&format!("Sample {count} "));
        Some(page_reports(page)).filter(|reports| is_shown(reports.len()))
    })
}

/// `SAMPLE_LOG=…`, and a way to read that file.
fn log(desktop: &PrivateDesktop) -> (String, impl Fn() -> Vec<String>) {
    let path = desktop.home().join("sample.log");
    let variable = format!("SAMPLE_LOG={}", path.display());
    (variable, move || {
        std::fs::read_to_string(&path)
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect()
    })
}

fn work_sample(desktop: &PrivateDesktop, scale: &str, script: &str, version: &str) {
    let (variable, got) = log(desktop);
    desktop.open("env", &[scale, &variable, PYTHON, &fixture(script), version], "Sample");
    work(desktop, scale, &NAMES, &ALL, got);
}

fn write(desktop: &PrivateDesktop, path: &str, content: &str) {
    let path = desktop.home().join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

#[test]
fn gtk_3() {
    for scale in GTK_SCALES {
        work_sample(&PrivateDesktop::of_size(SCREEN), scale, "sample_gtk.py", "3");
    }
}

#[test]
fn gtk_4() {
    for (scale, dots_an_inch) in [("GDK_SCALE=1", 96), ("GDK_SCALE=1", 144), ("GDK_SCALE=2", 96)] {
        let desktop = PrivateDesktop::of_size(SCREEN);
        write(
            &desktop,
            ".config/gtk-4.0/settings.ini",
            &format!("[Settings]\ngtk-xft-dpi={}\n", dots_an_inch * 1024),
        );
        work_sample(&desktop, scale, "sample_gtk.py", "4");
    }
}

#[test]
fn qt() {
    for scale in ["QT_SCALE_FACTOR=1", "QT_SCALE_FACTOR=1.5", "QT_SCREEN_SCALE_FACTORS=2"] {
        work_sample(&PrivateDesktop::of_size(SCREEN), scale, "sample_qt.py", "5");
    }
}

#[test]
fn chromium() {
    for (variable, flag) in [
        ("GDK_SCALE=1", None),
        ("GDK_SCALE=1", Some("--force-device-scale-factor=1.5")),
        ("GDK_SCALE=1", Some("--force-device-scale-factor=2")),
        ("GDK_SCALE=2", None),
    ] {
        let (desktop, page) = (
            PrivateDesktop::of_size(SCREEN),
            Page::serve(include_str!("sample.html")),
        );
        let args = ["--window-size=520,320", "--window-position=30,20", &page.url];
        desktop.browse_with(&[variable], &[flag.as_slice(), &args].concat(), "Sample");
        work(&desktop, flag.unwrap_or(variable), &NAMES, &ALL, || {
            settled_reports(&desktop, &page)
        });
    }
}

#[test]
fn gecko() {
    // Below zero, the desktop's scale is used.
    for (variable, own) in [("GDK_SCALE=1", "-1"), ("GDK_SCALE=1", "1.5"), ("GDK_SCALE=2", "-1")] {
        let (desktop, page) = (
            PrivateDesktop::of_size(SCREEN),
            Page::serve(include_str!("sample.html")),
        );
        let scale = format!("user_pref(\"layout.css.devPixelsPerPx\", \"{own}\");");
        write(
            &desktop,
            "profile/user.js",
            &[include_str!("firefox.js"), &scale].concat(),
        );
        let firefox = [
            "firefox-esr",
            "--no-remote",
            "--profile",
            "profile",
            "--width",
            "520",
            "--height",
            "320",
        ];
        desktop.open("env", &[&[variable], &firefox[..], &[&page.url]].concat(), "Sample");
        work(&desktop, &format!("{variable}, {own}"), &NAMES, &ALL, || {
            settled_reports(&desktop, &page)
        });
    }
}

/// Its toolbar is the sample. A plain click there is already sent with the pointer.
#[test]
fn libreoffice() {
    for (scale, app) in GTK_SCALES.into_iter().zip(["Calc", "Writer", "Writer"]) {
        let desktop = PrivateDesktop::of_size(SCREEN);
        write(
            &desktop,
            ".config/libreoffice/4/user/registrymodifications.xcu",
            include_str!("libreoffice.xcu"),
        );
        let (variable, got) = log(&desktop);
        let (script, names) = (fixture("toggles.py"), ["Bold", "Italic"]);
        let mut listener = desktop
            .command("env", &[&variable, PYTHON, &script])
            .args(names)
            .spawn()
            .unwrap();
        desktop.open(
            "env",
            &[
                scale,
                "soffice",
                &format!("--{}", app.to_lowercase()),
                "--norestore",
                "--nologo",
            ],
            app,
        );
        wait_until("the listener", || {
            desktop.home().join("sample.log").exists().then_some(())
        });
        work(&desktop, scale, &names, &CLICKS, got);
        listener.kill().and_then(|()| listener.wait()).unwrap();
    }
}
