import pytest

from generator import audit
from tests.support import write_file


@pytest.fixture
def write_files(tmp_path, monkeypatch):
    """Write `{relative path: text}` into a repository, which is the working directory."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)

    def write_all(files):
        for name, text in files.items():
            write_file(tmp_path / name, text)

    return write_all


@pytest.fixture
def audit_files(write_files):
    def run_audit(files, *paths, **options):
        write_files(files)
        return audit(paths or ".", **options)

    return run_audit
