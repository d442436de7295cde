#!/usr/bin/env python3
"""Run diglot beside other main-content extractors, for accuracy and speed.

    pip install resiliparse trafilatura
    extractors.py target/release/diglot [--dom-smoothie PROGRAM]

Speed is MB of HTML for each CPU second. The Python libraries are timed inside their calls.
Programs are timed whole, with start-up and JSON, and for diglot with language identification.
dom_smoothie is a Rust library: `cargo build --release` in bench/dom_smoothie makes its PROGRAM.
"""

from __future__ import annotations

import argparse
import importlib
import json
import lzma
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measures import HERE, Bench, cache_folder, run
from score_extraction import evaluate

SETS = ("articles", "wcxb")
Page = dict[str, str]
Extractor = Callable[[list[Page], Path], tuple[str, float]]


def library(module: str, function: str, **options: bool) -> Extractor:
    extract = getattr(importlib.import_module(module), function)

    def apply(pages: list[Page], _: Path) -> tuple[str, float]:
        start = time.process_time()
        texts = [extract(page["html"], **options) for page in pages]
        seconds = time.process_time() - start
        rows = ({"id": page["id"], "text": text} for page, text in zip(pages, texts, strict=True))
        return "".join(json.dumps(row) + "\n" for row in rows), seconds

    return apply


def program(*command: object) -> Extractor:
    def apply(_: list[Page], file: Path) -> tuple[str, float]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        output = run(*command, file)
        return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return apply


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("diglot", type=Path)
    parser.add_argument("--dom-smoothie", type=Path, metavar="PROGRAM")
    args = parser.parse_args()
    plain = {"main_content": True, "alt_texts": False, "list_bullets": False, "comments": False}
    extractors = {
        "diglot": program(args.diglot, "extract", "--threads", 1),
        "resiliparse": library("resiliparse.extract.html2text", "extract_plain_text", **plain),
        "trafilatura": library("trafilatura", "extract", include_comments=False),
    }
    if args.dom_smoothie:
        extractors["dom_smoothie"] = program(args.dom_smoothie)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.diglot, HERE, cache_folder(), Path(scratch))
        file, predicted = bench.scratch / "pages.jsonl", bench.scratch / "predicted.jsonl"
        for name in SETS:
            gold = bench.path(f"{{data}}/extraction/{name}-test.jsonl.xz")
            with lzma.open(gold) as rows:
                pages = [
                    {k: row[k] for k in ("id", "url", "html")} for row in map(json.loads, rows)
                ]
            file.write_text("".join(json.dumps(page, ensure_ascii=False) + "\n" for page in pages))
            megabytes = sum(len(page["html"].encode()) for page in pages) / 1e6
            for tool, extract in extractors.items():
                output, seconds = extract(pages, file)
                predicted.write_text(output)
                f1 = evaluate(gold, predicted, None)["f1"]
                print(f"{name:9} {tool:13} F1 {f1:.3f} {megabytes / seconds:6.1f} MB/s", flush=True)


if __name__ == "__main__":
    main()
