//! Typing, selecting, menus and window moves, in a new document that is never saved.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use sayso_desktop::{Arrangement, Control, Error, InputGuard, Rect, Role, Text, Window};

use super::platform::Editor;
use super::suite::{Consent, Suite, eventually};

/// Nothing here invites an editor to correct, capitalise or curl it.
const SAMPLE: &str = "Age of Wonders, café 12 @ 日本語 😀\nZebra";
/// Window managers round a size to their own steps.
const PLACEMENT_TOLERANCE: i32 = 24;

/// Lets so many events through, as if the person then said "stop".
struct StopAfter(AtomicUsize);

impl InputGuard for StopAfter {
    fn proceed(&self) -> sayso_desktop::Result<()> {
        self.0
            .try_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1))
            .map(drop)
            .map_err(|_| Error::Halted)
    }
}

pub fn check(suite: &Suite, editor: &Editor) -> Option<()> {
    show!("\nEditor");
    let mut window = suite.launch(&editor.apps)?;
    if let Some(keys) = &editor.new_document {
        window = suite.check("press_chord: a new document opens", || {
            let before = suite.desktop.windows()?;
            press(suite, &window, keys)?;
            suite
                .await_front(|new| new.pid == window.pid && !new.is_dialog && before.iter().all(|old| old.id != new.id))
        })?;
    }
    let field = suite.check("read: the document is there", || {
        suite.find(&window, "an editor", |it| it.editable && it.multiline)
    });
    if let Some(field) = &field {
        // An editor may bring back the person's unsaved work when it starts. That window stays as it is.
        suite.check("text: it is empty, and so the suite's own", || {
            ensure!(
                suite.desktop.text(field.id)?.content.is_empty(),
                "it holds text, so it was left open and untouched"
            );
            Ok(())
        })?;
        check_text(suite, &window, field, editor);
        check_moves(suite, &window);
    }
    suite.close(&window, if field.is_some() { &editor.discard } else { &[] });
    let remaining = suite
        .desktop
        .front_window()
        .ok()?
        .filter(|front| front.pid == window.pid)?;
    // The person's own documents may have come back with the app, or been open in another Space.
    let is_theirs = |it: &Window| it.pid == window.pid && !it.is_dialog && !it.title.is_empty();
    let quit = editor
        .quit
        .as_ref()
        .filter(|_| suite.desktop.windows().is_ok_and(|all| !all.iter().any(is_theirs)))?;
    suite.check("press_chord: the app is asked to quit", || {
        press(suite, &remaining, quit)
    })
}

pub fn press(suite: &Suite, window: &Window, keys: &str) -> Result<()> {
    Ok(suite
        .desktop
        .press_chord(window, &keys.parse().map_err(|error: String| anyhow!(error))?, &Consent)?)
}

