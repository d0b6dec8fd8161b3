"""Running a command for its time and peak memory."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

FCA = str(Path(sys.executable).with_name("fca"))


class Finished(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # never less than this process had when it started the command
    output: str


def run(command, timeout=threading.TIMEOUT_MAX, **options):
    """Raises `TimeoutError` for a command that took too long. `options` go to `Popen`."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], stdout=output, stderr=messages, **options)
        alarm = threading.Timer(timeout, process.kill)
        alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        alarm.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        if seconds >= timeout:
            raise TimeoutError
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} ended with {process.returncode}: {messages.read()}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Finished(
            seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit, output.read(10_000)
        )
