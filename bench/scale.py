#!/usr/bin/env python3
"""Show how the time, memory and disk of `mine` grow with the number of sites.

    scale.py target/release/diglot 100 1000

Each site has 5 MB of HTML: a seeded choice of twins from LibreOffice's help, with the site's number
added to every paragraph. Headings and menus stay as they are, so the sites also share some pairs.
"""

from __future__ import annotations

import gzip
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from measures import HERE, Bench, cache_folder, cost
from score_sites import read_pairs

SITE_BYTES = 5_000_000
SITES_PER_ARCHIVE = 10


def record(url: str, body: bytes) -> bytes:
    http = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + body
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
    head += (
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(http)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + http + b"\r\n\r\n", compresslevel=1)


def write_archives(bench: Bench, sites: int) -> list[Path]:
    folder = bench.site({"site": "libreoffice", "pair": "en-fr"})
    twins = [
        [(url, (folder / "plain" / url.removeprefix("http://")).read_bytes()) for url in urls]
        for urls in read_pairs(folder / "gold/plain/gold.tsv")
    ]
    archives = [bench.scratch / f"{first}.warc.gz" for first in range(0, sites, SITES_PER_ARCHIVE)]
    for site in range(sites):
        size = 0
        with archives[site // SITES_PER_ARCHIVE].open("ab") as archive:
            for pair in random.Random(site).sample(twins, len(twins)):
                for url, page in pair if size < SITE_BYTES else []:
                    body = page.replace(b"</p>", b" (%d)</p>" % site)
                    archive.write(record(url.replace("libreoffice.", f"site{site}."), body))
                    size += len(body)
    return archives


def megabytes(files: list[Path]) -> str:
    return f"{sum(file.stat().st_size for file in files if file.is_file()) / 1e6:,.0f}"


def main() -> None:
    counts = sorted(map(int, sys.argv[2:]))
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(sys.argv[1]).resolve(), HERE, cache_folder(), Path(scratch))
        archives, out = write_archives(bench, counts[-1]), bench.scratch / "out"
        print("| Sites | HTML, MB | CPU s | Peak MB | Work, MB | Output, MB | Clock s by step |")
        print("|---|---|---|---|---|---|---|")
        for sites in counts:
            shutil.rmtree(out, ignore_errors=True)
            inputs = archives[: sites // SITES_PER_ARCHIVE]
            seconds, peak = cost(bench.mine_command({"pair": "en-fr"}, *inputs))
            steps = json.loads((out / "summary.json").read_text())["seconds"]
            cells = [
                f"{sites:,}",
                f"{sites * SITE_BYTES / 1e6:,.0f}",
                f"{seconds:.1f}",
                f"{peak:.0f}",
                megabytes(list(out.glob("work/*"))),
                megabytes([*out.glob("*"), *out.glob("lists/*")]),
                ", ".join(f"{step} {took:.1f}" for step, took in steps.items()),
            ]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
