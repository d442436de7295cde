"""The Python package, which must be installed."""

import importlib.metadata
import json
import os
import signal
import subprocess
import sys
import threading
import tomllib
import typing
import urllib.request
from pathlib import Path

import datasets
import diglot as package
import numpy
import pandas
import pytest
from conftest import EN, EXAMPLE, FR, rows, write_pdf, write_site

PAIRS = list(zip(EN, FR, strict=True))


def test_mining_gives_what_the_command_does_and_loads_in_a_line(diglot, tmp_path):
    diglot("mine", EXAMPLE, "--langs", "en,fr", "-o", "command", "--min-score", "0.9")
    run = package.mine(EXAMPLE, "en,fr", tmp_path / "out", min_score=0.9, crawl={"delay": 3})
    assert (run.folder / "en-fr.tmx").read_bytes() == (tmp_path / "command/en-fr.tmx").read_bytes()
    expected = [row["trg_text"] for row in rows(tmp_path / "command/en-fr.tsv")]
    frame = pandas.DataFrame(run.pairs())
    assert list(frame.trg_text) == expected and frame.score.min() >= 0.9
    dataset = datasets.Dataset.from_generator(run.pairs, cache_dir=str(tmp_path / "cache"))
    assert list(dataset["trg_text"]) == expected
    assert len(list(run.page_pairs("en-fr"))) == run.summary["corpora"][0]["page_pairs"]

    again = package.mine(config=run.folder / "settings.toml", output=tmp_path / "again")
    assert again.summary["settings"] == run.summary["settings"]


def test_the_typed_settings_are_those_of_the_command(tmp_path):
    recorded = package.mine(EXAMPLE, ["en", "fr"], tmp_path).summary["settings"]
    elsewhere = {"inputs", "langs", "lines", "slurm"}
    assert set(recorded) - elsewhere == set(typing.get_type_hints(package.types.Mining)) - {
        "config"
    }
    assert set(recorded["crawl"]) == set(typing.get_type_hints(package.types.Crawling))
    assert tomllib.loads((tmp_path / "settings.toml").read_text())["langs"] == ["en", "fr"]


def test_extracting_and_identifying(tmp_path):
    write_pdf(tmp_path / "a.pdf", EN)
    pages = package.extract([EXAMPLE, tmp_path / "a.pdf"], all=True)
    *site, pdf = pages
    assert {page["lang"] for page in site} == {"en", "fr"} and EN[1] in pdf["text"]
    assert [package.identify(it)[0] for it in [FR[0], "12 + 3"]] == ["fr", "und"]


def test_aligning_two_lists():
    beads = package.align(EN, [FR[0], FR[2]], "en,fr")
    assert [(it["src"], it["trg"]) for it in beads] == [([0], [0]), ([1], []), ([2], [1])]
    assert (beads[2]["src_text"], beads[2]["trg_text"]) == PAIRS[2]
    assert package.align([], [], "en,fr") == []


def test_scoring_says_what_it_drops():
    with pytest.warns(package.DiglotWarning, match="1 copy"):
        kept = list(package.score([*PAIRS, (EN[0], EN[0])], "en,fr"))
    assert [(it["src_text"], it["trg_text"]) for it in kept] == PAIRS


def test_comparing_crawls(tmp_path):
    texts = {
        f"http://a.example/{n}": [f"Page {n} has {n * 7} words, or {n * 13}."] for n in range(30)
    }
    crawls = [
        write_site(tmp_path / f"{name}.jsonl", dict(list(texts.items())[part]))
        for name, part in [("a", slice(0, 20)), ("b", slice(10, 30))]
    ]
    prints = list(package.fingerprint(crawls, teams="x,y"))
    assert (len({it["hash"] for it in prints}), prints[-1]["team"]) == (30, "y")
    models = {it["name"]: it["abundance"] for it in package.coverage(crawls)["models"]}
    assert models["Mt"] == pytest.approx(20 * 20 / 10)


def test_a_callable_translates_or_encodes_on_the_calling_thread():
    # Lines of one length, with nothing in common but what the callable knows.
    src = ["The cat sleeps here.", "A green apple falls.", "Many rivers run dry."]
    trg = ["Le matou dort encore.", "Des fleuves tarissent."]
    meaning, threads = dict(zip([*src, *trg], [0, 1, 2, 0, 2], strict=True)), set()

    def translate(texts):
        threads.add(threading.current_thread())
        return [src[meaning[text]] for text in texts]

    def encode(texts):
        threads.add(threading.current_thread())
        return numpy.eye(3)[[meaning.get(text, 1) for text in texts]]

    plain = package.align(src, trg, "en,fr")
    for helped in [{"translate": translate}, {"encoder": encode}]:
        threads.clear()
        beads = package.align(src, trg, "en,fr", **helped)
        assert threads == {threading.current_thread()} and beads != plain
    assert package.align(src, trg, "en,fr", translate=translate)[-1]["trg_text"] == trg[1]


def test_mining_is_reused_only_for_a_callable_that_has_a_key(tmp_path):
    calls = []

    def translate(texts):
        calls.append(texts)
        return texts

    def asks():
        calls.clear()
        package.mine(EXAMPLE, "en,fr", tmp_path, translate=translate)
        return bool(calls)

    assert asks() and asks()
    translate.cache_key = "copy 1"
    assert asks() and not asks()


