import ast
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
ALLOCATORS = {"empty", "zeros", "ones", "full", "arange", "copy", "astype", "empty_like"}


def calls(function):
    return [node for node in ast.walk(function) if isinstance(node, ast.Call)]


def test_no_kernel_points_into_an_array_of_its_own():
    sources = [*ROOT.glob("fca/**/kernels/*.py"), *ROOT.glob("symbols/**/kernels/*.py")]
    nodes = [node for source in sources for node in ast.parse(source.read_bytes()).body]
    allocating = [
        node
        for node in nodes
        if isinstance(node, ast.FunctionDef)
        and any(getattr(call.func, "attr", None) in ALLOCATORS for call in calls(node))
    ]
    assert allocating
    for function in allocating:
        arguments = {argument.arg for argument in function.args.args}
        for call in calls(function):
            if getattr(call.func, "id", None) == "at":
                assert ast.unparse(call.args[0]).split(".")[0] in arguments, function.name


def test_covers_touch_no_freed_memory():
    """With this setting glibc unmaps what is freed, so that a late access crashes."""
    program = """
import numpy as np
from fca.kernels.covers import maximal_columns
for count in [50, 200, 2000, 5000] * 10:
    assert len(maximal_columns(np.ones((count, 2), np.uint64))) == 1
"""
    environment = os.environ | {"MALLOC_MMAP_THRESHOLD_": "4096"}
    assert (
        subprocess.run([sys.executable, "-c", program], env=environment, cwd=ROOT).returncode == 0
    )
