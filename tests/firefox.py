"""Debian's Firefox, with as much of Playwright's page as the main path needs.

Playwright drives only its own build of Firefox, so this goes through Marionette.
"""

import contextlib
import os
import shutil
import socket
import time

from marionette_driver.errors import JavascriptException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette


class Firefox:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        program = os.environ.get("FIREFOX") or shutil.which("firefox-esr")
        options = {"headless": True, "workspace": str(folder), "gecko_log": str(folder / "log")}
        self.driver = Marionette(bin=program, port=port, **options)
        self.driver.start_session()
        self.keyboard = self
        self.goto, self.reload = self.driver.navigate, self.driver.refresh

    def close(self):
        self.driver.cleanup()

    def press(self, chord):
        keys = [it if len(it) == 1 else getattr(Keys, it.upper()) for it in chord.split("+")]
        actions = self.driver.actions.sequence("key", "keyboard")
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()

    def insert_text(self, text):
        self.driver.actions.sequence("key", "keyboard").send_keys(text).perform()

    def evaluate(self, function):
        return self.driver.execute_script(f"return ({function})()")

    def wait_for_function(self, function, polling):
        for _ in range(30_000 // polling):
            # The page may be on its way out.
            with contextlib.suppress(JavascriptException):
                if self.evaluate(function):
                    return
            time.sleep(polling / 1000)
        raise TimeoutError(function)
