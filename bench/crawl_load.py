#!/usr/bin/env python3
"""Measure pages a second and peak memory of a crawl of 200 loopback hosts, with no delay.

    crawl_load.py target/release/diglot

Needs nginx, and a system on which all of 127.0.0.0/8 is loopback.
"""

from __future__ import annotations

import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measures import cost, lines, run

HOSTS = [f"127.0.1.{number}" for number in range(1, 201)]
PAGES = 25
TEXTS = {
    "en": "The museum is open on every day of the week, and children do not pay.",
    "fr": "Le musée est ouvert tous les jours de la semaine, et les enfants ne paient pas.",
}


def write_site(root: Path) -> None:
    names = [chr(ord("a") + number) for number in range(PAGES)]
    links = "".join(f"<li><a href='{name}.html'>Room {name}</a>" for name in names)
    for lang, text in TEXTS.items():
        (root / lang).mkdir(parents=True)
        for name in names:
            body = "".join(f"<p>{name * line} {text}" for line in range(1, 60))
            (root / lang / f"{name}.html").write_text(f"<html lang={lang}><ul>{links}</ul>{body}")
    (root / "index.html").write_text("<a href=en/a.html>English</a> <a href=fr/a.html>Français</a>")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_site(folder / "www")
        listen = "".join(f"listen {host}:{port};" for host in HOSTS)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events { worker_connections 900; } http {"
            "access_log off; log_not_found off; default_type text/html;"
            f"server {{ {listen} root www; }} }}"
        )
        (folder / "seeds").write_text("".join(f"http://{host}:{port}/\n" for host in HOSTS))
        archive = folder / "crawl.warc.gz"
        flags = ["--inputs", folder / "seeds", "--langs", "en,fr", "--delay", 0, "-o", archive]
        with subprocess.Popen(["nginx", "-e", "stderr", "-c", "nginx.conf", "-p", folder]) as nginx:
            try:
                time.sleep(1)
                start = time.monotonic()
                _, peak = cost([sys.argv[1], "crawl", *flags])
                seconds = time.monotonic() - start
            finally:
                nginx.terminate()
        pages = len(lines(run(sys.argv[1], "extract", "--all", archive)))
    print(f"{pages} pages in {seconds:.1f} s: {pages / seconds:.0f} a second, {peak:.0f} MB")


if __name__ == "__main__":
    main()
