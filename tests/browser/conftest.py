"""A real browser, and a private Jupyter server for it to visit."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PATIENCE = 90  # seconds; only a failing test waits this long
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def page():
    yield from tab()


@pytest.fixture
def strict_page():
    """It blocks third-party cookies, and takes a test's own certificates."""
    yield from tab("--test-third-party-cookie-phaseout", ignore_https_errors=True)


def tab(*flags, **options):
    """A Chromium tab that can reach loopback and local files, and nothing else."""
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    api.expect.set_options(timeout=PATIENCE * 1000)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[*QUIET, *flags])
        context = browser.new_context(viewport={"width": 1280, "height": 900}, **options)
        context.set_default_timeout(PATIENCE * 1000)
        context.route(is_remote, lambda route: route.abort())
        page = context.new_page()
        # Playwright takes a moment to begin catching choosers, and a key press does not wait.
        page.on("filechooser", lambda _: None)
        yield page
        browser.close()


@pytest.fixture
def expect():
    """Playwright's assertions, which wait. A fixture, so that tests load without playwright."""
    return pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect


@pytest.fixture
def jupyter(page, tmp_path):
    """Call it with a folder: it serves the folder, signs `page` in and returns the address."""
    with ExitStack() as servers:

        def serve(folder):
            address, token = servers.enter_context(jupyter_server(folder, tmp_path / "jupyter"))
            assert page.request.get(f"{address}/login?token={token}&next=/api/me").ok
            return address

        yield serve


def is_remote(url):
    return urlsplit(url).hostname not in (None, "127.0.0.1", "localhost")


@contextmanager
def jupyter_server(folder, home):
    home.mkdir()
    token = secrets.token_hex()
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(home / name.lower()) for name in private}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment["JUPYTER_TOKEN"] = token
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    log = home / "server.log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        yield address_of(server, home / "jupyter_runtime_dir", log), token
    finally:
        server.terminate()
        server.wait(PATIENCE)


def address_of(server, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while True:
        assert server.poll() is None and time.monotonic() < deadline, log.read_text()
        if "is running at" in log.read_text():
            (about,) = runtime.glob("jpserver-*.json")
            if text := about.read_text():  # it is empty while the server writes it again
                return f"http://127.0.0.1:{json.loads(text)['port']}"
        time.sleep(0.1)
