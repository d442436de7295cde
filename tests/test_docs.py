"""Runs the commands and programs in the README and the manual, a page at a time.

The files that they name are made here, and https://example.org is the example site on loopback.
Left out are the lines that build, install or benchmark diglot, and those that need Slurm, a
reviewer, Common Crawl or a downloaded model, all of which other checks run. What a guide shows
in a block of text must be among what its commands print.
"""

import functools
import gzip
import http.server
import json
import os
import re
import subprocess
import sys
import threading
import zipfile

import pytest
from conftest import BINARY, EN, EXAMPLE, FR, ROOT, write_pdf

SITE = EXAMPLE / "lighthouse.example"
LEFT_OUT = re.compile(r"^(cargo|pip|bench/|export|qemu|diglot review) ?|--encoder|--common-crawl")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def label(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.fixture(scope="module")
def origin():
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=SITE)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def folder(tmp_path, origin, diglot):
    """A folder with the files that the manual speaks of."""
    (tmp_path / "examples").symlink_to(EXAMPLE.parent)
    for name in ["httrack", "mirror", "my-docs"]:
        (tmp_path / name).symlink_to(EXAMPLE)
    (tmp_path / "page.html").write_bytes((SITE / "en/visit.html").read_bytes())
    (tmp_path / "sites.txt").write_text(origin)
    diglot("crawl", origin, "--delay", 0, "-o", "site.warc.gz")
    for name in ["wget", "heritrix"]:
        (tmp_path / f"{name}.warc.gz").write_bytes((tmp_path / "site.warc.gz").read_bytes())
    diglot("mine", EXAMPLE, "--langs", "en,fr", "-o", "earlier")
    (tmp_path / "earlier/en-fr.tmx").rename(tmp_path / "memory.tmx")

    files = sorted(SITE.glob("*/*.html"))
    urls = [f"{origin}/{file.relative_to(SITE)}" for file in files]
    for team in ["alpha", "beta", "crawl"]:
        shared = {"team": team, "content_type": "text/html", "timestamp": 0}
        records = (
            shared | {"url": url, "raw_content": file.read_text()}
            for url, file in zip(urls, files, strict=True)
        )
        lines = "\n".join(map(json.dumps, records))
        (tmp_path / f"{team}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    index = "".join(f"key 2025 {json.dumps({'url': url, 'status': '200'})}\n" for url in urls)
    (tmp_path / "indexes").mkdir()
    (tmp_path / "indexes/cdx-00000.gz").write_bytes(gzip.compress(index.encode()))

    (tmp_path / "subtitles").mkdir()
    for name, head, lines in [("film.en.srt", "", EN), ("film.fr.vtt", "WEBVTT\n\n", FR)]:
        cues = (
            f"{n}\n00:0{n}:00.000 --> 00:0{n}:05.000\n{it}\n\n" for n, it in enumerate(lines, 1)
        )
        (tmp_path / "subtitles" / name).write_text(head + "".join(cues))
        (tmp_path / name).symlink_to(f"subtitles/{name}")

    write_pdf(tmp_path / "guide.en.pdf", EN)
    with zipfile.ZipFile(tmp_path / "guide.fr.docx", "w") as docx:
        body = "".join(f"<p><r><t>{line}</t></r></p>" for line in FR)
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        docx.writestr("[Content_Types].xml", "<Types/>")
        docx.writestr(
            "word/document.xml", f'<document xmlns="{space}"><body>{body}</body></document>'
        )

    for name in ["pages", "splits"]:
        (tmp_path / name).mkdir()
    for split, line in zip(["train", "dev", "test"], EN, strict=True):
        html = f'<a __boilernet_label="0">Home</a><p __boilernet_label="1">{line}</p>'
        (tmp_path / f"pages/{split}.html").write_text(html)
        (tmp_path / f"splits/{split}_set.txt").write_text(f"{split}.html\n")
    return tmp_path


@pytest.mark.parametrize("page", [it for it in PAGES if blocks(it, "sh")], ids=label)
def test_the_commands_work(page, folder, origin):
    lines = [it for block in blocks(page, "sh") for it in block.splitlines()]
    script = "\n".join(line for line in lines if not LEFT_OUT.search(line))
    script = script.replace("https://example.org", origin)
    # The pause between requests would only make the test slow.
    script = re.sub(r"diglot (mine|crawl) (?=http|--inputs)", r"diglot \1 --delay 0 ", script)
    path = {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "HOME": str(folder)}
    done = subprocess.run(
        ["bash", "-exc", script], cwd=folder, env=os.environ | path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    if page.parent.name == "guides":
        printed = re.sub(r"\t+\n", "\n", done.stdout + done.stderr)
        for shown in blocks(page, "text"):
            assert f"\n{shown}" in f"\n{printed}"
    for settings in blocks(page, "toml"):
        (folder / "run.toml").write_text(settings.replace("https://example.org", origin))
        subprocess.run(
            [BINARY, "mine", "--config", "run.toml", "--delay=0"], cwd=folder, check=True
        )


@pytest.mark.parametrize("page", [it for it in PAGES if blocks(it, "python")], ids=label)
def test_the_programs_work(page, folder):
    program = "\n".join(it for it in blocks(page, "python") if "sentence_transformers" not in it)
    home = {"HF_HOME": str(folder)}
    subprocess.run([sys.executable, "-c", program], cwd=folder, env=os.environ | home, check=True)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """The anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def test_every_relative_link_resolves():
    cards = ROOT.glob("crates/*/models/*.md")
    broken = []
    for page in {*PAGES, *ROOT.glob("*.md"), *ROOT.glob("examples/*.md"), *cards}:
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{label(page)}: {link}")
    assert not broken


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [label(it) for it in PAGES[1:] if f"({label(it)}" not in readme] == []
