"""Choices as they are written in the address. Long ones are compressed, since servers refuse very long addresses."""

import base64
import zlib
from collections.abc import Iterable, Mapping
from urllib.parse import quote_plus, urlencode

COMPRESSED = ".z"  # ends the name of a compressed value
MAX_PLAIN = 600  # characters of one value, as written in the address
MAX_ADDRESS = 30_000
MAX_VALUE_BYTES = 200_000


def to_params(values: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The address's parameters, and the names of the values that were too long for it."""
    params: dict[str, str] = {}
    left_out = []
    for name, value in values.items():
        param = _to_param(name, value)
        if len(value.encode()) > MAX_VALUE_BYTES or len(urlencode(params | param)) > MAX_ADDRESS:
            left_out.append(name)
        else:
            params |= param
    return params, left_out


def from_params(params: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """The values that have these names. A damaged one is left out."""
    values = {}
    for name in names:
        if name in params:
            values[name] = params[name]
        elif text := _decompress(params.get(name + COMPRESSED, "")):
            values[name] = text
    return values


def _to_param(name: str, value: str) -> dict[str, str]:
    if len(quote_plus(value)) <= MAX_PLAIN:
        return {name: value}
    packed = base64.urlsafe_b64encode(zlib.compress(value.encode()))
    return {name + COMPRESSED: packed.decode().rstrip("=")}


def _decompress(packed: str) -> str:
    stream = zlib.decompressobj()
    try:
        text = stream.decompress(base64.urlsafe_b64decode(packed + "=="), MAX_VALUE_BYTES + 1).decode()
    except (ValueError, zlib.error):
        return ""
    return text if stream.eof else ""
