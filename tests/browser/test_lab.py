"""`course lab` in a real JupyterLab."""

import socket
import time
import urllib.request

from playwright.sync_api import expect

SLOW = {"timeout": 90_000}


def test_a_notebook_runs_in_jupyterlab_with_its_explorer_live(showcase, new_tab, tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--IdentityProvider.token=t",
        "--expose-app-in-browser",
        *offline,
    ]
    with (tmp_path / "log").open("w") as log:
        lab = showcase.start("lab", tmp_path / "work", *options, stdout=log)
    try:
        for _ in range(300):
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/api")
                break
            except OSError:
                time.sleep(0.2)
        tab = new_tab(viewport={"width": 1200, "height": 3000})
        tab.goto(f"http://127.0.0.1:{port}/lab/tree/lessons/a.ipynb?token=t")
        expect(tab.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible(**SLOW)
        tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(tab.locator(".jp-OutputArea").get_by_text("Not yet: Expected a <half>.")).to_be_visible(**SLOW)
        expect(tab.get_by_text("It costs $5 or $10.").last).to_be_visible()
        expect(tab.locator(".jp-RenderedMarkdown").get_by_text("One too many.")).to_be_hidden()
        tab.locator(".noUi-handle").press("ArrowRight")
        expect(tab.locator(".widget-output")).to_contain_text("3 line", **SLOW)
        expect(tab.locator(".widget-output img")).to_be_visible()
        tab.screenshot(path=tmp_path / "lab.png")
    finally:
        lab.terminate()
        lab.wait(30)
