import pytest

from cryptodse.stages.cache import Cache
from cryptodse.toolchain.tools import ensure_toolchain


@pytest.fixture(scope="session")
def cache():
    """The user's own cache, so that a second run of the tests builds nothing."""
    return Cache(ensure_toolchain())
