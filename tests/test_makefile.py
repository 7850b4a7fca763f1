import shutil
import subprocess
import sys
import tomllib

import pytest

from support import ROOT


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make")
@pytest.mark.parametrize("version", [(3, 10), (3, 14)])
def test_make_names_the_python_that_it_needs_before_it_installs_anything(tmp_path, version):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copyfile(ROOT / name, tmp_path / name)
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; sys.version_info = {version}; $2"\n')
    python.chmod(0o755)
    done = subprocess.run(["make", "run", f"PYTHON={python}"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "needs Python 3.11, 3.12 or 3.13" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_what_a_tokenizer_needs_at_run_time_is_a_dependency():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {"sentencepiece", "protobuf"} <= {line.partition(">")[0] for line in dependencies}


def test_no_checkout_rewrites_the_shipped_models_line_ends():
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a clone")
    options = "assets/models/elmo-small/options.json"
    command = ["git", "-c", "core.autocrlf=true", "cat-file", "--filters", f":{options}"]
    assert b"\r" not in subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
