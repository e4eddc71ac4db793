import shutil

import pytest

from tests.integration.git import commit_all, run_git
from tests.support import ROOT


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The working tree as a git repository of its own, so that uncommitted work is tested too."""
    copy = tmp_path_factory.mktemp("opmap")
    file_list = run_git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
    for name in filter(None, file_list.split("\0")):
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run_git(copy, "init")
    commit_all(copy)
    return copy
