"""Adds a line to the file in SAMPLE_LOG each time that an app announces that a named button went on or off."""

import os
import sys

import pyatspi

states = {}


def report(event):
    if event.source.getRole() != pyatspi.ROLE_TOGGLE_BUTTON:
        return
    # LibreOffice has two objects for a button, and both announce the change.
    name = event.source.name
    if name in sys.argv[1:] and states.get(name, 0) != event.detail1:
        states[name] = event.detail1
        with open(os.environ["SAMPLE_LOG"], "a") as log:
            print(name, "press", file=log)


pyatspi.Registry.registerEventListener(report, "object:state-changed:checked")
open(os.environ["SAMPLE_LOG"], "a").close()
pyatspi.Registry.start()
