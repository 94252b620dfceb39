"""Drives a real window with xdotool, on an X server of its own.

Tests that run side by side cannot take each other's keys, and none touches the user's desktop.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

PATIENCE = 180  # Seconds. A first run compiles the core, perhaps beside other tests.


class Desktop:
    """`with Desktop() as desktop:` starts Xvfb, or skips the test where it cannot be had."""

    def __init__(self, size=(1280, 900), options=()):
        self._arguments = ["-screen", "0", "{}x{}x24".format(*size), *options]

    def __enter__(self):
        if sys.platform in ("darwin", "win32"):
            pytest.skip("window tests drive an X11 display")
        for program in ("Xvfb", "xdotool"):
            if not shutil.which(program):
                pytest.skip(f"window tests need {program}")
        self._cleanup = contextlib.ExitStack()
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *self._arguments]
        server = self._spawn(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        number = server.stdout.readline().decode().strip()
        assert number, "Xvfb did not start"
        self.display = f":{number}"
        data = self._cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # The debugger keeps its work there, and would find the user's own.
        self.environment = {**os.environ, "DISPLAY": self.display, "XDG_DATA_HOME": data}
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def start(self, *arguments, **environment):
        """Runs Python with these arguments, until it ends or the desktop does."""
        output, errors = (self._cleanup.enter_context(_log_file()) for _ in range(2))
        process = self._spawn(
            [sys.executable, "-u", *map(str, arguments)],
            env=self.environment | environment,
            stdout=output,
            stderr=errors,
        )
        return App(self, process, output, errors)

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=check, timeout=30
        )
        return done.stdout.strip()

    def _spawn(self, command, **options):
        process = self._cleanup.enter_context(subprocess.Popen(command, **options))
        self._cleanup.callback(process.terminate)
        return process


class App:
    """A program on a `Desktop`."""

    def __init__(self, desktop, process, output, errors):
        self.desktop, self.process = desktop, process
        self._output, self._errors = output, errors
        self.window = None

    @property
    def output(self):
        return _text_of(self._output)

    @property
    def errors(self):
        return _text_of(self._errors)

    @property
    def title(self):
        return self.desktop.xdotool("getwindowname", self.window)

    def wait_for(self, condition, what, seconds=30):
        """The first true result of `condition()`. Fails if the program or the time ends first."""
        deadline = time.monotonic() + seconds
        while True:
            running = self.process.poll() is None
            if result := condition():
                return result
            assert running, f"the program ended before {what}:\n{self.errors}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.errors}"
            time.sleep(0.02)

    def focus(self, title="nes6502"):
        """Waits for the window to be drawn, and gives it the keyboard."""
        search = ("search", "--onlyvisible", "--name", title)
        found = self.wait_for(
            lambda: self.desktop.xdotool(*search, check=False), "a window", PATIENCE
        )
        self.window = found.split()[0]
        self.wait_for(lambda: self.screenshot().any(), "a picture", PATIENCE)
        self.desktop.xdotool("windowfocus", "--sync", self.window, "sleep", 0.1)
        return self

    def tap(self, *keys, milliseconds=12):
        self.desktop.xdotool("key", "--delay", milliseconds, *keys)

    def key_down(self, key):
        self.desktop.xdotool("keydown", key)

    def key_up(self, key):
        self.desktop.xdotool("keyup", key)

    def click(self, x, y, button=1):
        self.desktop.xdotool("mousemove", "--window", self.window, x, y, "click", button)

    def point(self, x, y):
        self.desktop.xdotool("mousemove", "--window", self.window, x, y)

    def type(self, text):
        self.desktop.xdotool("type", "--", text)

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", "--sync", self.window, width, height)

    def screenshot(self):
        """The window as a (height, width, 3) array."""
        lines = self.desktop.xdotool("getwindowgeometry", "--shell", self.window).split()
        place = dict(line.split("=") for line in lines)
        x, y, width, height = (int(place[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        image = ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.desktop.display)
        return np.asarray(image.convert("RGB"))

    def finish(self):
        """Waits for the program to end, and returns its exit status."""
        return self.process.wait(PATIENCE)


def _log_file():
    return tempfile.NamedTemporaryFile("ab")


def _text_of(log):
    return Path(log.name).read_text(encoding="utf-8")
