import pytest

from tests.frontends.support import write_file


@pytest.fixture
def write_header(tmp_path):
    return lambda source, name="x.h": write_file(tmp_path / name, source)
