"""Checks of time and memory."""

from __future__ import annotations

import json
import random
import shutil
import statistics
from html import escape

from measures import Bench, Check, Figures, cost, lines


def speed(bench: Bench, check: Check) -> Figures:
    """CPU time in units of `gzip -dc` on the archives of the same `sites`, measured turn about."""
    folders = [bench.site({"site": name, "pair": check["pair"]}) for name in check["sites"]]
    warcs = [folder / "plain.warc.gz" for folder in folders]
    commands = {
        "mine": bench.mine_command(check, *warcs),
        "extract": [bench.diglot, "extract", *warcs],
    }
    ratios, peaks = [], []
    for _ in range(5):
        shutil.rmtree(bench.scratch / "out", ignore_errors=True)
        seconds, peak = cost(commands[check["command"]])
        ratios.append(seconds / cost(["gzip", "-dc", *warcs])[0])
        peaks.append(peak)
    return {"times_gzip": statistics.median(ratios), "peak_mb": max(peaks)}


def pdf_speed(bench: Bench, check: Check) -> Figures:
    """CPU time, the worker's included, in units of Poppler's `pdftotext` on the same files."""
    files, ratios = [bench.path(name) for name in check["files"]], []
    for _ in range(5):
        own = sum(cost([bench.diglot, "extract", "--all", file])[0] for file in files)
        ratios.append(own / sum(cost(["pdftotext", "-q", file, "-"])[0] for file in files))
    return {"times_pdftotext": statistics.median(ratios)}


def clean_speed(bench: Bench, check: Check) -> Figures:
    """A TMX of news sentences over and over, each time with another number."""
    folder, langs = bench.path(check["sentences"]), check["pair"].split("-")
    rows = list(zip(*(lines((folder / f"{it}.txt").read_text()) for it in langs), strict=True))
    memory, units = bench.scratch / "memory.tmx", check["units"]
    with memory.open("w") as out:
        out.write('<?xml version="1.0"?><tmx version="1.4"><header/><body>')
        for number in range(units):
            texts = (f"{number // len(rows)} {escape(it)}" for it in rows[number % len(rows)])
            sides = zip(langs, texts, strict=True)
            variants = (f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in sides)
            out.write(f"\n<tu>{''.join(variants)}</tu>")
        out.write("</body></tmx>")
    options = ["--langs", ",".join(langs), "-o", bench.scratch / "clean.tmx"]
    seconds, peak = cost([bench.diglot, "clean", memory, *options])
    return {"units_a_second": units / seconds, "peak_mb": peak}


def books(bench: Bench, check: Check) -> Figures:
    """Two long texts with a sentence a line: the news over and over, with holes large and small."""
    folder, size = bench.path(check["sentences"]), check["lines"]
    files, kept = [], []
    for lang, gap in zip(check["pair"].split("-"), (size // 5, size // 2), strict=True):
        text, dice = lines((folder / f"{lang}.txt").read_text()), random.Random(lang)
        numbers = [n for n in range(size) if dice.random() > 0.02 and not gap <= n < gap + 700]
        kept.append([n % len(text) for n in numbers])
        files.append(bench.scratch / f"{lang}.txt")
        files[-1].write_text("".join(f"{text[n]}\n" for n in kept[-1]))
    out = bench.scratch / "beads.txt"
    options = ["--langs", check["pair"].replace("-", ","), "--lines", "--format", "beads"]
    seconds, peak = cost([bench.diglot, "align", *files, *options, "-o", out])
    found = [[json.loads(side) for side in line.split(":")[:2]] for line in lines(out.read_text())]
    hits = [[kept[0][i] for i in s] == [kept[1][j] for j in t] for s, t in found if s and t]
    return {"right": sum(hits) / size, "cpu_seconds": seconds, "peak_mb": peak}


MEASURES = [speed, pdf_speed, clean_speed, books]
