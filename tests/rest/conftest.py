import pytest

from tests.rest.client import serving


@pytest.fixture
def rest(work):
    with serving() as client:
        yield client
