import pytest

from fca import Context


@pytest.fixture
def read(tmp_path):
    """Read a context from text or bytes, saved under `name`."""

    def save_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Context.read(path, **options)

    return save_and_read
