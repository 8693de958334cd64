"""Runs a reader in a process of its own, under caps on memory and processor time."""

import os
import subprocess
import sys

_PROGRAM = """
import pkgutil, resource, sys
from pathlib import Path
from dog_model.errors import InputError

read = pkgutil.resolve_name(sys.argv[1])
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for file in sys.argv[2:]:
    try:
        read(Path(file))
        print("accepted")
    except InputError as error:
        print(error)
"""


def capped_answers(reader, files):
    """For each file, the message with which `module:function` refuses it, or `accepted`."""
    done = subprocess.run(
        [sys.executable, "-c", _PROGRAM, reader, *files],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
