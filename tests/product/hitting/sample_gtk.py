"""The sample window in GTK 3 or 4. It adds a line to the file in SAMPLE_LOG for each thing that a control gets."""

import os
import sys

import gi

VERSION = sys.argv[1]
gi.require_version("Gtk", f"{VERSION}.0")
from gi.repository import GLib, Gtk


def report(name, what):
    with open(os.environ["SAMPLE_LOG"], "a") as log:
        print(name, what, file=log)
        window.set_title(f"Sample {log.tell()}")


def watch(widget, name):
    """Reports the right button, which no accessibility action can stand in for."""
    if VERSION == "3":
        widget.connect("button-press-event", lambda _, event: report(name, "right") if event.button == 3 else None)
    else:
        gesture = Gtk.GestureClick(button=3)
        gesture.connect("pressed", lambda *_: report(name, "right"))
        widget.add_controller(gesture)


Gtk.init()
window, grid = Gtk.Window(title="Sample"), Gtk.Grid(row_homogeneous=True, column_homogeneous=True)
for at, name in enumerate(["Apple", "Birch", "Cedar", "Daisy"]):
    is_box = name == "Daisy"
    widget = (Gtk.CheckButton if is_box else Gtk.Button)(label=name)
    widget.connect("toggled" if is_box else "clicked", lambda _, name=name: report(name, "press"))
    watch(widget, name)
    grid.attach(widget, at % 2, at // 2, 1, 1)
if "veiled" in sys.argv:
    veil, under, grid = Gtk.Button(label="Veil", valign=Gtk.Align.START), grid, Gtk.Overlay()
    veil.connect("clicked", lambda _: report("Veil", "press"))
    watch(veil, "Veil")
    grid.add(under)
    grid.add_overlay(veil)
if VERSION == "3":
    window.add(grid)
    window.show_all()
else:
    window.set_child(grid)
    window.present()
GLib.MainLoop().run()
