"""What all checks share, and those on the benchmark sites and on public sets.

A kind of check in checks.toml is a function in `MEASURES`, here or in a measures_*.py. It runs
diglot and returns figures by name.
"""

from __future__ import annotations

import csv
import html
import json
import lzma
import os
import random
import shutil
import statistics
import subprocess
import sys
import tarfile
import threading
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from score_sites import read_pairs, score_docs, score_pairs

HERE = Path(__file__).resolve().parent
Check = dict[str, Any]
Figures = dict[str, float]


class CheckError(Exception):
    """A command failed, so the check has no figure."""


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().split("\n")[-1]
        raise CheckError(f"exit {done.returncode}: {last[:120]}")
    return done.stdout.decode()


def lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line]


def cache_folder() -> Path:
    """Where benchmark sites are built."""
    return Path(os.environ.get("DIGLOT_BENCH_CACHE", Path.home() / ".cache/diglot-bench")).resolve()


@dataclass(frozen=True)
class Bench:
    diglot: Path
    base: Path  # paths in a check are relative to this
    cache: Path
    scratch: Path

    def path(self, name: str) -> Path:
        if "{data}" in name:
            if not (data := os.environ.get("DIGLOT_BENCH_DATA")):
                raise CheckError("set DIGLOT_BENCH_DATA; see docs/benchmarks.md")
            name = name.replace("{data}", str(Path(data).resolve()))
        return self.base / name.replace("{cache}", str(self.cache))

    def site(self, check: Check, pair: str | None = None) -> Path:
        """The folder of a benchmark site, built on first use."""
        pair = pair or check["pair"]
        folder = self.cache / f"{check['site']}.{pair}"
        if not (folder / "manifest.json").exists():
            sites = self.path(check.get("sites", "sites.toml"))
            places = ["--out", self.cache, "--cache", self.cache / "packages"]
            run(sys.executable, HERE / "make_sites.py", sites, check["site"], pair, *places)
        return folder

    def unpacked(self, archive: str) -> Path:
        """A folder with what a tar archive holds."""
        with tarfile.open(self.path(archive)) as packed:
            packed.extractall(self.scratch / "unpacked", filter="data")
        return self.scratch / "unpacked"

    def mine_command(self, check: Check, *inputs: object) -> list[object]:
        langs = check["pair"].replace("-", ",")
        out = self.scratch / "out"
        return [self.diglot, "mine", *inputs, "--langs", langs, "-o", out, *check.get("args", [])]

    def mined(self, check: Check, suffix: str, columns: tuple[int, int]) -> list[tuple[str, str]]:
        return list(read_pairs(self.scratch / "out" / f"{check['pair']}.{suffix}", columns))[1:]

    def page_scores(self, check: Check, gold: Path) -> Figures:
        ignore = gold.with_name("ignore.tsv")
        unjudged = read_pairs(ignore) if ignore.exists() else []
        scores = score_docs(read_pairs(gold), unjudged, self.mined(check, "pages.tsv", (1, 2)))
        return {f"page_{name}": scores[name] for name in ("precision", "recall", "f1")}


def site(bench: Bench, check: Check) -> Figures:
    folder, form = bench.site(check), check["form"]
    run(*bench.mine_command(check, folder / f"{form}.warc.gz"))
    figures = bench.page_scores(check, folder / "gold" / form / "gold.tsv")
    paragraphs = folder / "gold" / form / "paragraphs.tsv"
    if paragraphs.exists():
        scores = score_pairs(read_pairs(paragraphs), bench.mined(check, "tsv", (3, 4)))
        figures |= {f"pair_{name}": scores[name] for name in ("precision", "recall")}
    return figures


def collection(bench: Bench, check: Check) -> Figures:
    run(*bench.mine_command(check, *map(bench.path, check["inputs"])))
    return {
        f"{name}_{measure}": value
        for name, gold in check["gold"].items()
        for measure, value in bench.page_scores(check, bench.path(gold)).items()
    }


