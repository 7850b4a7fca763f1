import pytest

from anchorlens import AnchorlensError
from anchorlens.lessons.usage_sources import pasted_table


def test_lines_give_usages_and_labels():
    table = pasted_table("river | By the [shore].\r\n\n Banks and a bank.\nA [bank] | a bar", "bank")
    assert [usage.word for usage in table.rows] == ["shore", "Banks", "bank", "bank"]
    assert table.columns == {"label": ["river", "", "", ""]}
    with pytest.raises(AnchorlensError, match="Line 2: It has no brackets, and no form of “bank”"):
        pasted_table("a bank\nnothing", "bank")


@pytest.mark.parametrize(
    "pasted",
    [
        'a bat that flies about in the dark\tA bat flew.\nclub\tHis "bat" broke.',
        'A bat flew.\ta bat that flies about in the dark\r\n"His ""bat"" broke."\tclub\r\n',
        'label\tsentence\t\na bat that flies about in the dark\tA [bat] flew.\t\nclub\tHis "bat" broke.\t',
    ],
)
def test_spreadsheet_columns_in_either_order(pasted):
    table = pasted_table(pasted)
    assert [usage.marked for usage in table.rows] == ["A [bat] flew.", 'His "[bat]" broke.']
    assert (table.words[0], table.columns) == ("bat", {"label": ["a bat that flies about in the dark", "club"]})
