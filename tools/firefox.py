"""The system's Firefox, driven through Marionette: `pip install marionette_driver`.

It has just enough of the shape of Playwright's browser and page for tools/try_site.py.
"""

import json
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.browser.lab import LAPTOP, PATIENCE, until

EVALUATE = """const done = arguments[0];
(async () => {{ const value = ({}); return typeof value === "function" ? value({}) : value; }})()
    .then(value => done([JSON.stringify(value ?? null)]), error => done([null, String(error)]));"""


class FirefoxPage:
    def __init__(self, client):
        self.client = client
        self.goto = client.navigate

    def evaluate(self, code, argument=None):
        script = EVALUATE.format(code, json.dumps(argument))
        value, *error = self.client.execute_async_script(script, sandbox=None)
        if error:
            raise RuntimeError(*error)
        return json.loads(value)

    def wait_for_function(self, code):
        until(lambda: self.evaluate(f"Boolean({code})"), code)

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)


@contextmanager
def firefox_page():
    from marionette_driver.marionette import Marionette

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    program = shutil.which("firefox-esr") or "firefox"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(f'user_pref("marionette.port", {port});')
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            try:
                client = Marionette("127.0.0.1", port=port)
                client.raise_for_port(timeout=PATIENCE)
                client.start_session()
                client.timeout.script = 3 * PATIENCE
                client.set_window_rect(**LAPTOP)
                yield FirefoxPage(client)
            finally:
                process.terminate()
