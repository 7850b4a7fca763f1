import doctest
import re

import numpy as np
import pytest

from anchorlens import lens, transform
from support import ROOT


@pytest.mark.parametrize("module", [transform, lens])
def test_docstring_examples(module):
    result = doctest.testmod(module)
    assert (result.failed, bool(result.attempted)) == (0, True)


@pytest.mark.parametrize("name", ["README.md", "docs/library.md"])
def test_python_examples_run(name, roberta, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    names = {}
    exec("\n".join(blocks), names)
    if name == "docs/library.md":
        assert np.allclose(names["vector"].detach(), names["lens"].embed("a Broadway [play]"), atol=1e-5)


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_links_to_headings_find_them():
    missing = []
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for file, heading in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8")):
            text = (page.parent / file if file else page).read_text("utf-8")
            titles = re.findall(r"^#+ (.+)", text, re.MULTILINE)
            if heading not in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]:
                missing.append(f"{page.name}: {file}#{heading}")
    assert missing == []