fn check_text(suite: &Suite, window: &Window, field: &Control, editor: &Editor) -> Option<()> {
    let desktop = suite.desktop;
    let await_text = |is_right: &dyn Fn(&Text) -> bool| {
        eventually(|| {
            let text = desktop.text(field.id)?;
            ensure!(is_right(&text), "it reads {text:?}");
            Ok(())
        })
    };
    suite.check("read: a closed menu's item has its hotkey", || {
        let (name, keys) = &editor.menu_item;
        let item = suite.find(window, name, |it| it.role == Role::MenuItem && it.name == *name)?;
        ensure!(
            !item.showing && item.shortcut.as_ref() == Some(keys),
            "it reads {item:?}"
        );
        Ok(())
    });
    suite.check("focus, control: the document has the keyboard", || {
        desktop.focus(field, &Consent)?;
        eventually(|| {
            desktop
                .control(field.id)?
                .focused
                .then_some(())
                .context("it is not focused")
        })
    })?;
    suite.check("type_text: any character arrives exactly", || {
        desktop.type_text(window, SAMPLE, &Consent)?;
        await_text(&|text| text.content == SAMPLE)
    });
    suite.check("select: a word after an emoji is replaced", || {
        let end = SAMPLE.chars().count();
        desktop.select(field, end - 5..end, &Consent)?;
        await_text(&|text| text.selection == (end - 5..end))?;
        desktop.type_text(window, "Yak", &Consent)?;
        await_text(&|text| text.content == SAMPLE.replace("Zebra", "Yak"))
    });
    suite.check("type_text: it halts when told to", || {
        let outcome = desktop.type_text(window, &" 1".repeat(500), &StopAfter(3.into()));
        ensure!(outcome == Err(Error::Halted), "it ended with {outcome:?}");
        await_text(&|text| text.content.chars().count() < SAMPLE.len() + 100)
    });
    let (taps, primary) = (Arc::new(AtomicUsize::new(0)), "primary".parse().ok()?);
    let counter = Arc::clone(&taps);
    let watching = desktop.watch_chord(primary, Box::new(move || _ = counter.fetch_add(1, Ordering::SeqCst)));
    suite.check("press_chord: hotkeys work", || {
        press(suite, window, "primary+a")?;
        press(suite, window, "backspace")?;
        await_text(&|text| text.content.is_empty())
    })?;
    suite.check_if_permitted(
        "watch_chord: Sayso's own keys do not pass for the person's",
        watching,
        |()| {
            ensure!(taps.load(Ordering::SeqCst) == 0, "they counted as a tap");
            Ok(())
        },
    );
    Some(())
}

fn check_moves(suite: &Suite, window: &Window) {
    let desktop = suite.desktop;
    let arrange = |how: Arrangement, is_right: &dyn Fn(Rect) -> bool| {
        desktop.arrange(window, how, &Consent)?;
        eventually(|| {
            let bounds = suite.current(window)?.context("the window is gone")?.bounds;
            ensure!(is_right(bounds), "after {how:?} it is at {bounds:?}");
            Ok(())
        })
    };
    let is_near = |one: Rect, other: Rect| {
        let gaps = [
            one.x - other.x,
            one.y - other.y,
            one.width - other.width,
            one.height - other.height,
        ];
        gaps.iter().all(|gap| gap.abs() <= PLACEMENT_TOLERANCE)
    };
    suite.check("window_at: a click in its middle would land in it", || {
        let found = desktop.window_at(window.bounds.centre())?;
        ensure!(
            found.as_ref().is_some_and(|found| found.id == window.id),
            "it would land in {found:?}"
        );
        Ok(())
    });
    suite.check("arrange: it is placed, maximised and restored", || {
        let small = Rect {
            x: 80,
            y: 90,
            width: 700,
            height: 480,
        };
        arrange(Arrangement::Place(small), &|bounds| is_near(bounds, small))?;
        arrange(Arrangement::Maximize, &|bounds| {
            bounds.height > small.height + PLACEMENT_TOLERANCE
        })?;
        arrange(Arrangement::Restore, &|bounds| is_near(bounds, small))?;
        // Editors remember the size at which they were closed.
        Ok(desktop.arrange(window, Arrangement::Place(window.bounds), &Consent)?)
    });
    suite.check("arrange: minimised it takes no keys, and it comes back", || {
        desktop.arrange(window, Arrangement::Minimize, &Consent)?;
        eventually(|| {
            desktop
                .front_window()?
                .is_none_or(|front| front.id != window.id)
                .then_some(())
                .context("it is still in front")
        })?;
        // With no clearance, a faulty back end still could not type into the window that is now in front.
        let outcome = desktop.type_text(window, "1", &StopAfter(0.into()));
        ensure!(
            matches!(outcome, Err(Error::Changed | Error::Halted)),
            "typing ended with {outcome:?}"
        );
        desktop.arrange(window, Arrangement::Activate, &Consent)?;
        suite.await_front(|front| front.id == window.id)
    });
}
