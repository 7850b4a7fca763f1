"""An installed Anchorlens, outside the checkout. `make test-install` gives it dependencies of its own."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

import anchorlens
from anchorlens.cli.main import main
from support import ROOT
from support.browser import go_to, serving, visit

PAIR = ("The [play] opens tonight.", "What a [play] at first base!")


def install(folder):
    """Returns the new environment's folders of commands and of packages."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    venv.create(home := folder / "environment")
    pip, (wheel,) = [sys.executable, "-m", "pip", "--python", home / "bin" / "python"], folder.glob("*.whl")
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    if os.environ.get("ANCHORLENS_CLEAN_INSTALL"):
        (folder / "pins.txt").write_text((ROOT / "requirements.txt").read_text().replace("-e .", ""))
        subprocess.run([*pip, "install", "-q", "--no-compile", "-c", folder / "pins.txt", wheel], check=True)
    else:  # borrow this environment's dependencies, but not its link to the checkout
        subprocess.run([*pip, "install", "-q", "--no-deps", wheel], check=True)
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin", packages


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.*") if path.suffix != ".pyc"}


def test_a_wheel_installed_elsewhere_compares_and_opens_the_app(page, roberta, tiny_bundle, tmp_path):
    commands, packages = install(tmp_path)
    where = [commands / "python", "-c", "from anchorlens.io.paths import app_folder; print(app_folder())"]
    assert subprocess.check_output(where, cwd=tmp_path, text=True).startswith(str(packages.resolve()))
    installed = files_in(packages / "anchorlens")

    compare = [commands / "anchorlens", "compare", *PAIR, "--json"]
    found = json.loads(subprocess.check_output(compare, cwd=tmp_path))
    assert found["after"] == pytest.approx(anchorlens.load().compare(*PAIR).after, abs=1e-4)
    assert main(["export", str(tiny_bundle), "--out", str(tmp_path / "mine.zip")]) == 0
    found = json.loads(subprocess.check_output([*compare, "--bundle", "mine.zip"], cwd=tmp_path))
    assert found["after"] == pytest.approx(anchorlens.load(tiny_bundle).compare(*PAIR).after, abs=1e-6)
    with serving([commands / "anchorlens", "--no-browser", "--port", "{port}"], tmp_path, HF_HUB_OFFLINE=1) as address:
        visit(page, f"{address}/map")
        expect(page.locator(".al-map[data-drawn]")).to_be_visible()
        assert "Network URL" not in (tmp_path / "server.log").read_text()
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(29, 34, 48)")  # the theme's
        go_to(page, "Compare")
        expect(page.locator(".al-gauge").first).to_be_visible()
    assert files_in(packages / "anchorlens") == installed
