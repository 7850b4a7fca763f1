"""Keeping the docs' figures current. Each generated block stands between `<!-- name -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable

from anchorlens.results import findings, probe_findings, tables
from anchorlens.results.shipped import MAIN, Results, after


def _bullets(lines: Iterable[str], indent: str = "") -> str:
    return "\n".join(f"{indent}- {line}" for line in lines)


def blocks(results: Results) -> dict[str, str]:
    made = {
        f"{name} {encoder}": table(results, encoder).markdown()
        for encoder in results["encoders"]
        for name, table in (
            ("scores", tables.scores_table),
            ("gains", tables.gains_table),
            ("controls", tables.controls_table),
        )
    }
    for name in ("paper_controls", "flips", "pairs", "recipe", "search", "layers", "setup"):
        made[name] = getattr(tables, f"{name}_table")(results).markdown()
    claims = (
        f"{n}. **{c.claim}: {c.verdict}.**\n{_bullets(c.lines, '   ')}"
        for n, c in enumerate(findings.claims(results), 1)
    )
    system, flips = after(MAIN, "sgns"), results["wic"][MAIN]["flips"]
    right, wrong = (sum(count for name, count in flips.items() if name.endswith(kind)) for kind in ("right", "wrong"))
    return made | {
        "claims": "\n".join(claims) + f"\n\n{findings.how_judged()}",
        "target": _bullets(findings.target_verdict(results)),
        "differences": _bullets(findings.differences(results)),
        "headline": (
            f"Against raw vectors, {MAIN} with the SGNS guide is {findings.gain_verdict(results, system, 'raw')}. "
            f"On WiC train and dev, its flips fix {right} verdicts and break {wrong}."
        ),
    }


def probe_blocks(probes: Results) -> dict[str, str]:
    parts = {
        "probes by layer": (probe_findings.layers_verdict, probe_findings.layers_table),
        "word sense": (probe_findings.transform_verdict, probe_findings.transformed_table),
        "learning curves": (probe_findings.curves_verdict, probe_findings.curves_table),
    }
    return {name: f"{verdict(probes)}\n\n{table(probes).markdown()}" for name, (verdict, table) in parts.items()}


def filled(document: str, made: dict[str, str]) -> str:
    block = re.compile(r"<!-- ([^>\n]+) -->\n.*?<!-- end -->", re.DOTALL)
    return block.sub(lambda match: f"<!-- {match[1]} -->\n{made[match[1]]}\n<!-- end -->", document)
