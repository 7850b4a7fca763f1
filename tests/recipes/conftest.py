import pytest

from support.planted_usages import planted_usages


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return planted_usages(tmp_path_factory.mktemp("planted"))
