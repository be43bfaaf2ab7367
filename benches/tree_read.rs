//! Reads each test app's window with Sayso and with pyatspi: `scripts/headless-desktop cargo bench --bench tree_read`.

use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use sayso_desktop::{Desktop, InputGuard, ReadLimits, Window};
use sayso_tools::world::watch;

const PATIENCE: Duration = Duration::from_secs(60);
/// A name, a shell line that starts it in the private desktop's home, and a hotkey to press once it is up.
const APPS: [(&str, &str, Option<&str>); 6] = [
    ("mousepad", "exec mousepad", None),
    ("galculator", "exec galculator", None),
    (
        "gnome-calculator",
        "gsettings set org.gnome.calculator refresh-interval 0; exec gnome-calculator",
        None,
    ),
    ("featherpad", "exec featherpad", None),
    (
        "thunar",
        "mkdir files; cd files; seq -f 'file%g.txt' 21 | xargs touch; exec thunar",
        Some("control+2"),
    ),
    (
        "chromium",
        r#"{ echo '<form><table>'; seq -f '<tr><td>Item %g<td><input aria-label=Count><td><button>Add</button>' 100; } >form.html
        [ "$(id -u)" = 0 ] && set -- --no-sandbox
        exec chromium "$@" --disable-gpu --no-first-run --disable-background-networking --password-store=basic \
            --force-renderer-accessibility '--host-resolver-rules=MAP * ~NOTFOUND' form.html"#,
        None,
    ),
];

struct Go;

impl InputGuard for Go {
    fn proceed(&self) -> sayso_desktop::Result<()> {
        Ok(())
    }
}

fn tree_read(criterion: &mut Criterion) {
    if std::env::var_os("HEADLESS_DESKTOP_DIR").is_none() {
        return eprintln!("tree_read opens apps, so it runs only under scripts/headless-desktop");
    }
    #[cfg(target_os = "linux")]
    let desktop = sayso_linux::desktop(Default::default());
    #[cfg(target_os = "macos")]
    let desktop = sayso_macos::desktop(Default::default());
    for (name, line, keys) in APPS {
        let mut command = Command::new("sh");
        command
            .args(["-c", line])
            .current_dir(std::env::home_dir().expect("the private desktop sets HOME"));
        let mut app = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("sh is installed");
        let window = watch(PATIENCE, || {
            desktop.front_window().ok()?.filter(|window| window.pid == app.id())
        });
        let window = window.expect("the test apps are installed: scripts/headless-desktop --install");
        std::thread::sleep(Duration::from_secs(2));
        if let Some(chord) = keys.and_then(|keys| keys.parse().ok()) {
            desktop.press_chord(&window, &chord, &Go).expect("the app is in front");
        }
        measure(criterion, name, &*desktop, &window);
        app.kill().and_then(|()| app.wait()).expect("the app is our child");
    }
}

fn measure(criterion: &mut Criterion, name: &str, desktop: &dyn Desktop, window: &Window) {
    let read = || desktop.read(window, ReadLimits::default()).expect("the app answers");
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    group.bench_function("sayso", |bencher| bencher.iter(read));
    group.bench_function("pyatspi", |bencher| {
        bencher.iter_custom(|times| peer(window.pid, times))
    });
    if let Some(field) = read().controls.into_iter().find(|it| it.editable && it.multiline) {
        group.bench_function("front_window", |bencher| bencher.iter(|| desktop.front_window()));
        group.bench_function("control", |bencher| bencher.iter(|| desktop.control(field.id)));
        group.bench_function("text", |bencher| bencher.iter(|| desktop.text(field.id)));
    }
}

fn peer(pid: u32, times: u64) -> Duration {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/pyatspi_read.py");
    let output = Command::new("/usr/bin/python3")
        .args([script, &pid.to_string(), &times.to_string()])
        .output();
    let seconds = output
        .ok()
        .and_then(|output| String::from_utf8_lossy(&output.stdout).trim().parse().ok());
    Duration::from_secs_f64(seconds.expect("python3-pyatspi is installed"))
}

criterion_group!(benches, tree_read);
criterion_main!(benches);
