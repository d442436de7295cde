#!/usr/bin/env python3
"""Show what each kind of evidence adds and costs, on English-Spanish sites.

    evidence.py target/release/diglot

Needs Debian's apertium-eng-spa, and downloads the encoder on first use.
"""

from __future__ import annotations

import resource
import sys
import tempfile
from pathlib import Path

from measures import HERE, Bench, Check, cache_folder
from scorecard import KINDS

ENCODER = ["--encoder", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
TRANSLATOR = ["--translate", "apertium -u spa-eng"]
EVIDENCE = {
    "addresses alone": ["--match", "url"],
    "untranslated bigrams": ["--match", "content", "--ngram", "2"],
    "translated bigrams": ["--match", "content", "--ngram", "2", *TRANSLATOR],
    "learned lexicon": ["--match", "content"],
    "lexicon and translator": ["--match", "content", *TRANSLATOR],
    "lexicon and encoder": ["--match", "content", *ENCODER],
}
SITES: list[Check] = [
    {"kind": "site", "site": "install-guide", "form": "plain"},
    {"kind": "site", "site": "install-guide", "form": "bare"},
    {"kind": "articles", "sentences": "{data}/sentences/ntrex"},
]


def measure(diglot: Path, check: Check) -> str:
    """The figures of one run, with the CPU seconds of diglot and the translator."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(diglot, HERE, cache_folder(), Path(scratch))
        if "site" in check:
            bench.site(check)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        figures = KINDS[check["kind"]](bench, check)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    shown = [name for name in figures if name == "page_f1" or "site" not in check]
    return ", ".join([*(f"{name} {figures[name]:.3f}" for name in shown), f"{seconds:.1f} s"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for name, args in EVIDENCE.items():
        checks = [site | {"pair": "en-es", "args": args} for site in SITES]
        print(name, *(measure(Path(sys.argv[1]).resolve(), c) for c in checks), sep=" | ")


if __name__ == "__main__":
    main()
