import os
import subprocess
import sys

SCRIPT = """
from cpsolve import Budget
from cpsolve.engines.kernels import random_below, random_state
from cpsolve.engines.runner import Runner

budget = Budget()
plain = Runner(budget, compiled=False)(random_below, random_state(1), 10**6)
assert Runner(budget, compiled=True)(random_below, random_state(1), 10**6) == plain
print("compiled" if budget.seconds()["prepare"] else "loaded")
"""


def run_kernel(**environment):
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


def test_a_kernel_is_compiled_once_and_again_if_its_cache_is_damaged(tmp_path):
    cache = {"CPSOLVE_CACHE_DIR": str(tmp_path)}
    assert [run_kernel(**cache), run_kernel(**cache)] == ["compiled", "loaded"]
    for stored in tmp_path.rglob("*.nb?"):
        stored.write_bytes(stored.read_bytes()[:40])
    assert [run_kernel(**cache), run_kernel(**cache)] == ["compiled", "loaded"]


def test_an_unusable_cache_folder_falls_back_to_a_temporary_one(tmp_path, file):
    assert (
        run_kernel(CPSOLVE_CACHE_DIR=str(file("not a folder")), TMPDIR=str(tmp_path)) == "compiled"
    )
