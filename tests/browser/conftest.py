import pytest

from tests.browser.lab import Lab, chromium, server


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    with server(folder) as address, chromium() as browser:
        yield browser, address, folder


@pytest.fixture
def lab(running):
    lab = Lab(*running, has_touch=True)
    yield lab
    lab.close()
