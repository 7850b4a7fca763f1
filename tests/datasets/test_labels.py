import pytest

from anchorlens.datasets.pair_files import read_files


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("label", "-1 -1", [None, None]),
        ("label", "0 -1", [False, None]),
        ("label", "T F -1", [True, False, None]),
        ("label", "1 -1", [True, False]),
        ("label,split", "1,dev -1,test", [True, None]),
        ("label,split", "1,dev -1,dev -1,test", [True, False, False]),
        ("rating", "-1 0 1", [-1.0, 0.0, 1.0]),
        ("rating", "２．５ －３ 4", [2.5, -3.0, 4.0]),
        ("judgment", "0 3", [0.0, 3.0]),
        ("judgment,identifier1", "0,a 3,b", [None, 3.0]),
        ("judgment,identifier1", "1,a 1,b", [1.0, 1.0]),
    ],
)
def test_what_a_number_means_depends_on_its_column(header, cells, expected):
    lines = [f"s1,s2,{header}"] + [f"[a],[b],{cell}" for cell in cells.split()]
    file = read_files({"pairs": "\n".join(lines).encode()})
    assert repr([pair.label for pair in file.pairs.pairs]) == repr(expected)
