"""The sample window in Qt. It adds a line to the file in SAMPLE_LOG for each thing that a control gets."""

import os

from PyQt5.QtCore import Qt
from PyQt5.QtWidgets import QApplication, QCheckBox, QGridLayout, QPushButton, QWidget


def report(name, what):
    with open(os.environ["SAMPLE_LOG"], "a") as log:
        print(name, what, file=log)
        window.setWindowTitle(f"Sample {log.tell()}")


app = QApplication(["sample"])
window = QWidget(windowTitle="Sample")
grid = QGridLayout(window)
for at, name in enumerate(["Apple", "Birch", "Cedar", "Daisy"]):
    widget = (QCheckBox if name == "Daisy" else QPushButton)(name)
    widget.clicked.connect(lambda _, name=name: report(name, "press"))
    widget.setContextMenuPolicy(Qt.CustomContextMenu)
    widget.customContextMenuRequested.connect(lambda _, name=name: report(name, "right"))
    grid.addWidget(widget, at // 2, at % 2)
window.move(210, 130)
window.show()
app.exec()
