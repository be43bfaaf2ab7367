//! Text arrives intact, and the keyboard and clipboard are left as they were.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sayso_desktop::{Error, Image, InputGuard, Role};

use super::seat::{Go, expect_text, seated, shell, start, texts};
use crate::support::wait_until;

const SAMPLE: &str = "Age of Wonders, déjà 12 @ ^~`\"{|}\\ ß€ É Привет 😀\n";
const KEY_MAP: &str = "xkbcomp -w 0 $DISPLAY - | sed -n '/^xkb_symbols/,/^};/p'";

/// Runs its action before the hundredth event.
struct Hundredth<F>(AtomicUsize, F);

impl<F: Fn() -> sayso_desktop::Result<()> + Sync> InputGuard for Hundredth<F> {
    fn proceed(&self) -> sayso_desktop::Result<()> {
        if self.0.fetch_add(1, Ordering::SeqCst) == 100 {
            self.1()
        } else {
            Ok(())
        }
    }
}

#[test]
fn text_is_exact_on_every_layout_and_a_copied_image_survives() {
    seated(|seat| {
        let picture = Image {
            width: 1,
            height: 1,
            rgb: vec![1, 2, 3],
        }
        .to_png()
        .unwrap();
        std::fs::write("copied.png", picture).unwrap();
        start(
            "xclip",
            &["-quiet", "-selection", "clipboard", "-t", "image/png", "copied.png"],
        );
        let (window, _) = seat.editor("Mousepad");
        for layout in ["us", "de", "fr", "us -variant dvorak", "ru,us -variant ,"] {
            shell(&format!("setxkbmap {layout}"));
            let before = shell(KEY_MAP);
            seat.keys(&window, "control+a");
            seat.desktop
                .type_text(&window, &format!("{layout}: {SAMPLE}"), &Go)
                .unwrap();
            expect_text("mousepad", &format!("{layout}: {SAMPLE}"));
            assert_eq!(shell(KEY_MAP), before, "{layout}");
        }
        shell("xclip -o -selection clipboard -t image/png | cmp - copied.png");
    });
}

#[test]
fn hundreds_of_characters_that_no_key_has_arrive_in_gtk_and_qt() {
    seated(|seat| {
        let text: String = ('一'..).take(300).collect();
        for app in ["Mousepad", "FeatherPad"] {
            seat.desktop.type_text(&seat.editor(app).0, &text, &Go).unwrap();
            expect_text(app, &text);
        }
    });
}

#[test]
fn caps_lock_and_a_held_modifier_change_nothing() {
    seated(|seat| {
        let (window, _) = seat.editor("Mousepad");
        shell("xdotool key Caps_Lock keydown Control_L");
        seat.desktop.type_text(&window, "Quiet é ", &Go).unwrap();
        shell("xdotool key 38");
        expect_text("mousepad", "Quiet é A");
    });
}

#[test]
fn typing_halts_with_no_key_down_and_stops_when_another_window_comes() {
    seated(|seat| {
        let (window, _) = seat.editor("Mousepad");
        let stopped = seat
            .desktop
            .type_text(&window, &"A".repeat(2000), &Hundredth(0.into(), || Err(Error::Halted)));
        assert_eq!(stopped, Err(Error::Halted));
        shell("xdotool key 38");
        expect_text("mousepad", &format!("{}a", "A".repeat(100)));

        let intrude = || {
            seat.editor("FeatherPad");
            Ok(())
        };
        assert_eq!(
            seat.desktop
                .type_text(&window, &"b".repeat(2000), &Hundredth(0.into(), intrude)),
            Err(Error::Changed)
        );
        assert_eq!(texts("featherpad").concat(), "");
    });
}

#[test]
fn a_terminal_with_no_tree_is_still_known_for_one() {
    seated(|seat| {
        start("xterm", &["-T", "Listening", "-e", "sh", "-c", "head -n 1 >typed.txt"]);
        let window = seat.front("Listening");
        assert_eq!(seat.read(&window).unwrap().focused().unwrap().role, Role::Terminal);
        let text: String = "Hello, ".chars().chain(('一'..).take(40)).chain(['\n']).collect();
        seat.desktop.type_text(&window, &text, &Go).unwrap();
        assert_eq!(
            wait_until("the line", || std::fs::read_to_string("typed.txt")
                .ok()
                .filter(|it| !it.is_empty())),
            text
        );
    });
}

#[test]
fn only_a_chord_tapped_alone_is_noticed() {
    seated(|seat| {
        let (chords, shifts) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
        for (modifiers, count) in [("control+alt", Arc::clone(&chords)), ("shift", Arc::clone(&shifts))] {
            seat.desktop
                .watch_chord(
                    modifiers.parse().unwrap(),
                    Box::new(move || _ = count.fetch_add(1, Ordering::SeqCst)),
                )
                .unwrap();
        }
        let (window, _) = seat.editor("Mousepad");
        seat.desktop.type_text(&window, "Own Keys", &Go).unwrap();
        seat.keys(&window, "control+alt+j");
        shell("xdotool sleep 0.5 key ctrl+alt+j key Control_L key Control_L+Alt_L key Shift_L");
        wait_until("the taps", || {
            (shifts.load(Ordering::SeqCst) > 0 && chords.load(Ordering::SeqCst) > 0).then_some(())
        });
        assert_eq!([chords, shifts].map(|count| count.load(Ordering::SeqCst)), [1, 1]);
    });
}
