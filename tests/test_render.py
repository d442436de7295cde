"""`--render`, with Chromium and servers on loopback."""

import json
import os
import select
import shutil
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest
from conftest import EN, FR, rows
from playwright.sync_api import sync_playwright

APP = """
fetch('/data' + location.pathname).then(it => it.json()).then(texts => setTimeout(() => {
  document.body.innerHTML = texts.map(it => `<p>${it}`).join('') + '<p><a href=/fr/a>+</a>';
}, 2000));
"""
SHELL = "<!doctype html><script src=/app.js></script><body><img src=/logo.png>"
SITE = {
    "/": "<script>location = '/en/a'</script>",
    "/en/a": SHELL,
    "/fr/a": SHELL,
    "/app.js": APP,
    "/data/en/a": json.dumps(EN),
    "/data/fr/a": json.dumps(FR),
}


@pytest.fixture
def serve():
    """Serves bodies, or statuses with a location, by path. Gives the origin and what was asked."""
    servers = []

    def start(site):
        asked = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append((self.path, time.monotonic()))
                body = site.get(self.path, (404, ""))
                status, location = body if isinstance(body, tuple) else (200, "")
                self.send_response(status)
                self.send_header("Location", location)
                kind = "javascript" if self.path.endswith(".js") else "html; charset=utf-8"
                self.send_header("Content-Type", f"text/{kind}")
                self.end_headers()
                self.wfile.write(body.encode() if status == 200 else b"")

            do_POST = do_GET

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}", asked

    yield start
    for server in servers:
        server.shutdown()


def mine(diglot, address, *flags, **options):
    return diglot("mine", address, "--langs", "en,fr", "-o", "out", "--delay=0", *flags, **options)


def pairs(folder):
    return [(row["src_text"], row["trg_text"]) for row in rows(folder / "out/en-fr.tsv")]


def paths(asked):
    return [path for path, _ in asked]


def test_a_scripted_site_gives_its_pairs_and_then_needs_no_browser(serve, diglot, tmp_path):
    origin, asked = serve(SITE)
    assert "--render" in mine(diglot, f"{origin}/en/a").stderr
    assert "complete" in mine(diglot, origin, "--render").stderr
    assert pairs(tmp_path) == list(zip(EN, FR, strict=True))
    assert paths(asked).count("/app.js") == 1 and "/logo.png" not in paths(asked)

    no_browser = os.environ | {"PATH": ""}
    (tmp_path / "out").rename(tmp_path / "first")
    mine(diglot, "first/crawl.warc.gz", env=no_browser)
    assert len(pairs(tmp_path)) == len(EN)
    assert "no chromium" in mine(diglot, origin, "--render", env=no_browser, check=False).stderr


def test_robots_and_the_delay_hold_for_what_a_page_asks_for(serve, diglot, tmp_path):
    robots = "User-agent: *\nDisallow: /data/fr\nCrawl-delay: 0.3\n"
    origin, asked = serve(SITE | {"/robots.txt": robots})
    mine(diglot, f"{origin}/en/a", "--render")
    assert "/data/en/a" in paths(asked) and "/data/fr/a" not in paths(asked)
    assert min(later - earlier for (_, earlier), (_, later) in pairwise(asked)) >= 0.29


def test_data_that_did_not_come_is_asked_for_again(serve, diglot, tmp_path):
    site = SITE | {"/data/fr/a": (503, "")}
    origin, _ = serve(site)
    assert "incomplete" in mine(diglot, origin, "--render").stderr
    site.update(SITE)
    mine(diglot, origin, "--render")
    assert len(pairs(tmp_path)) == len(EN)


def test_a_refresh_keeps_a_rendered_page_that_it_cannot_render(serve, diglot, tmp_path):
    origin, _ = serve(site := dict(SITE))
    mine(diglot, origin, "--render")
    site["/app.js"] = (503, "")
    for flags in ["--render"], []:
        assert "incomplete" in mine(diglot, origin, "--refresh", *flags).stderr
        assert len(pairs(tmp_path)) == len(EN)


def test_a_script_cannot_lift_the_terms_of_its_page(serve, diglot):
    lift = "<meta name=robots content=noai><script>document.querySelector('meta').remove()</script>"
    origin, _ = serve({**SITE, "/fr/a": SHELL.replace("<script", lift + "<script")})
    assert "opted out of text mining: 1" in mine(diglot, origin, "--render").stderr


def test_a_hung_page_costs_only_itself(serve, diglot, tmp_path):
    hung = "<a href=/en/a>+</a><script>alert(1); for (;;);</script>"
    origin, _ = serve(SITE | {"/": hung})
    assert "its scripts ran for over" in mine(diglot, origin, "--render").stderr
    assert len(pairs(tmp_path)) == len(EN)


def test_a_page_cannot_reach_another_private_address(serve, diglot):
    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    host, stun = (f"127.0.0.1:{it.getsockname()[1]}" for it in (tcp, udp))
    other = f"http://{host}"
    page = f"""<link rel=preconnect href={other}><link rel=prefetch href={other}/a>
    <img src={other}/b><script async src={other}/c.js></script><script>
    const attempts = [
      () => fetch('{other}/d'), () => fetch('/away'), () => new EventSource('{other}/e'),
      () => fetch('http://localhost:{tcp.getsockname()[1]}/f', {{method: 'POST'}}),
      () => navigator.sendBeacon('{other}/g'), () => new WebSocket('ws://{host}/h'),
      () => new Worker(URL.createObjectURL(new Blob(["fetch('{other}/i')"]))),
      () => new SharedWorker(URL.createObjectURL(new Blob(["fetch('{other}/j')"]))),
      () => {{ const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{stun}'}}]}});
               peer.createDataChannel('k'); peer.setLocalDescription(); }},
      () => open('{other}/l'), () => fetch('/slow').then(() => fetch('/done'))];
    for (const attempt of attempts) try {{ attempt(); }} catch {{}}
    </script>"""
    robots = "User-agent: *\nCrawl-delay: 0.4\n"
    origin, asked = serve({"/": page, "/away": (302, f"{other}/m"), "/robots.txt": robots})

    def is_reached(listener, seconds):
        return bool(select.select([listener], [], [], seconds)[0])

    diglot("crawl", origin, "--render", "--delay=0", "--max-depth=0", "-o", "a.warc.gz")
    assert {"/away", "/done"} <= set(paths(asked))
    assert not is_reached(tcp, 0) and not is_reached(udp, 0)

    # In an ordinary browser the same page does get through.
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.goto(origin, wait_until="commit")
        assert is_reached(tcp, 20) and is_reached(udp, 20)
