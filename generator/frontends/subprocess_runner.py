"""Runs a native compiler in a subprocess, with a timeout and a memory limit."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import NamedTuple
lazy import pickle
lazy import resource
lazy import subprocess
lazy import threading
lazy from concurrent.futures import ThreadPoolExecutor
lazy from tempfile import TemporaryFile

from generator.diagnostics import Location, OpmapError, make_error
from generator.files import get_overlay, overlay_files

TIMEOUT_SECONDS = 120
_MEMORY_LIMIT_BYTES = 4 * 2**30
# The recursion of clang's parser is proportional to the bracket depth.
_STACK_BYTES = 128 * 2**20
# These would make the include search path depend on the user's shell.
_IGNORED_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
# multiprocessing is unsuitable: it imports the caller's `__main__` module in the worker.
_BOOTSTRAP = (
    f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as m; m.run_worker(sys.argv[1])"
)


class SubprocessResult[T](NamedTuple):
    value: T
    stderr: str


class Worker:
    """A subprocess that serves calls in turn. It starts on demand, and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._resources = ExitStack()

    def start(self, preloaded_module: str = __name__) -> subprocess.Popen[bytes]:
        if self._process is None:
            environment = {k: v for k, v in os.environ.items() if k not in _IGNORED_VARIABLES}
            stderr = TemporaryFile("a+b", buffering=0)  # noqa: SIM115
            self._stderr = self._resources.enter_context(stderr)
            self._stderr_offset = 0
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOTSTRAP, preloaded_module, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                env=environment,
            )
            self._process = self._resources.enter_context(process)
        return self._process

    def close(self) -> None:
        self._process = None
        # The subprocess exits at the end of its stdin. After a crash, closing that can fail.
        with suppress(OSError):
            self._resources.close()

    def call[T](
        self, function: Callable[..., T], arguments: tuple[object, ...], input_file: Path
    ) -> SubprocessResult[T]:
        process = self.start()
        assert process.stdin and process.stdout
        deadline = time.monotonic() + TIMEOUT_SECONDS
        timer = threading.Timer(TIMEOUT_SECONDS, process.kill)
        timer.start()
        try:
            process.stdin.write(pickle.dumps((function, arguments)))
            process.stdin.flush()
            result: T | OpmapError = pickle.load(process.stdout)
        except KeyboardInterrupt:
            process.kill()
            raise
        except OSError, EOFError, pickle.UnpicklingError:
            status = process.wait()
            cause = self._read_stderr().strip().rpartition("\n")[2] or f"exit status {status}"
            self.close()
            raise _make_failure(input_file, cause, time.monotonic() >= deadline) from None
        finally:
            timer.cancel()
        stderr = self._read_stderr()
        if isinstance(result, OpmapError):
            raise result
        return SubprocessResult(result, stderr)

    def _read_stderr(self) -> str:
        """Return what the subprocess wrote since the previous call."""
        self._stderr.seek(self._stderr_offset)
        content = self._stderr.read()
        self._stderr_offset += len(content)
        return content.decode(errors="replace")


def _make_failure(input_file: Path, cause: str, is_timeout: bool) -> OpmapError:
    if is_timeout:
        message = f"reading `{input_file.name}` timed out after {TIMEOUT_SECONDS} seconds"
        return make_error(Location(input_file), "limit", message, "import from a smaller file")
    message = f"the compiler crashed or ran out of memory on `{input_file.name}` ({cause})"
    return make_error(Location(input_file), "limit", message, "import from a simpler file")


_SHARED_WORKER = ContextVar[Worker]("shared_worker")


@contextmanager
def share_worker() -> Iterator[Worker]:
    """Serve all of this thread's calls within the block with one subprocess."""
    if worker := _SHARED_WORKER.get(None):
        yield worker
    else:
        with closing(Worker()) as worker, _SHARED_WORKER.set(worker):
            yield worker


def run_in_subprocess[T](
    function: Callable[..., T], *arguments: object, input_file: Path
) -> SubprocessResult[T]:
    """Call `function(*arguments)`. A crash or a timeout is reported at `input_file`."""
    with share_worker() as worker:
        return worker.call(_call_with_overlay, (get_overlay(), function, *arguments), input_file)


def _call_with_overlay[T](
    overlay: Mapping[Path, bytes], function: Callable[..., T], *arguments: object
) -> T:
    with overlay_files(overlay):
        return function(*arguments)


def run_worker(preloaded_module: str) -> None:
    """Read pickled calls from stdin, and write their pickled results to stdout."""
    if sys.platform == "linux":
        # ValueError means that a lower hard limit is already set.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_LIMIT_BYTES, _MEMORY_LIMIT_BYTES))
    threading.stack_size(_STACK_BYTES)
    # Otherwise libclang parses on a thread of its own, with a stack of 8 MiB.
    os.environ["LIBCLANG_NOTHREADS"] = "1"
    # The compilers write to file descriptor 1, so results use a duplicate of it.
    result_stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    import_module(preloaded_module)
    gc.freeze()
    executor = ThreadPoolExecutor(1)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            result = executor.submit(function, *arguments).result()
        except OpmapError as error:
            result = error
        pickle.dump(result, result_stream)
        result_stream.flush()
        # A syntax tree is part of a reference cycle, and the collector cannot see its size.
        gc.collect()
    # Skip finalization, which is slow.
    os._exit(0)
