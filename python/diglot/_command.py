"""The `diglot` command that pip installs."""

import os
import shutil
import signal
import sys
import sysconfig

from . import _native


def program() -> str:
    """Where the command is, even if its environment has not been activated."""
    schemes = [sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")]
    folders = os.pathsep.join(sysconfig.get_path("scripts", scheme) for scheme in schemes)
    return shutil.which("diglot", path=folders) or "diglot"


def main() -> int:
    # Python would only note Ctrl-C, and act on it once the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    script = os.path.abspath(sys.argv[0])
    return _native.main(script if os.path.isfile(script) else program(), sys.argv)
