"""Measures the CPU time and peak memory of a command."""

import resource
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from benchmarks.context import OPMAP_COMMAND, ROOT, Context, check_result


class ResourceUsage(NamedTuple):
    # CPU time, which is less sensitive to other load than wall-clock time.
    seconds: float
    mebibytes: float


def measure_command(context: Context, *command: str | Path, exit_status: int = 0) -> ResourceUsage:
    usage_file = context.make_directory() / "usage"
    # Uses GNU time, because a direct child would inherit the peak RSS of this process.
    time_command = ("/usr/bin/time", "--quiet", "--format=%M", f"--output={usage_file}")
    start = _get_child_seconds()
    process = subprocess.run((*time_command, *command), cwd=ROOT, capture_output=True, text=True)
    seconds = _get_child_seconds() - start
    description = f"exit status of {command} (stderr: {process.stderr[:2000]})"
    check_result(description, process.returncode, exit_status)
    return ResourceUsage(seconds, int(usage_file.read_text()) / 1024)


def _get_child_seconds() -> float:
    """GNU time reports only hundredths of a second."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_clean_run(context: Context, schema: Path, exit_status: int = 0) -> ResourceUsage:
    """Measure opmap after deleting the outputs and the lock of any earlier run."""
    shutil.rmtree(schema.parent / "out", ignore_errors=True)
    schema.with_suffix(".lock").unlink(missing_ok=True)
    return measure_command(context, *OPMAP_COMMAND, "--schema", schema, exit_status=exit_status)
