#!/usr/bin/env python3
"""Times each stage of diglot on an archive, beside `gzip -dc` and other tools.

The commands take turns, and each figure is that of its quickest turn, since other work on the
machine only ever adds time. FastWARC and resiliparse run if this Python has them.

    bench/speed.py target/release/diglot site.warc.gz --langs en,fr
    bench/speed.py target/release/diglot site.warc.gz --warc2text W --docalign D --hunalign H
"""

from __future__ import annotations

import argparse
import base64
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

RESILIPARSE = """
import sys
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from resiliparse.parse.lang import detect_fast

for record in ArchiveIterator(open(sys.argv[1], "rb"), record_types=WarcRecordType.response):
    body = record.reader.read()
    html = bytes_to_str(body, record.http_charset or detect_encoding(body, from_html_meta=True))
    text = extract_plain_text(html, main_content=True)
    print(detect_fast(text)[0], text)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float | None = None
    peak_mb: float | None = None


Rows = Iterator[tuple[str, Cost]]


def measure(*command: object, output: Path = Path(os.devnull)) -> Cost:
    with output.open("wb") as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=out, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        if status:
            errors.seek(0)
            sys.exit(f"{command[0]} failed: {errors.read().decode(errors='replace')[-500:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def diglot(args: argparse.Namespace, scratch: Path) -> Rows:
    yield "extract, 1 thread", measure(args.diglot, "extract", args.warc, "--threads", 1)
    for threads in (1, 2):
        out = scratch / f"mined{threads}"
        mine = [
            args.diglot,
            "mine",
            args.warc,
            "--langs",
            args.langs,
            "--threads",
            threads,
            "-o",
            out,
        ]
        yield f"mine, {threads} thread{'s' * (threads > 1)}", measure(*mine)
        for step, seconds in json.loads((out / "summary.json").read_text())["seconds"].items():
            yield f"  {step} ({threads})", Cost(seconds)
        yield f"  again with --min-score ({threads})", measure(*mine, "--min-score", 0.7)
        shutil.rmtree(out)


def bitextor(args: argparse.Namespace, scratch: Path) -> Rows:
    """The compiled core, with no translator. A line of a page stands for a sentence, and the work
    between the programs is not counted, both of which favour it."""
    yield "warc2text", measure(args.warc2text, "-o", scratch / "text", args.warc)
    if not args.docalign:
        return
    texts = [scratch / "text" / lang / "text.gz" for lang in args.langs.split(",")]
    matches = scratch / "matches.tsv"
    yield "docalign", measure(args.docalign, "-j", 1, *texts, output=matches)
    if not args.hunalign:
        return
    pages = [gzip.decompress(path.read_bytes()).splitlines() for path in texts]
    # Some versions print a heading.
    rows = [line.split("\t") for line in matches.read_text().splitlines() if line[:1].isdigit()]
    with (scratch / "batch").open("w") as batch:
        for number, (_, *positions) in enumerate(rows):
            files = [scratch / f"{number}.{name}" for name in ("src", "trg", "ladder")]
            for side, position in enumerate(positions):
                files[side].write_bytes(base64.b64decode(pages[side][int(position) - 1]))
            print(*files, sep="\t", file=batch)
    yield "hunalign", measure(args.hunalign, "-utf", "-batch", os.devnull, scratch / "batch")


def turn(args: argparse.Namespace, scratch: Path) -> Rows:
    yield "gzip -dc", measure("gzip", "-dc", args.warc)
    yield from diglot(args, scratch)
    if find_spec("fastwarc") and find_spec("resiliparse"):
        yield "FastWARC + resiliparse", measure(sys.executable, "-c", RESILIPARSE, args.warc)
    if args.warc2text:
        yield from bitextor(args, scratch)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("diglot", type=Path)
    parser.add_argument("warc", type=Path, help="a gzipped WARC of one site")
    parser.add_argument("--langs", default="en,fr")
    parser.add_argument("--turns", type=int, default=5)
    for program in ("warc2text", "docalign", "hunalign"):
        parser.add_argument(f"--{program}", type=Path, metavar="PATH")
    args = parser.parse_args()
    if (args.hunalign and not args.docalign) or (args.docalign and not args.warc2text):
        parser.error("--hunalign needs --docalign, which needs --warc2text")
    args.diglot = args.diglot.resolve()

    costs: dict[str, list[Cost]] = {}
    for _ in range(args.turns):
        with tempfile.TemporaryDirectory() as scratch:
            for name, cost in turn(args, Path(scratch)):
                costs.setdefault(name, []).append(cost)
    unit = min(cost.cpu or 0 for cost in costs["gzip -dc"])
    print(f"{'':32}{'wall s':>8}{'CPU s':>8}{'x gzip':>8}{'MB':>6}")
    for name, turns in costs.items():
        wall, cpu, peak = min(turns)
        more = f"{cpu:8.2f}{cpu / unit:8.1f}{peak:6.0f}" if cpu and peak else ""
        print(f"{name:32}{wall:8.2f}{more}")


if __name__ == "__main__":
    main()
