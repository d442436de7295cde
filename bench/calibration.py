#!/usr/bin/env python3
"""Show how often sentence pairs of each score are right, on input that is partly wrong.

    calibration.py target/release/diglot en-de en-ja en-sw en-dv

Of NTREX's lines, three in ten get a wrong target: the next line's, one of like length from
another article, half of their own, or their own with the next. The rows go through `score` in one
file and three at a time, and through `mine` as a page for each article.
"""

from __future__ import annotations

import argparse
import html
import json
import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from measures import HERE, Bench, cache_folder, lines, run

BANDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1.001)
SMALL_FILES = 200

Row = tuple[str, str, bool]


def articles(folder: Path, pair: str) -> dict[str, list[Row]]:
    dice, found = random.Random(pair), defaultdict(list)
    names, sources, targets = (
        lines((folder / f"{name}.txt").read_text()) for name in ("document_ids", *pair.split("-"))
    )
    for number, (name, source, target) in enumerate(zip(names, sources, targets, strict=True)):
        following = targets[(number + 1) % len(targets)]
        others = [at for at in dice.sample(range(len(names)), 30) if names[at] != name]
        like = targets[min(others, key=lambda at: abs(len(targets[at]) - len(target)))]
        wrong = [following, like, target[: len(target) // 2], f"{target} {following}"]
        shown = dice.choice(wrong) if dice.random() < 0.3 else target
        found[name].append((source, shown, shown == target))
    return found


def judged(table: str, rows: list[Row]) -> Iterator[tuple[float, bool]]:
    """The score of each written pair that is a whole row, and whether that row is right."""
    truth = {(*source.split(), *target.split()): is_right for source, target, is_right in rows}
    for _, _, source, target, score, *_ in (line.split("\t") for line in lines(table)[1:]):
        if (key := (*source.split(), *target.split())) in truth:
            yield float(score), truth[key]


def measure(bench: Bench, pair: str) -> Iterator[tuple[str, tuple[float, bool]]]:
    found = articles(bench.path("{data}/sentences/ntrex"), pair)
    rows = [row for article in found.values() for row in article]
    options = ["--langs", pair.replace("-", ","), "--min-score", 0]
    options += ["--keep", "outscored,length-ratio"]
    path = bench.scratch / "in"
    small = [rows[start : start + 3] for start in range(0, 9 * SMALL_FILES, 9)]
    for name, files in (("one file", [rows]), ("three rows", small)):
        for part in files:
            path.write_text("source\ttarget\n" + "".join(f"{a}\t{b}\n" for a, b, _ in part))
            table = run(bench.diglot, "score", path, *options)
            yield from ((name, row) for row in judged(table, part))
    with path.open("w") as out:
        for number, article in enumerate(found.values()):
            for side, lang in enumerate(pair.split("-")):
                body = "".join(f"<p>{html.escape(str(row[side]))}" for row in article)
                url = f"http://news.example/{lang}/{number}"
                print(json.dumps({"url": url, "html": body}), file=out)
    run(bench.diglot, "mine", path, "-o", bench.scratch / "out", *options)
    table = (bench.scratch / "out" / f"{pair}.tsv").read_text()
    yield from (("mine", row) for row in judged(table, rows))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("diglot", type=Path)
    parser.add_argument("pairs", nargs="+")
    args = parser.parse_args()
    results = defaultdict(list)
    for pair in args.pairs:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(args.diglot.resolve(), HERE, cache_folder(), Path(scratch))
            for name, row in measure(bench, pair):
                results[name].append(row)
    print("input\tscores\tpairs\tmean score\tright")
    for name, rows in results.items():
        for low, high in pairwise(BANDS):
            if band := [row for row in rows if low <= row[0] < high]:
                mean, right = (statistics.fmean(column) for column in zip(*band, strict=True))
                print(f"{name}\t{low}-{min(high, 1)}\t{len(band)}\t{mean:.3f}\t{right:.3f}")


if __name__ == "__main__":
    main()
