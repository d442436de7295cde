"""`diglot review`, in a process of its own, so that Python stays free."""

from __future__ import annotations

import atexit
import subprocess
import tempfile

from . import _command
from .errors import FileError
from .types import Path


class Review:
    """A review that is being served. It ends when it is closed, or with Python."""

    url: str
    """Its address, which is all that it takes to use it."""

    def __init__(self, folder: Path, browser: bool, port: int) -> None:
        flags = [f"--port={port}", *([] if browser else ["--no-open"])]
        command = [_command.program(), "review", *flags, "--", folder]
        with tempfile.TemporaryFile() as messages:
            self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages)
            atexit.register(self.close)
            assert self._process.stdout is not None
            self.url = self._process.stdout.readline().decode().strip()
            if not self.url:
                self.close()
                messages.seek(0)
                raise FileError(messages.read().decode().strip().removeprefix("error: "))

    def close(self) -> None:
        """Ends it. Every decision is on disk already."""
        with self._process:
            self._process.terminate()

    def __enter__(self) -> Review:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Review at {self.url}>"
