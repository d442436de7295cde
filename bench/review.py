#!/usr/bin/env python3
"""Time `diglot review` on a run of a million sentence pairs, in headless Chromium.

    review.py target/release/diglot FOLDER

The run is made in FOLDER unless it is there already. Opening lasts from the start of the process
until the first sentence pairs are on the screen, and a search from its last key until its rows are.
"""

from __future__ import annotations

import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from make_large_site import LANGS, twins
from playwright.sync_api import Page, sync_playwright

SITES = 20
PAGE_PAIRS = 56_000
SEARCHES = ["e", "the", "verifier", "l'autre", '"is ready and"', "new wick 17", "/en/77", "zzz"]
TARGETS = {"open": 3.0, "slowest search": 0.3}


def make_run(diglot: str, folder: Path) -> None:
    dice, records = random.Random(1), folder / "sites.jsonl"
    folder.mkdir(parents=True, exist_ok=True)
    with records.open("w") as out:
        for number in range(PAGE_PAIRS):
            for lang, page in zip(LANGS, twins(dice), strict=True):
                url = f"http://site-{number % SITES}.example/{lang}/{number}"
                print(json.dumps({"url": url, "html": page}), file=out)
    flags = ["--langs", "en,fr", "--format", "tsv", "--no-pool", "-o", str(folder / "out")]
    subprocess.run([diglot, "mine", str(records), *flags], check=True)


def settle(page: Page) -> None:
    page.wait_for_function("() => document.querySelector('main[aria-busy=false]')", polling=5)


def search(page: Page, words: str) -> float:
    start = time.monotonic()
    page.fill("#sentences [name=text]", words)
    settle(page)
    return time.monotonic() - start


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    diglot, folder = sys.argv[1], Path(sys.argv[2])
    summary = folder / "out/summary.json"
    if not summary.exists():
        make_run(diglot, folder)
    print(json.loads(summary.read_text())["corpora"][0]["sentence_pairs"], "sentence pairs")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        command = [diglot, "review", "--no-open", str(folder / "out")]
        start = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                page.goto(f"{server.stdout.readline().strip()}#tab=sentences")
                settle(page)
                seconds = {"open": time.monotonic() - start}
                rounds = [[search(page, words) for words in SEARCHES] for _ in range(3)]
                status = Path(f"/proc/{server.pid}/status").read_text()
            finally:
                server.kill()
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for words, median in zip(SEARCHES, medians, strict=True):
        print(f"  {words}: {median:.3f} s")
    seconds["slowest search"] = max(medians)
    for name, target in TARGETS.items():
        print(f"{name}: {seconds[name]:.3f} s, and the target is {target} s")
    print(f"peak memory: {int(status.split('VmHWM:')[1].split()[0]) // 1024} MB")
    sys.exit(any(seconds[name] > target for name, target in TARGETS.items()))


if __name__ == "__main__":
    main()
