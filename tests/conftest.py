import copy
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cpsolve.catalogue import REGISTRY
from cpsolve.cli.main import run
from tests.support import ROOT, Ran

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Compiled kernels and tables are kept between runs, but not in the user's own cache.
os.environ["CPSOLVE_CACHE_DIR"] = str(ROOT / ".pytest_cache" / "cpsolve")


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def invoke(*arguments):
        code = run([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return invoke


@pytest.fixture
def file(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def write(content, name="map.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def shared() -> Path:
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data in ../shared/data is absent")
    return folder


@pytest.fixture
def scratch_registry(monkeypatch):
    """Solvers registered in a test are gone after it."""
    monkeypatch.setattr(REGISTRY, "_by_puzzle", copy.deepcopy(REGISTRY._by_puzzle))
