"""Keeping the docs' figures current. Each generated block stands between `<!-- name -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable, Mapping

from anchorlens.results import blending, claims, newer, search, study_setup
from anchorlens.results import probes as probe_results
from anchorlens.results.blending_records import BLEND_SEARCH_FILE, BLEND_STUDY_FILE
from anchorlens.results.dwug import dwug_table, shipped_dwug
from anchorlens.results.gains import BENCHMARK_TITLES, gain_of, gain_verdict
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.records import Probes, Results
from anchorlens.results.rendering import Cell, Table
from anchorlens.results.systems import BASE, MAIN, after, before, tuned
from experiments.elmo_docs import elmo_blocks

_BLOCK = re.compile(r"<!-- ([^>\n]+) -->\n.*?<!-- end -->", re.DOTALL)


def fill_blocks(document: str, blocks: Mapping[str, str]) -> str:
    def filled(match: re.Match[str]) -> str:
        name = match[1]
        return f"<!-- {name} -->\n{blocks[name]}\n<!-- end -->"

    return _BLOCK.sub(filled, document)


def generated_blocks(results: Results, probes: Probes) -> dict[str, str]:
    findings = claims.judge_claims(results.evidence)
    return {
        "headline": _headline(results),
        "gains": _gains_table(results).markdown(),
        "alternatives": _alternatives_table(results).markdown(),
        "flips": _flips_sentence(results),
        "claims": "\n".join(f"{number}. {one.claim}: **{one.verdict}**." for number, one in enumerate(findings, 1)),
        "setup": study_setup.setup_table(results).markdown(),
        "differences": _bullets(study_setup.differences_from_paper(results)),
        "search": f"{search.search_summary(results)}\n\n{_bullets(search.target_verdicts(results))}",
        "blended": blending.blended_table(BLEND_STUDY_FILE.read()).markdown(),
        "blended and the best": blending.published_best_verdict(BLEND_STUDY_FILE.read()),
        "blended parts": blending.parts_table(BLEND_STUDY_FILE.read(), BASE).markdown(),
        "second search": blending.second_search_verdict(BLEND_SEARCH_FILE.read()),
        "topics": blending.topics_table(BLEND_STUDY_FILE.read()).markdown(),
        **elmo_blocks(),
        "closest step": search.closest_step_warning(results.search),
        "newer models": _newer_models(newer.shipped_newer()),
        "echo": _echo(newer.shipped_newer()),
        "languages": newer.languages_table(newer.shipped_newer()).markdown(),
        "dwug": dwug_table(shipped_dwug()).markdown(),
        "probes by layer": _above(
            probe_results.layers_verdict(probes.pos, probes.sense), probe_results.layers_table(probes)
        ),
        "word sense": _above(probe_results.sense_gains_verdict(probes), probe_results.sense_gains_table(probes)),
        "learning curves": _above(
            probe_results.curves_verdict(probes.curves), probe_results.curves_table(probes.curves)
        ),
    }


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _above(sentences: str, table: Table) -> str:
    return f"{sentences}\n\n{table.markdown()}"


def _headline(results: Results) -> str:
    verdict = gain_verdict(results, after(MAIN, "sgns"), "raw")
    return f"Against raw vectors, {MAIN} with the SGNS guide is {verdict}. {_flips_sentence(results)}"


def _flips_sentence(results: Results) -> str:
    flips = results.wic[MAIN].flips
    fixed = sum(count for kind, count in flips.items() if kind.endswith("right"))
    broken = sum(count for kind, count in flips.items() if kind.endswith("wrong"))
    return f"On WiC train and dev, its flips fix {fixed} verdicts and break {broken}."


def _gains_table(results: Results) -> Table:
    rows = [_gain_row(results, encoder, after(encoder, "sgns")) for encoder in results.encoders]
    note = "The change in each score, from raw vectors to transformed ones, with SGNS as the guide."
    return _short_table("Model", rows, note)


def _alternatives_table(results: Results) -> Table:
    systems = {
        "The transform": after(MAIN, "sgns"),
        "Only centre the vectors": before(MAIN),
        "Pull towards a shuffled guide": f"{MAIN}/shuffled/sgns",
        "Append the static vector": f"{MAIN}/concatenated/sgns",
        "Use the static vector alone": f"{MAIN}/alone/sgns",
        "Use the recipe that our search chose": tuned(MAIN),
    }
    rows = [_gain_row(results, title, system) for title, system in systems.items()]
    return _short_table("Method", rows, f"The change in each score from {MAIN}'s raw vectors.")


def _gain_row(results: Results, title: str, system: str) -> list[Cell]:
    """Gains over raw vectors without their intervals, in bold where the interval leaves out 0."""
    row: list[Cell] = [title]
    for benchmark in PAPER_BENCHMARKS:
        gain = gain_of(results, system, "raw", benchmark)
        if gain is None:
            row.append(None)
        elif gain.significant:
            row.append(f"**{gain.value_text}**")
        else:
            row.append(gain.value_text)
    return row


def _newer_models(results: newer.NewerResults) -> str:
    return _above(_bullets(newer.model_verdicts(results)), newer.models_table(results))


def _echo(results: newer.NewerResults) -> str:
    return newer.echo_verdict(results.echo) if results.echo else ""


def _short_table(first_column: str, rows: list[list[Cell]], note: str) -> Table:
    titles = [BENCHMARK_TITLES[benchmark] for benchmark in PAPER_BENCHMARKS]
    return Table("", [first_column, *titles], rows, note)
