"""Firefox from the PATH. Playwright drives only its own build, so this speaks Marionette, which every Firefox has."""

import contextlib
import json
import shutil
import socket
import subprocess
import time

import pytest

_SECONDS = 60


def _port(profile, process):
    """Firefox picks a free port, and writes it into the profile."""
    file, deadline = profile / "MarionetteActivePort", time.monotonic() + _SECONDS
    while not (file.exists() and file.read_text()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return int(file.read_text())


def _receive(stream):
    """A message is its length, a colon and JSON."""
    length = b""
    while (byte := stream.read(1)).isdigit():
        length += byte
    return json.loads(stream.read(int(length)))


@contextlib.contextmanager
def firefox(profile):
    """Gives a function that sends one WebDriver command and returns its value."""
    program = shutil.which("firefox") or shutil.which("firefox-esr") or pytest.skip("Firefox is not installed")
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);\n')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        stack.callback(process.terminate)
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", _port(profile, process)), _SECONDS))
        stream = stack.enter_context(connection.makefile("rb"))

        def send(name, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{name}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            _, _, error, result = _receive(stream)
            assert not error, error
            return result and result.get("value")

        _receive(stream)
        send("NewSession")
        send("SetTimeouts", implicit=_SECONDS * 500)
        yield send
