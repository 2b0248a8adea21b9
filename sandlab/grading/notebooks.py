"""The cells of a notebook that is handed in, or of a script that was exported from one."""

import ast
import json
import re
from typing import NamedTuple

from sandlab.support import files

TASK_LINE = re.compile(r"(?:[ \t]*(?:#.*)?\n)*([ \t]*)%{1,2} ?task(?![a-z_])(.*)", re.IGNORECASE)
EXPORTED_CELL = re.compile(r"^# (?:In\[[ \d]*\]:|%%(?: .*)?)$", re.MULTILINE)
EXPORTED_MAGIC = re.compile(r"^get_ipython\(\)\.run_cell_magic\(.*\)$", re.MULTILINE)
COMMENTED_TASK = re.compile(r"^(?:# ?)?(?=%%task\b)", re.MULTILINE)


class NotebookCell(NamedTuple):
    source: str
    is_code: bool = True

    def as_task(self) -> tuple[str, str] | None:
        """The words after `%%task`, and the cell's text from that line on."""
        if not (match := TASK_LINE.match(self.source)):
            return None
        indent, words = match.groups()
        body = "\n".join(
            line.removeprefix(indent) for line in self.source[match.end() :].split("\n")
        )
        return words, f"%%task {words.strip()}{body}".rstrip()


def notebook_cells(name: str, text: str) -> list[NotebookCell]:
    try:
        cells = json.loads(text)["cells"]
        found = [("".join(cell["source"]), cell["cell_type"] == "code") for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        why = "is cut short, or is not a notebook" if text.strip() else "is empty"
        raise ValueError(f"{name} {why}.") from None
    return [NotebookCell(files.decode(s.encode(errors="replace")), is_code) for s, is_code in found]


def script_cells(text: str) -> list[NotebookCell]:
    """The task cells of a script: as nbconvert's calls, or under `%%task` lines of their own."""
    cells = []
    for call in EXPORTED_MAGIC.findall(text):
        try:
            magic, words, body = ast.literal_eval(call.partition("run_cell_magic")[2])
        except (ValueError, SyntaxError, TypeError):
            continue
        cells += [NotebookCell(f"%%task {words}\n{body}")] * (magic == "task")
    for piece in COMMENTED_TASK.split(text)[1:]:
        header, _, body = EXPORTED_CELL.split(piece)[0].rstrip().partition("\n")
        if all(line.startswith("#") for line in body.split("\n") if line):  # As Colab exports it.
            body = re.sub(r"(?m)^# ?", "", body)
        cells.append(NotebookCell(f"{header}\n{body}"))
    return cells
