"""Runs the program as `main.py` does, and after each frame describes the window in a JSON file."""

import json
import sys
from pathlib import Path

import pygame

from playground.cli import main
from playground.ui.app import App
from tests.ui.events import mouse_at


def observe(file):
    frame, releases = App.frame, []

    def observed_frame(app, events, seconds):
        busy = frame(app, events, seconds)
        releases.extend(e for e in events if e.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP))
        state = {
            "releases": len(releases),
            "text": " ".join(" ".join(each.text for each in app.gui.written).split()),
            "controls": {each.name: mouse_at(app, each.rect.center) for each in app.gui.controls},
            "faults": app.host.faults,
        }
        file.with_suffix(".new").write_text(json.dumps(state))
        file.with_suffix(".new").replace(file)
        return busy

    App.frame = observed_frame


if __name__ == "__main__":
    observe(Path(sys.argv.pop(1)))
    main()
