#!/usr/bin/env python3
"""Show how the time, memory and disk of `mine` grow with the number of sites.

    scale.py target/release/diglot 100 1000
    scale.py target/release/diglot 100 1000 --steps

Each site has 5 MB of HTML: a seeded choice of twins from LibreOffice's help, with the site's number
added to every paragraph. Headings and menus stay as they are, so the sites also share some pairs.
With --steps, the tasks of a cluster run one after another, with a shard for every 50 sites.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import shutil
import tempfile
from pathlib import Path

from measures import HERE, Bench, cache_folder, cost
from score_sites import read_pairs

SITE_BYTES = 5_000_000
SITES_PER_ARCHIVE = 10
SITES_PER_SHARD = 50
STEPS = ["read", "plan", "learn", "pool", "mine", "compare", "gather", "dedup", "render", "merge"]
SINGLE = {"plan", "pool", "merge"}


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


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def run_whole(command: list[object], sites: int, out: Path) -> None:
    seconds, peak = cost(command)
    steps = json.loads((out / "summary.json").read_text())["seconds"]
    print_row(
        f"{sites:,}",
        f"{sites * SITE_BYTES / 1e6:,.0f}",
        f"{seconds:.1f}",
        f"{peak:.0f}",
        megabytes(list(out.glob("work/*"))),
        megabytes([*out.glob("*"), *out.glob("lists/*")]),
        ", ".join(f"{step} {took:.1f}" for step, took in steps.items()),
    )


def run_steps(command: list[object], sites: int, out: Path) -> None:
    shards = max(1, sites // SITES_PER_SHARD)
    for step in STEPS:
        task = [*command, "--threads", 1, "--shards", shards, "--step", step]
        tasks = [task] if step in SINGLE else [[*task, "--shard", it] for it in range(shards)]
        seconds, peaks = zip(*map(cost, tasks), strict=True)
        per_gb = sum(seconds) / (sites * SITE_BYTES / 1e9)
        work = megabytes(list(out.glob("work/*")))
        print_row(f"{sites:,}", step, f"{per_gb:.2f}", f"{max(peaks):.0f}", work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("sites", type=int, nargs="+")
    parser.add_argument("--steps", action="store_true", help="measure each step by itself")
    args = parser.parse_args()
    if args.steps:
        run, columns = run_steps, "Sites;Step;CPU s a GB;Peak MB of a task;Work after it, MB"
    else:
        run, columns = run_whole, "Sites;HTML, MB;CPU s;Peak MB;Work, MB;Output, MB;Clock s by step"
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.binary.resolve(), HERE, cache_folder(), Path(scratch))
        archives, out = write_archives(bench, max(args.sites)), bench.scratch / "out"
        print_row(*columns.split(";"))
        print_row(*["---"] * len(columns.split(";")))
        for sites in sorted(args.sites):
            shutil.rmtree(out, ignore_errors=True)
            inputs = archives[: sites // SITES_PER_ARCHIVE]
            run(bench.mine_command({"pair": "en-fr"}, *inputs), sites, out)


if __name__ == "__main__":
    main()
