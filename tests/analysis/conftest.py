import pytest

from anchorlens.analysis.system import System
from anchorlens.bundle.reading import open_bundle


@pytest.fixture(scope="module")
def system():
    return System(open_bundle("roberta-base"))
