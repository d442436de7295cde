#!/usr/bin/env python3
"""Measure a diglot binary against its targets and its peers.

    scorecard.py target/release/diglot             every suite
    scorecard.py target/release/diglot sites speed only these

Needs Python 3.11 with lxml. Benchmark sites are built once, from Debian packages
(run `apt-get update` first), under $DIGLOT_BENCH_CACHE or ~/.cache/diglot-bench.
The other sets are read from $DIGLOT_BENCH_DATA; see docs/benchmarks.md.
Exits 1 when a figure misses its target.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

import measures
import measures_documents
import measures_speed
import measures_terms
import measures_truth
import measures_web
from measures import HERE, Bench, Check, CheckError, Figures, cache_folder

KINDS: dict[str, Callable[[Bench, Check], Figures]] = {
    measure.__name__: measure
    for module in (
        measures,
        measures_documents,
        measures_speed,
        measures_terms,
        measures_truth,
        measures_web,
    )
    for measure in module.MEASURES
}


def report(bench: Bench, check: Check) -> list[bool]:
    """Print a row for each target of the check, and say which were met."""
    targets = [(name, ">=", bound) for name, bound in check.get("at_least", {}).items()]
    targets += [(name, "<=", bound) for name, bound in check.get("at_most", {}).items()]
    try:
        figures = KINDS[check["kind"]](bench, check)
        rows = [(name, figures[name], sign, bound) for name, sign, bound in targets]
    except (CheckError, OSError, KeyError, ValueError) as error:
        print(f"FAIL  {check['name']:42} {type(error).__name__}: {error}", flush=True)
        return [False] * len(targets)
    results = []
    for name, value, sign, bound in rows:
        met = value >= bound if sign == ">=" else value <= bound
        peer = check.get("peers", {}).get(name, "")
        row = f"{check['name']:42} {name:18} {value:8.3f} {sign} {bound:<6} {peer}"
        print("ok   " if met else "SHORT", row.rstrip(), flush=True)
        results.append(met)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("diglot", type=Path, help="the binary to measure")
    parser.add_argument("suites", nargs="*", help="tables of the checks file; default: all")
    parser.add_argument("--checks", type=Path, default=HERE / "checks.toml")
    parser.add_argument("--only", default="", help="only checks whose name contains this")
    args = parser.parse_args()
    suites: dict[str, list[Check]] = tomllib.loads(args.checks.read_text())
    if unknown := set(args.suites) - set(suites):
        parser.error(f"no suite {min(unknown)}; there are: {', '.join(suites)}")
    places = args.diglot.resolve(), args.checks.resolve().parent, cache_folder()
    results: list[bool] = []
    for suite in args.suites or suites:
        for check in suites[suite]:
            if args.only in check["name"]:
                with tempfile.TemporaryDirectory() as scratch:
                    results += report(Bench(*places, Path(scratch)), check)
    print(f"{sum(results)} of {len(results)} targets met")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
