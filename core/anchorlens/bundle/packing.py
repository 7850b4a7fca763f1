"""Storing tables of vectors in one byte a number."""

import numpy as np

from anchorlens.utils.arrays import Arrays

PARTS = ("codes", "step", "spread", "mean")


def pack(vectors: np.ndarray) -> Arrays:
    """Round to int8. Dimensions are standardised first, or a few huge ones would take all the precision."""
    mean = vectors.mean(0)
    spread = vectors.std(0)
    spread[spread == 0] = 1
    standardised = (vectors - mean) / spread
    step = np.maximum(np.abs(standardised).max(1, keepdims=True), 1e-9) / 127
    return {
        "codes": np.rint(standardised / step).astype(np.int8),
        "step": step.astype(np.float32),
        "spread": spread.astype(np.float32),
        "mean": mean.astype(np.float32),
    }


def unpack(arrays: Arrays) -> np.ndarray:
    return arrays["codes"] * arrays["step"] * arrays["spread"] + arrays["mean"]


def pack_named(**tables: tuple[np.ndarray, str]) -> Arrays:
    """Each table in its number type. One in int8 is packed, as `name.codes` and so on."""
    stored = {}
    for name, (table, dtype) in tables.items():
        if dtype == "int8":
            for part, array in pack(table).items():
                stored[f"{name}.{part}"] = array
        else:
            stored[name] = table.astype(dtype)
    return stored


def unpack_named(stored: Arrays) -> Arrays:
    """Every table, in fp32."""
    tables = {}
    for key, array in stored.items():
        name, _, suffix = key.partition(".")
        if not suffix:
            tables[name] = array.astype(np.float32)
        elif suffix == "codes":
            tables[name] = unpack({part: stored[f"{name}.{part}"] for part in PARTS})
    return tables
