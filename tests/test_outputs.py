"""Output behavior that no golden case covers."""

import signal
import sys

from tests.support import compile_program, generate_outputs, run_command


def test_cpp_end_marker_is_declared_in_output_namespace(tmp_path):
    body = """
        enums: {A: {c: {end: Count}, members: {X: 4}}, B: {members: {Y: 0, Count: 1}}}
        outputs: {a.hpp: {namespace: n, define: [A, B]}}
    """
    generate_outputs(tmp_path, body)
    source = '#include "out/a.hpp"\nint main() { return n::Count - 4 - int(n::B::Count); }'
    run_command(compile_program(tmp_path, source))


def test_python_abort_policy_prints_key_and_raises_sigabrt(tmp_path):
    body = """
        enums: {Op: {members: {ADD: 0}}}
        outputs: {ops.py: {define: [Op], functions: {parse: {parse: Op, miss: abort}}}}
    """
    process = run_command(
        sys.executable,
        "-c",
        "import ops; ops.parse('x')",
        cwd=generate_outputs(tmp_path, body),
        check=False,
    )
    assert (process.returncode, process.stderr) == (-signal.SIGABRT, "parse: no entry for 'x'\n")
