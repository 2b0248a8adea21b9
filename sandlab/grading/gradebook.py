"""A teacher's export from Canvas or Moodle, given back with the scores in one of its columns."""

import codecs
import csv
import io
import re
from collections import defaultdict
from pathlib import Path

from sandlab.course.scores import points_text
from sandlab.support import files

MOST_BYTES = 20_000_000
ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")  # Canvas's heading
PARTICIPANT = re.compile(r"\D+?(\d+)")  # Moodle's, in any language
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
OTHER_IDS = ("sis user id", "sis login id", "email address", "id number", "username")


class Gradebook:
    def __init__(self, path: Path, column: str | None = None, scales: bool = False) -> None:
        data = files.read_bytes(path, MOST_BYTES)
        self.name = path.name
        self._has_bom = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self._newline = "\r\n" if b"\r" in data else "\n"
        self._read(re.sub(r"\Asep=.\n", "", files.decode(data)))
        self.column = self._column(column)
        self.heading = self._rows[0][self.column]
        self.out_of = self._out_of()
        if scales and not self.out_of:
            raise ValueError(f"{self.name} does not say what `{self.heading}` is out of.")
        self._scales = scales
        self._most: float | None = self.out_of
        self._filled: set[int] = set()
        self.strangers: list[str] = []
        self._replaced: list[str] = []

    def _read(self, text: str) -> None:
        for self._separator in ",;\t":
            try:
                rows = list(csv.reader(io.StringIO(text), delimiter=self._separator))
            except csv.Error:
                continue
            self._rows = [row for row in rows if any(cell.strip() for cell in row)]
            for start in range(min(len(self._rows), 10)):  # A title may stand above the headings.
                if self._find_learners(self._rows[start:]):
                    return
        raise ValueError(
            f"{self.name} is neither Canvas's gradebook, which has an `ID` column, nor Moodle's "
            "grading worksheet, whose rows begin like `Participant 12`."
        )

    def _find_learners(self, rows: list[list[str]]) -> bool:
        self._headings = headings = [heading.strip().lower() for heading in rows[0]]
        rows = [row + [""] * (len(headings) - len(row)) for row in rows]
        self._is_canvas = "id" in headings
        at, pattern = (
            (headings.index("id"), r"(\d+)(?:[.,]0+)?") if self._is_canvas else (0, PARTICIPANT)
        )
        found = {
            n: m[1] for n, row in enumerate(rows) if (m := re.fullmatch(pattern, row[at].strip()))
        }
        if len(headings) < 3 or 0 in found or not found or not (self._is_canvas or 1 in found):
            return False
        self._rows, self._ids = rows, found
        self._name_at = (
            headings.index("student") if "student" in headings else int(not self._is_canvas)
        )
        self._by_key: dict[str, set[int]] = defaultdict(set)
        others = [n for n, heading in enumerate(headings) if heading in OTHER_IDS]
        for number in found:
            for key in [found[number], *(rows[number][n] for n in [self._name_at, *others])]:
                self._by_key[key.strip().casefold()].add(number)
        return True

    def _column(self, wanted: str | None) -> int:
        headings = self._headings
        if wanted:
            for at, heading in enumerate(headings):
                match = ASSIGNMENT.fullmatch(heading)
                names = [heading, *(match.groups() if match else ())]
                if (
                    wanted.strip().lower() in names
                    and sum(h.startswith(wanted.strip().lower() + " (") for h in headings) < 2
                ):
                    return at
        if self._is_canvas:
            likely = [at for at, heading in enumerate(headings) if ASSIGNMENT.fullmatch(heading)]
        elif "grade" in headings:
            likely = [headings.index("grade")]
        else:  # In any language, the grade comes just before its maximum.
            likely = [at - 1 for at in range(3, len(headings)) if self._same_number_in(at)]
        if len(likely) == 1 and not wanted:
            return likely[0]
        listed = "".join(f"\n    {self._rows[0][at]}" for at in likely or range(len(headings)))
        start = (
            f"{self.name} has no one column `{wanted}`."
            if wanted
            else f"Which column of {self.name} is for these scores?"
        )
        raise ValueError(f"{start} Give one of these with --column:{listed}")

    def _same_number_in(self, at: int) -> float | None:
        cells = (
            {self._rows[n][at].strip() for n in self._ids} if at < len(self._headings) else set()
        )
        return _number(cells.pop()) if len(cells) == 1 else None

    def _out_of(self) -> float | None:
        if not self._is_canvas:
            return self._same_number_in(self.column + 1)
        above = (_number(row[self.column]) for row in self._rows[1 : min(self._ids)])
        return next(filter(None, above), None)

    def fill(self, learner: str, own_id: str, score: float, most: float) -> None:
        """With no id, a learner is known by a name or a login that only one row has."""
        self._most = most
        if self._scales and self.out_of and most:
            score *= self.out_of / most
        rows = (
            {n for n in self._ids if self._ids[n] == own_id}
            if own_id
            else self._by_key.get(learner.casefold(), set())
        )
        if len(rows) != 1 or rows & self._filled:
            self.strangers.append(
                f"{learner}{f' ({own_id})' * bool(own_id)}, who scored {points_text(score)}"
            )
            return
        self._filled |= rows
        row, text = self._rows[min(rows)], points_text(round(score, 2))
        before = row[self.column].strip()
        if before and _number(before) != float(text):
            self._replaced.append(f"{row[self._name_at].strip()} had {before}")
        row[self.column] = text.replace(".", ",") if self._has_decimal_commas() else text

    def _has_decimal_commas(self) -> bool:
        marks = {
            m[1]
            for row in self._rows[:5]
            for c in row
            if (m := re.fullmatch(r"\d+([.,])\d+", c.strip()))
        }
        return "," in marks or (not marks and self._separator == ";")

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._separator, lineterminator=self._newline)
        writer.writerows(self._rows)
        return text.getvalue().encode("utf-8-sig" if self._has_bom else "utf-8")

    def summary(self) -> list[str]:
        absent = [
            f"{self._rows[n][self._name_at].strip()} ({own})"
            for n, own in self._ids.items()
            if n not in self._filled
        ]
        lines = [f"{len(self._filled)} scores are in the column `{self.heading}`."]
        if self.out_of and self._most is not None and self._most != self.out_of:
            ours, its = map(points_text, [self._most, self.out_of])
            both = f"out of {ours}, and the column out of {its}"
            lines.append(
                f"They were {both}, so they are scaled."
                if self._scales
                else f"They are {both}: --scale converts them."
            )
        if replaced := self._replaced:
            lines.append(f"{len(replaced)} of them replace another grade: {'; '.join(replaced)}.")
        lines += [f"Handed in nothing, and left as they were: {'; '.join(absent)}."] * bool(absent)
        if self.strangers:
            lines.append(
                f"NOT in {self.name}, so enter these by hand: {'; '.join(self.strangers)}."
            )
        return lines


def _number(cell: str) -> float | None:
    return float(cell.strip().replace(",", ".")) if NUMBER.fullmatch(cell.strip()) else None
