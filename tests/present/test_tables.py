import csv
import io

from anchorlens.present.tables import Number, Table
from anchorlens.statistics import Estimate


def test_a_table_in_each_format():
    rows = [
        ["=a_b & <c>", Number.of(Estimate(0.019, 0.001, 0.034), in_percent=True)],
        ["d", Number(-0.25, signed=True)],
        ["e", None],
    ]
    table = Table("Gains", ["System", "Gain, %"], rows, "A note.")
    assert "| =a_b & <c> | **+1.9** (+0.1, +3.4) |\n| d | −.250 |\n| e |  |" in table.markdown()
    assert "<td>=a_b &amp; &lt;c&gt;</td><td><b>+1.9</b>" in table.html()
    assert r"=a\_b \& $<$c$>$ & \textbf{+1.9} (+0.1, +3.4) \\" in table.latex()
    assert r"System & Gain, \% \\" in table.latex()
    assert list(csv.reader(io.StringIO(table.csv()))) == [
        ["System", "Gain, %", "Gain, % low", "Gain, % high"],
        ["'=a_b & <c>", "1.9", "0.1", "3.4"],
        ["d", "-0.25", "", ""],
        ["e", "", "", ""],
    ]
