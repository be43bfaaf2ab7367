//! Hung apps, modal dialogs, lock screens and a bus that goes away.

use sayso_desktop::{Error, Role};

use super::seat::{Go, expect_text, seated, shell, start};
use crate::support::{Home, PrivateDesktop, wait_until};

/// A stand-in for a desktop's screen saver service, which says that it is on.
const SCREEN_SAVER: &str = r#"
from gi.repository import Gio, GLib
name, bus = "org.gnome.ScreenSaver", Gio.bus_get_sync(Gio.BusType.SESSION)
xml = f'<node><interface name="{name}"><method name="GetActive"><arg type="b" direction="out"/></method></interface></node>'
interface = Gio.DBusNodeInfo.new_for_xml(xml).interfaces[0]
bus.register_object("/org/gnome/ScreenSaver", interface, lambda *call: call[-1].return_value(GLib.Variant("(b)", (True,))))
Gio.bus_own_name_on_connection(bus, name, 0)
GLib.MainLoop().run()
"#;

#[test]
fn a_hung_app_is_named_gets_no_input_and_hinders_no_other() {
    seated(|seat| {
        let calculator = seat.launch("Galculator");
        let (window, field) = seat.editor("Mousepad");
        let item = seat.named(&window, "New");
        shell(&format!("kill -STOP {}", window.pid));
        let hung = Error::Hung { app: "Mousepad".into() };
        assert_eq!(seat.read(&window).unwrap_err(), hung);
        assert_eq!(seat.desktop.press(&item, &Go).unwrap_err(), hung);
        assert_eq!(seat.desktop.type_text(&window, "too late", &Go).unwrap_err(), hung);
        seat.named(&calculator, "7");

        shell(&format!("kill -CONT {}", window.pid));
        seat.desktop.type_text(&window, "back", &Go).unwrap();
        expect_text("mousepad", "back");
        assert_eq!(seat.desktop.text(field.id).unwrap().content, "back");

        shell(&format!("kill -KILL {}", window.pid));
        wait_until("its controls to be gone", || {
            (seat.desktop.control(field.id) == Err(Error::Gone)).then_some(())
        });
        assert_ne!(seat.editor("Mousepad").1.id, field.id);
    });
}

#[test]
fn a_modal_dialog_opened_from_a_closed_menu_can_be_worked_and_covers_its_owner() {
    seated(|seat| {
        let (window, _) = seat.editor("Mousepad");
        seat.desktop.type_text(&window, "keep this", &Go).unwrap();
        let (save_as, new) = (seat.named(&window, "Save As..."), seat.named(&window, "New"));
        assert_eq!(
            (save_as.showing, save_as.shortcut.as_deref()),
            (false, Some("control+shift+s"))
        );
        seat.desktop.press(&save_as, &Go).unwrap();

        let dialog = seat.front("Save As");
        assert!(dialog.is_dialog && dialog.app == window.app);
        assert_eq!(seat.desktop.press(&new, &Go), Err(Error::Covered));
        seat.desktop.focus(&seat.named(&dialog, "Name"), &Go).unwrap();
        seat.desktop.type_text(&dialog, "kept.txt", &Go).unwrap();
        seat.press(&dialog, "All Files");
        seat.find(&dialog, "the choice", |it| {
            it.role == Role::ComboBox && it.value.as_deref() == Some("All Files")
        });
        let save = seat.find(&dialog, "the default button", |it| it.is_default && !it.disabled);
        assert_eq!((save.role, save.name.as_str()), (Role::Button, "Save"));
        seat.desktop.press(&save, &Go).unwrap();
        wait_until("the file", || {
            std::fs::read_to_string("kept.txt")
                .ok()
                .filter(|text| text.trim() == "keep this")
        });
    });
}

#[test]
fn nothing_is_typed_into_a_lock_screen() {
    seated(|seat| {
        let (window, _) = seat.editor("Mousepad");
        // A stand-in for lockers such as i3lock: a window over everything, outside the window manager.
        let curtain = [
            "-xrm",
            "*overrideRedirect: true",
            "-bw",
            "0",
            "-geometry",
            "400x120+0+0",
        ];
        for (program, args) in [("xterm", &curtain[..]), ("/usr/bin/python3", &["-c", SCREEN_SAVER])] {
            wait_until("an open screen", || (!seat.desktop.is_locked().unwrap()).then_some(()));
            let locker = start(program, args);
            wait_until("the lock", || seat.desktop.is_locked().unwrap().then_some(()));
            assert_eq!(seat.desktop.type_text(&window, "stray speech", &Go), Err(Error::Locked));
            shell(&format!("kill {locker}"));
        }
        expect_text("mousepad", "");
    });
}

#[test]
fn the_accessibility_bus_can_restart() {
    seated(|seat| {
        let ask = |method: &str| {
            let line = format!(
                "dbus-send --session --print-reply=literal --dest=org.freedesktop.DBus / org.freedesktop.DBus.{method}"
            );
            shell(&line).split_whitespace().last().unwrap().to_owned()
        };
        let (_, old) = seat.editor("Mousepad");
        // The bus of this private desktop, which the test itself started.
        shell(&format!(
            "kill {}",
            ask("GetConnectionUnixProcessID string:org.a11y.Bus")
        ));
        wait_until("the old control to be gone", || {
            (seat.desktop.control(old.id) == Err(Error::Gone)).then_some(())
        });
        let calculator = seat.launch("Galculator");
        seat.named(&calculator, "7");
    });
}

#[test]
fn a_missing_accessibility_bus_is_named_with_its_cure() {
    let desktop = PrivateDesktop::start();
    desktop.open("galculator", &[], "galculator");
    let home = Home::on(&desktop).with_env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent");
    let errors = home.typed(&["read the screen"]).expect_code(1).texts("error");
    assert!(errors.concat().contains("Install at-spi2-core"), "{errors:?}");
}
