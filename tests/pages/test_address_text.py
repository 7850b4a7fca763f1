import base64
import random
import zlib
from urllib.parse import parse_qsl, urlencode

import pytest

from pages.shared.address import MAX_ADDRESS, MAX_VALUE_BYTES, from_params, to_params


@pytest.mark.parametrize("seed", range(5))
def test_any_text_comes_back_from_an_address(seed):
    rng = random.Random(seed)
    values = {f"n{size}": "".join(rng.choices("a &=+%#\n[北שׁ😀", k=size)) for size in (0, 9, 90, 5000)}
    params, left_out = to_params(values)
    assert from_params(dict(parse_qsl(urlencode(params), keep_blank_values=True)), values) == values
    assert not left_out


def test_what_does_not_fit_is_named_and_the_rest_stays():
    noise = random.Random(0).randbytes(MAX_ADDRESS).hex()
    assert to_params({"a": noise, "b": "a" * (MAX_VALUE_BYTES + 1), "c": "1"}) == ({"c": "1"}, ["a", "b"])


def test_a_cut_or_swollen_value_is_left_out():
    whole = to_params({"a": "some words " * 100})[0]["a.z"]
    swollen = base64.urlsafe_b64encode(zlib.compress(b"a" * 10 * MAX_VALUE_BYTES)).decode()
    for damaged in (whole[:-9], swollen, "é", "not compressed"):
        assert from_params({"a.z": damaged}, ["a"]) == {}
