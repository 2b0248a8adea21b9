"""Small classes, and their gradebooks."""

import csv
from pathlib import Path

from tests.handed_in import rows_of
from tests.programs import answers

ONE = answers()[0].text  # It passes task 1, and the other passes tasks 1 and 2.
TWO = f"{ONE}\n\n{answers()[1].text}"
PDF = b"%PDF-1.4\n\0"
BOOK = "--gradebook export.csv"
MARKS = "--marks marks.csv"
HEADINGS = "learner,task,points,comment\n"
NAMES = ["A, Ann", "B, Bo", "C, Cy", "D, Di"]


def canvas(*marks):
    """An export, with these marks for the users from 501 up."""
    rows = [f'"{NAMES[n]}",{501 + n},u{501 + n},One,{mark},\n' for n, mark in enumerate(marks)]
    top = "Student,ID,SIS Login ID,Section,Sand (71),Current Score\n    Points Possible,,,,2.00,(read only)\n"
    return top + "".join(rows)


def to_import():
    return Path("grades-gradebook.csv").read_bytes().decode()


def column(heading):
    with open("grades-gradebook.csv", encoding="utf-8-sig", newline="") as file:
        return [row[heading] for row in csv.DictReader(file)]


def cells(*headings):
    """Those of grades.csv, by learner."""
    rows = rows_of(Path("grades.csv"))
    return {name: ",".join(row[heading] for heading in headings) for name, row in rows.items()}


def page(name):
    return Path(f"grades-feedback/{name}.html").read_text("utf-8")