def addresses(bench: Bench, check: Check) -> Figures:
    """Real twin addresses, each given one sentence so that it has a language."""
    gold, pages = bench.path(check["gold"]), bench.scratch / "pages.jsonl"
    with pages.open("w") as out:
        for side, lang in enumerate(check["pair"].split("-")):
            text = lines((bench.path(check["sentences"]) / f"{lang}.txt").read_text())
            for url, line in sorted(
                zip((pair[side] for pair in read_pairs(gold)), text, strict=False)
            ):
                print(json.dumps({"url": url, "lang": lang, "text": line}), file=out)
    run(*bench.mine_command(check, pages))
    return bench.page_scores(check, gold)


def articles(bench: Bench, check: Check) -> Figures:
    """News as running text under opaque addresses, with exact answers for each sentence.

    Each side loses a twentieth of its lines and breaks its paragraphs at its own places. A few
    lines hold several sentences, so a pair is right when it is a line pair or like parts of one.
    """
    folder, pages = bench.path(check["sentences"]), bench.scratch / "pages.jsonl"
    ids = lines((folder / "document_ids.txt").read_text())
    langs = check["pair"].split("-")
    sides = [lines((folder / f"{lang}.txt").read_text()) for lang in langs]
    lost: set[int] = set()
    rows = []
    for lang, side in zip(langs, sides, strict=True):
        dice = random.Random(f"{check['pair']} {lang}")
        bodies = dict.fromkeys(ids, "<p>")
        for number, (name, line) in enumerate(zip(ids, side, strict=True)):
            if dice.random() < 0.05:
                lost.add(number)
            else:
                runs_on = line.endswith((".", "\u3002")) and dice.random() < 0.7
                bodies[name] += html.escape(line) + (" " if runs_on else "<p>")
        for body in bodies.values():
            rows.append({"url": f"http://news.example/{dice.getrandbits(48):x}", "html": body})
    pages.write_text("".join(sorted(json.dumps(row) + "\n" for row in rows)))
    run(*bench.mine_command(check, pages))
    gold = [pair for number, pair in enumerate(zip(*sides, strict=True)) if number not in lost]
    scores = score_pairs(gold, bench.mined(check, "tsv", (3, 4)))
    mined = scores["right"] + scores["wrong"] + scores["unjudged"]
    return {"pair_precision": scores["right"] / max(mined, 1), "pair_recall": scores["recall"]}


def beads(bench: Bench, check: Check) -> Figures:
    folder, batch = bench.path(check["folder"]), bench.scratch / "batch.tsv"
    with batch.open("w") as out:
        for source in sorted(folder.glob("*.src")):
            row = [source, source.with_suffix(".tgt"), bench.scratch / f"{source.stem}.pred"]
            if check.get("translated"):
                row.append(source.with_suffix(".mt"))
            print(*row, sep="\t", file=out)
    options = ["--langs", check["pair"].replace("-", ","), "--lines", "--format", "beads"]
    run(bench.diglot, "align", "--batch", batch, *options, *check.get("args", []))
    scores = run(sys.executable, HERE / "score_alignment.py", folder, bench.scratch, "--json")
    return {"strict_f1": json.loads(scores)["strict"]["f1"]}


def extraction(bench: Bench, check: Check) -> Figures:
    gold = bench.path(check["gold"])
    pages, predicted = bench.scratch / "pages.jsonl", bench.scratch / "predicted.jsonl"
    with lzma.open(gold) as rows, pages.open("w") as out:
        for row in map(json.loads, rows):
            print(json.dumps({key: row[key] for key in ("id", "url", "html")}), file=out)
    predicted.write_text(run(bench.diglot, "extract", pages))
    scores = run(sys.executable, HERE / "score_extraction.py", gold, predicted)
    return {"f1": json.loads(scores)["f1"]}


def boilernet(bench: Bench, check: Check) -> Figures:
    root, data = bench.unpacked(check["archive"]) / "googletrends", bench.scratch / "data"
    prepare = ["-s", root / "50-30-100-split", "-w", 1000, "-t", 50, "--save", data]
    run(bench.diglot, "boilernet", "preprocess", root / "prepared_html", *prepare)
    paper = ["-l", 2, "-u", 256, "-d", 0.5, "-s", 256, "-e", 50, "-b", 16, "--interval", 1]
    work = ["--working_dir", bench.scratch / "train", "--json"]
    test = json.loads(run(bench.diglot, "boilernet", "train", data, *paper, *work))["test"]
    return {f"{name}_f1": test[name]["f1"] for name in ("content", "boilerplate")}


