"""A GTK 3 window with a scrolling column of buttons, one for each line of the given file."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

count = Gtk.Label(label="0")
refresh = Gtk.Button(label="Refresh")
refresh.connect("clicked", lambda _: count.set_label(str(int(count.get_label()) + 1)))
column = Gtk.VBox()
for name in Path(sys.argv[1]).read_text().splitlines():
    column.add(Gtk.Button(label=name))
scroller = Gtk.ScrolledWindow(child=column)
whole = Gtk.VBox()
for part in (refresh, count, Gtk.Entry(placeholder_text="Customer"), scroller, Gtk.Button(label="Conclude")):
    whole.pack_start(part, part is scroller, True, 0)
whole.get_children()[-1].connect("clicked", lambda button: button.set_label("Finished"))
Gtk.Window(title="Large", default_width=600, default_height=700, child=whole).show_all()
Gtk.main()
