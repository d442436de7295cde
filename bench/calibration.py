#!/usr/bin/env python3
"""Show how often sentence pairs of each score are right, on a benchmark site.

    calibration.py target/release/diglot libreoffice en-ru

Pairs are judged as by score_sites.py, a band of scores at a time.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from itertools import pairwise
from pathlib import Path

from measures import HERE, Bench, cache_folder, lines, run
from score_sites import read_pairs, score_pairs

BANDS = (0.0, 0.5, 0.7, 0.85, 0.95, 0.99, 1.001)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("diglot", type=Path)
    parser.add_argument("site")
    parser.add_argument("pair")
    args = parser.parse_args()
    check = {"site": args.site, "pair": args.pair, "args": ["--min-score", "0"]}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.diglot.resolve(), HERE, cache_folder(), Path(scratch))
        site = bench.site(check)
        run(*bench.mine_command(check, site / "blind.warc.gz"))
        table = (bench.scratch / "out" / f"{args.pair}.tsv").read_text()
    rows = [line.split("\t") for line in lines(table)[1:]]
    gold = list(read_pairs(site / "gold/blind/paragraphs.tsv"))
    print("scores\tjudged\tmean score\tright")
    for low, high in pairwise(BANDS):
        if band := [row for row in rows if low <= float(row[4]) < high]:
            scores = score_pairs(gold, [(row[2], row[3]) for row in band])
            judged = scores["right"] + scores["wrong"]
            mean = statistics.mean(float(row[4]) for row in band)
            print(f"{low}-{min(high, 1)}\t{judged}\t{mean:.3f}\t{scores['precision']:.3f}")


if __name__ == "__main__":
    main()
