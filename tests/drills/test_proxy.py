"""The manual's nginx configuration, with its paths and ports moved."""

import shutil
import subprocess

import requests
from playwright.sync_api import expect

from tests.conftest import ROOT, require
from tests.drills.editors import until
from tests.services.mediawiki import free_port
from tests.services.site import Site


def test_an_editor_and_an_admin_work_through_nginx(tmp_path, monkeypatch, log, open_page, run):
    nginx, port = require(shutil.which("nginx", path="/usr/sbin"), "nginx"), free_port()
    monkeypatch.setenv("GERMO_URL", url := f"https://127.0.0.1:{port}")
    monkeypatch.setenv("GERMO_PROXIES", "1")
    key = (
        "-newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=a -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", "req", "-x509", *key.split()], cwd=tmp_path, check=True, capture_output=True)
    with Site(log=log) as site:
        moved = {"443": f"127.0.0.1:{port}", "127.0.0.1:8000": site.address}
        example = (ROOT / "docs/deploy/nginx.conf").read_text()
        for old, new in (moved | dict.fromkeys(("/etc/ssl/germo", "/var/log/nginx"), str(tmp_path))).items():
            example = example.replace(old, new, 1 if old in moved else -1)
        (tmp_path / "nginx.conf").write_text(f"daemon off; pid pid; events {{}} http {{ {example} }}")
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                until((tmp_path / "pid").exists, 5)
                (page := open_page(url, ignore_https_errors=True)).goto(link := run("grant", "Rima").strip())
                page.locator("main button").click()
                assert page.url == f"{url}/research/"
                request_id = page.goto("/eo/Q615?uselang=en").headers["x-request-id"]
                page.locator("#text").fill("Mia teksto.")
                expect(page.locator("#status")).to_have_text("Saved")
                assert {cookie["secure"] for cookie in page.context.cookies()} == {True}
                large = requests.post(f"{url}/drafts", {"text": "a" * 4_500_000}, verify=tmp_path / "fullchain.pem")
                assert (large.status_code, "4 MB" in large.text) == (413, True)
            finally:
                proxy.terminate()
    logs = [(tmp_path / name).read_text() for name in ("site.log", "germo.log")]
    assert [(request_id in each, link[-20:] in each) for each in logs] == [(True, False)] * 2
