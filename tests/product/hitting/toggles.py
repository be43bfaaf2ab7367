"""Adds a line to the file in SAMPLE_LOG each time that an app announces that one of its buttons went on or off."""

import os

import pyatspi

states = {}


def report(event):
    # LibreOffice announces each change twice.
    is_news = states.get(event.source, 0) != event.detail1
    states[event.source] = event.detail1
    if is_news and event.source.getRole() == pyatspi.ROLE_TOGGLE_BUTTON:
        with open(os.environ["SAMPLE_LOG"], "a") as log:
            print(event.source.name, "press", file=log)


pyatspi.Registry.registerEventListener(report, "object:state-changed:checked")
open(os.environ["SAMPLE_LOG"], "a").close()
pyatspi.Registry.start()
