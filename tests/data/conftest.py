import pytest

from tests.data.story import tell


@pytest.fixture
def told(chat, tmp_path):
    """A pair with months of history, a live turn, and all that the jobs make of them."""
    return tell(chat, tmp_path)
