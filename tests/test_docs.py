"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

import cpsolve
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, cli, tmp_path, monkeypatch, scratch_registry):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text):
        assert (page.parent / link).exists(), link

    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, {})
        elif language == "toml":
            (tmp_path / "own.toml").write_text(code)
            assert cpsolve.solve(cpsolve.RiverCrossing.load("own.toml")).status == "optimal"
        elif language == "sh":
            for line in re.findall(r"(?m)^cpsolve (.*)", code):
                assert cli(*shlex.split(line, comments=True)).code == 0, line
