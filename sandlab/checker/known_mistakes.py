"""Recognising a known mistake: the learner's code fails just as a catalogued program does."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from sandlab.checker import slips
from sandlab.checker.cases import Case
from sandlab.checker.stand_ins import model_program, our_program
from sandlab.checker.track import Track
from sandlab.checker.trial import Finding, Setting, Trial
from sandlab.program.assembly import assemble
from sandlab.program.cells import Cell
from sandlab.support.faults import Fault

SAME_ODDS = Fraction(1, 200)

_findings: dict[tuple[Setting, tuple[str, ...]], Finding | None] = {}


def edited(text: str, edit: Sequence[str]) -> str:
    for old, new in zip(edit[::2], edit[1::2], strict=True):
        if old not in text:
            raise ValueError(f"The catalogue edits {old!r}, which is not in the model answer.")
        text = text.replace(old, new)
    return text


def wrong_cells(track: Track, task: int, edit: Sequence[str]) -> list[Cell]:
    *earlier, last = track.model_cells(task)
    return [*earlier, replace(last, text=edited(last.text, edit))]


def with_advice(finding: Finding, trial: Trial, function: Any, cells: Sequence[Cell]) -> Fault:
    fault = finding.fault
    if fault.advice or fault.stops_work or finding.case is None:
        return fault
    advice = slips.advice(function, cells, finding, trial.setting.track) or _known(finding, trial)
    return fault._replace(advice=advice)


def _known(finding: Finding, trial: Trial) -> str:
    setting = trial.setting
    track = setting.track
    matches: list[tuple[int, str]] = []
    # A revision can repeat an earlier task's mistake, so those count too, latest first.
    for task in reversed(track.required_up_to(setting.task)):
        for mistake in (m for m in task.mistakes if m.part == setting.part):
            for edit in mistake.edits:
                known = _finding_for(setting._replace(task=task.number), tuple(edit), trial)
                if known and _alike(finding, known):
                    pairs = zip(finding.footprint, known.footprint, strict=False)
                    matches.append((sum(mine != its for mine, its in pairs), mistake.says))
    return min(matches, key=lambda match: match[0])[1] if matches else ""


def _finding_for(setting: Setting, edit: tuple[str, ...], trial: Trial) -> Finding | None:
    if (setting, edit) not in _findings:
        track = setting.track
        wrong = our_program(track, assemble(wrong_cells(track, setting.task, edit), track.names))
        model = model_program(track, setting.task)
        _findings[setting, edit] = Trial(setting, wrong, model, trial.beat).run()
    return _findings[setting, edit]


def _alike(finding: Finding, known: Finding) -> bool:
    def experiment(one: Finding) -> Any:
        return one.case and (one.case.tried, one.case.code, one.case.before())

    if experiment(finding) != experiment(known):
        return False
    if finding.yours is None or known.yours is None:
        return type(finding.error) is type(known.error)
    gist = (finding.case or Case()).gist
    if set(map(gist, finding.yours.odds)) != set(map(gist, known.yours.odds)):
        return False
    return not finding.only_the_odds or finding.yours.fits(known.yours.odds, SAME_ODDS)