def test_each_failure_has_its_own_exception(tmp_path):
    def mine(inputs=EXAMPLE, langs="en,fr", **settings):
        return package.mine(inputs, langs, tmp_path / "out", **settings)

    (tmp_path / "bad.jsonl").write_text('{"url": \n')
    for error, message, call in [
        (package.SettingsError, "did you mean fr", lambda: mine(langs="en,french")),
        (package.SettingsError, "did you mean min_score", lambda: mine(minscore=1)),
        (package.SettingsError, "goes in crawl", lambda: mine(max_pages=1)),
        (package.SettingsError, "memory: invalid type", lambda: mine(memory="8G")),
        (package.SettingsError, "not a set", lambda: mine(langs={"en", "fr"})),
        (
            package.SettingsError,
            r"src.1. is nan",
            lambda: package.align(["a", numpy.nan], FR, "en,fr"),
        ),
        (package.SettingsError, "one string", lambda: list(package.score({"en": EN}, "en,fr"))),
        (package.FileError, "nowhere", lambda: mine("nowhere")),
        (package.RecordError, "bad.jsonl", lambda: mine(tmp_path / "bad.jsonl", strict=True)),
        (package.ModelError, "returned 0", lambda: mine(translate=lambda texts: [])),
        (ZeroDivisionError, "zero", lambda: mine(encoder=lambda texts: 1 / 0)),
        (package.BusyError, "another run", lambda: mine(translate=lambda texts: mine())),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert list(mine().pairs())


def test_other_threads_run_and_ctrl_c_ends_a_call_that_waits(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)

    def interrupt():
        # Opening returns once the job reads the pipe, and needs the interpreter to be free.
        with pipe.open("w"):
            os.kill(os.getpid(), signal.SIGINT)
            caught.wait(60)

    caught = threading.Event()
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        package.mine(pipe, "en,fr", tmp_path / "out")
    caught.set()


def test_the_installed_command_reads_pdfs_and_names_itself_to_slurm(tmp_path):
    command = Path(sys.executable).with_name("diglot")

    def run(*args):
        # With no PATH, neither Slurm nor another diglot can be found.
        options = {"cwd": tmp_path, "env": {"PATH": ""}, "capture_output": True, "text": True}
        return subprocess.run([command, *args], **options)

    assert EN[0] in json.loads(run("extract", write_pdf(tmp_path / "a.pdf", EN)).stdout)["text"]
    slurm = ["--slurm", "--shards", "2", "--print-script"]
    assert (
        f"exec {command} mine" in run("mine", "a.pdf", "--langs", "en,fr", "-o", "o", *slurm).stdout
    )
    assert [run("--version").returncode, run("mine").returncode] == [0, 2]


def test_a_memory_is_cleaned(tmp_path):
    good = "".join(f"{en}\t{fr}\n" for en, fr in zip(EN, FR, strict=True))
    files = [tmp_path / name for name in ("in.tsv", "out.tsv", "bad.tsv")]
    files[0].write_text(f"{good}{EN[2]}\tQuand la piscine ouvre-t-elle le dimanche ?\n")
    counts = package.clean(files[0], "en,fr", *files[1:])
    assert counts == {"kept": 3, "unjudged": 0, "short": 0, "rejected": 1}
    assert files[1].read_text() == good


def test_terms_are_those_of_the_command(diglot, tmp_path):
    package.mine(EXAMPLE, "en,fr", tmp_path / "out")
    diglot("terms", "out", "-o", "terms.tsv")
    typed = [
        {**row, "score": float(row["score"]), "count": int(row["count"])}
        for row in rows(tmp_path / "terms.tsv")
    ]
    assert typed and package.terms(tmp_path / "out") == typed
    assert set(typed[0]) == set(package.types.Term.__annotations__)
    table = tmp_path / "pairs.tsv"
    table.write_text("".join(f"{en}\t{fr}\n" for en, fr in PAIRS))
    found = package.terms(table, "en,fr", look_up=["gardens", "zeppelin"])
    assert [row["trg_term"] for row in found] == ["jardin", ""]


def test_inline_tags_are_a_setting(tmp_path):
    for lang, texts in [("en", EN), ("fr", FR)]:
        page = tmp_path / "site" / lang / "a.html"
        page.parent.mkdir(parents=True)
        page.write_text("<meta charset=utf-8><p>" + "<p>".join(texts).replace("12", "<b>12</b>"))
    package.mine(tmp_path / "site", "en,fr", tmp_path / "out", inline_tags=True)
    assert (tmp_path / "out/en-fr.tmx").read_text().count('type="bold"') == 2


def test_a_review_is_served_until_it_is_closed(tmp_path):
    files = [tmp_path / "en.txt", tmp_path / "fr.txt"]
    for file, lines in zip(files, [EN, FR], strict=True):
        file.write_text("\n\n".join(lines))
    run = package.mine(files, "en,fr", tmp_path / "out", twins=True)
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with package.review(run, browser=False) as review, fetch(f"{review.url}en-fr.tsv") as answer:
        assert FR[0] in answer.read().decode()
    with pytest.raises(OSError):
        fetch(review.url)
    with pytest.raises(package.FileError, match="holds no finished run"):
        package.review(tmp_path, browser=False)


def test_the_wheel_has_the_licences_and_the_notices():
    names = {file.name for file in importlib.metadata.files("diglot")}
    assert {"LICENSE-APACHE", "LICENSE-MIT", "NOTICE"} <= names
