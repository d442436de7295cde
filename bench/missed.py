#!/usr/bin/env python3
"""Check a run's estimate of the page pairs that it missed against sites whose pairs are known.

    missed.py target/release/diglot

Each site starts with addresses that say nothing. A seeded share of its true pairs is then given
addresses that match, so that addresses and content each find some pairs and miss others.
"""

from __future__ import annotations

import gzip
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measures import HERE, Bench, cache_folder, run
from score_sites import read_pairs

MANUALS = [
    ("libreoffice", "en-fr", "blind"),
    ("libreoffice", "en-ja", "bare"),
    ("handbook", "en-fr", "blind"),
    ("apache", "en-fr", "blind"),
]
NEWS = [("army", "en-si"), ("army", "en-ta"), ("hiru", "en-si"), ("hiru", "en-ta")]
SHARES = [0.3, 0.7]

Records = list[dict[str, str]]


def sites(bench: Bench) -> Iterator[tuple[str, str, Records, Path]]:
    """The name, languages, records and gold file of each site."""
    for name, pair, form in MANUALS:
        folder = bench.site({"site": name, "pair": pair})
        records = [
            {"url": f"http://{file.relative_to(folder / form)}", "html": file.read_text()}
            for file in sorted((folder / form).rglob("*.html"))
        ]
        yield f"{name} {form}", pair, records, folder / "gold" / form / "gold.tsv"
    for name, pair in NEWS:
        files = [bench.path(f"{{data}}/news/{name}.{lang}.jsonl.gz") for lang in pair.split("-")]
        lines = [line for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]
        gold = bench.path(f"{{data}}/news/{name}.{pair}.gold.tsv")
        yield name, pair, [json.loads(line) for line in lines], gold


def trial(bench: Bench, pair: str, records: Records, gold: Path, share: float) -> list[object]:
    """The true pairs, those that the run missed, its estimate and its interval."""
    truth, lots = list(read_pairs(gold)), random.Random(1)
    host = records[0]["url"].split("/")[2]
    renamed = {
        url: f"http://{host}/{lang}/{number}"
        for number, urls in enumerate(truth)
        if lots.random() < share
        for lang, url in zip(pair.split("-"), urls, strict=True)
    }
    site = bench.scratch / "site.jsonl"
    with site.open("w") as out:
        for record in records:
            print(json.dumps(record | {"url": renamed.get(record["url"], record["url"])}), file=out)
    check = {"pair": pair}
    run(*bench.mine_command(check, site))
    found = set(bench.mined(check, "pages.tsv", (1, 2)))
    missed = sum((renamed.get(src, src), renamed.get(trg, trg)) not in found for src, trg in truth)
    said = json.loads((bench.scratch / "out/summary.json").read_text())["corpora"][0]["missed"]
    if said["estimate"] is None:
        return [len(truth), missed, "withheld", f"at most {said['at_most']}"]
    return [
        len(truth),
        missed,
        round(said["estimate"]),
        "{:.0f} to {:.0f}".format(*said["interval"]),
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(sys.argv[1]).resolve(), HERE, cache_folder(), Path(scratch))
        print("| Site | Matching addresses | Pairs | Missed | Estimate | Interval |")
        print("|---|---|---|---|---|---|")
        for name, pair, records, gold in sites(bench):
            for share in SHARES:
                cells = [
                    f"{name} {pair}",
                    f"{share:.0%}",
                    *trial(bench, pair, records, gold, share),
                ]
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