def langid(bench: Bench, check: Check) -> Figures:
    """Accuracy on the primary subtag, over the listed tags or else all in the archive."""
    samples: list[tuple[str, str]] = []
    with tarfile.open(bench.path(check["archive"])) as archive:
        for member in archive:
            tag, file = Path(member.name).stem, archive.extractfile(member)
            if file and tag in check.get("tags", [tag]):
                samples += [(tag.split("-")[0], line) for line in lines(file.read().decode())]
    figures = {}
    for name, length in (("sentence", None), ("first_30", 30)):
        text = bench.scratch / "lines.txt"
        text.write_text("".join(f"{line[:length]}\n" for _, line in samples))
        answers = lines(run(bench.diglot, "langid", text))
        tags = (answer.split()[0].split("-")[0] for answer in answers)
        figures[name] = statistics.mean(
            got == tag for got, (tag, _) in zip(tags, samples, strict=True)
        )
    return figures


def archives(bench: Bench, check: Check) -> Figures:
    """The share of public test archives from which every HTML page comes out."""
    folder = bench.path(check["folder"])
    with (folder / "expected.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["html_200_urls"]]
    complete = 0
    for row in rows:
        command = [str(bench.diglot), "extract", "--all", str(folder / row["file"].split("!")[0])]
        output = subprocess.run(command, capture_output=True, check=False).stdout.decode()
        found = {unquote(json.loads(line)["url"]).rstrip("/") for line in lines(output)}
        wanted = {unquote(url).rstrip("/") for url in row["html_200_urls"].split()}
        complete += wanted <= found
        if not wanted <= found:
            print(f"  {row['file']}: missing {min(wanted - found)}", file=sys.stderr)
    return {"complete": complete / len(rows)}


def rcapture(bench: Bench, check: Check) -> Figures:
    """The share of Rcapture's abundance estimates that are matched to one part in 100,000."""
    matches = []
    for path in sorted(bench.path(check["folder"]).glob("*.json")):
        case, table = json.loads(path.read_text()), bench.scratch / "captures.txt"
        if "histories" not in case:
            continue
        rows = [" ".join(history) for history, n in case["histories"].items() for _ in range(n)]
        header = " ".join(["hash", *(f"team{team:02}" for team in range(case["t"]))])
        table.write_text("\n".join([header, *(f"{i:064x} {r}" for i, r in enumerate(rows)), ""]))
        models = json.loads(run(bench.diglot, "coverage", table, "--json"))["models"]
        found = {model["name"]: model["abundance"] or 0.0 for model in models}
        for name, model in case["closedp_t"].items():
            if model["info_fit"] == 0:
                matches.append(abs(found.get(name, 0.0) / model["abundance"] - 1) < 1e-5)
    return {"matched": statistics.mean(matches)}


def crawl(bench: Bench, check: Check) -> Figures:
    """Mine one pair from a live site in several languages, on a budget of requests."""
    root = bench.scratch / "www"
    for pair in check["served"]:
        (host,) = (bench.site(check, pair) / "plain").iterdir()
        shutil.copytree(host, root, dirs_exist_ok=True)
    links = (f'<a href="{lang.name}/index.html">{lang.name}</a>' for lang in sorted(root.iterdir()))
    (root / "index.html").write_text("<!doctype html><title>Manual</title>" + "<br>".join(links))
    requests: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            requests.append(self.path)

        def log_error(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"127.0.0.1:{server.server_port}"
        try:
            run(*bench.mine_command(check, f"http://{origin}/"))
        finally:
            server.shutdown()
    gold = bench.scratch / "gold.tsv"
    answers = (bench.site(check) / "gold/plain/gold.tsv").read_text().replace("https:", "http:")
    gold.write_text(answers.replace(host.name, origin))
    return {"page_recall": bench.page_scores(check, gold)["page_recall"], "requests": len(requests)}


# Run from a fresh, small process, because a child inherits its parent's peak memory.
METER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status)
"""


def cost(command: list[object]) -> tuple[float, float]:
    """CPU seconds and peak MB of one run."""
    seconds, peak = run(sys.executable, "-c", METER, *command).split()
    return float(seconds), float(peak)


MEASURES = [
    *(site, collection, addresses, articles, beads, extraction, boilernet),
    *(langid, archives, rcapture, crawl),
]
