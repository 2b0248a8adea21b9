"""From Canvas's or Moodle's download to the files that it takes back."""

import csv
import zipfile
from pathlib import Path

import pytest

from sandlab.checker.runners.process import ProcessRunner
from sandlab.cli import main
from sandlab.grading import download_names
from sandlab.grading.grades_csv import GradesCsv
from tests.handed_in import answer_files, notebook, write_all, zipped
from tests.programs import RUNNER, answers

TEXTS = [cell.text for cell in answers()]
TWO = zipped(answer_files(answers()[:2]))
CANVAS = {
    "learnera_11_901_submission.zip": TWO,
    "learnera_11_902_picture.png": b"\x89PNG",
    "learnera_LATE_12_903_01_particles-1.ipynb": notebook(*TEXTS[:3]),
    "learnerb_13_text.html": "<p>Sorry</p>",
    "learnerz_99_904_task_01-2.py": TEXTS[0],
}
EXPORT = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),Sand (71),Current Score\n"
    "    Points Possible,,,,,10.00,19.00,(read only)\n"
    '"Learner, A",11,001,a1,One,7.50,,75\n'
    '"Learner, A",12,002,a2,One,,1.00,\n'
    '"Learner, B",13,003,b,Two,,,\n'
    '"Learner, C",14,004,c,Two,9.00,EX,90\n'
)
MOODLE = {
    "Learner Ä_21_assignsubmission_file/submission.zip": TWO,
    "Learner Ä_21_assignsubmission_onlinetext/onlinetext.html": "<p>Hello</p>",
    "Learner Ä_22_assignsubmission_file_/a.ipynb": notebook(TEXTS[0]),
    "Learner_B_23_assignsubmission_file_a.ipynb": notebook(*TEXTS[:3]),
}
WORKSHEET = (
    "\ufeffID-Nummer,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
    + "".join(f'Teilnehmer/in{n},Learner {n},Abgegeben,,"38,00",-\n' for n in (21, 22, 23, 24))
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check = ProcessRunner.check
    monkeypatch.setattr(ProcessRunner, "check", lambda _, *given: check(RUNNER, *given))


def table(name):
    with open(name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("contents", "given"),
    [
        ({"d.zip": zipped(CANVAS)}, "d.zip"),
        ({"d/submissions.zip": zipped(CANVAS)}, "d"),
        ({f"d/{name}": data for name, data in CANVAS.items()}, "d"),
        ({"d.zip": zipped({f"inner/{name}": data for name, data in CANVAS.items()})}, "d.zip"),
    ],
    ids=["zip", "zip in a folder", "unpacked", "zipped again"],
)
def test_canvas(tmp_path, capsys, contents, given):
    write_all(tmp_path, contents | {"export.csv": EXPORT})
    assert (
        main(["grade", given, "--gradebook", "export.csv", "--column", "sand", "--replace-marks"])
        == 0
    )
    rows = table("grades.csv")
    assert list(rows[0])[-3:] == ["notes", "id", "late"]
    assert [(r["learner"], r["id"], r["late"], r["score"]) for r in rows] == [
        ("learnera", "11", "", "2"),
        ("learnera", "12", "yes", "3"),
        ("learnerb", "13", "", ""),
        ("learnerz", "99", "", "1"),
    ]
    assert "text.html" in rows[2]["notes"]
    filled = EXPORT.replace("7.50,,", "7.50,2,").replace(",1.00,", ",3,")
    assert Path("grades-gradebook.csv").read_text() == filled
    assert zipfile.ZipFile("grades-feedback.zip").namelist() == [
        "learnera_11_901_feedback.zip",
        "learnera_LATE_12_903_feedback.ipynb",
        "learnerz_99_904_feedback.py",
    ]
    said = capsys.readouterr().out
    assert "Handed in nothing, and left as they were: Learner, C (14) has EX." in said
    assert "enter these by hand: learnerz (99), 1 of 19." in said
    assert "Replaced, as you asked: Learner, A (12) had 1.00, now 3." in said


def test_moodle_in_another_language(tmp_path, capsys):
    write_all(tmp_path, {"d.zip": zipped(MOODLE), "sheet.csv": WORKSHEET})
    assert main(["grade", "d.zip", "--gradebook", "sheet.csv", "--excel"]) == 0
    assert "out of 19, and the column out of 38: --scale" in capsys.readouterr().out
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbflearner,")
    assert main(["grade", "d.zip", "--gradebook", "sheet.csv", "--scale"]) == 0
    assert [row["learner"] for row in table("grades.csv")] == [
        "Learner Ä",
        "Learner Ä",
        "Learner_B",
    ]
    assert [row["Bewertung"] for row in table("grades-gradebook.csv")] == ["4", "2", "6", ""]
    assert "Learner Ä_22_assignsubmission_file_feedback.html" in zipfile.ZipFile("grades-feedback.zip").namelist()  # fmt: skip
    assert not list(tmp_path.glob("*earlier*"))


def test_an_unclear_column_is_asked_for_before_any_grading(tmp_path, capsys):
    write_all(tmp_path, {"d.zip": zipped(CANVAS), "export.csv": EXPORT})
    assert main(["grade", "d.zip", "--gradebook", "export.csv"]) == 2
    assert "--column:\n    Essay (70)\n    Sand (71)" in capsys.readouterr().err
    assert not Path("grades.csv").exists()


def test_a_gradebook_that_excel_saved(tmp_path, capsys):
    rows = list(csv.reader(EXPORT.splitlines()))
    lines = [";".join(cell.replace(".", ",") for cell in row) for row in rows]
    text = "\r\n".join(["", *lines[:3], ";;;;;;;", *lines[3:], "", ""])
    work = {"d/11.ipynb": notebook(*TEXTS[:2]), "d/c.py": TEXTS[0], "d/Learner, A.py": TEXTS[0]}
    settings = {"sandlab.toml": "[points.sand]\n1 = 1.5\n2 = 1\n3 = 0.5"}
    write_all(tmp_path, work | settings | {"e.csv": text.encode("utf-8-sig")})
    assert main(["grade", "d", "--gradebook", "e.csv", "--column", "71", "--replace-marks"]) == 0
    expected = text.replace("7,50;;", "7,50;2,5;").replace("EX", "1,5")
    assert Path("grades-gradebook.csv").read_bytes() == expected.encode("utf-8-sig")
    said = capsys.readouterr().out
    assert "by hand: Learner, A, 1.5 of 19." in said and "--scale" not in said


def test_names():
    anonymous = download_names.read(["LATE_anon_aB3x9_55_a.zip", "anon_12345_link.html"])
    assert [(one.id, one.is_late, one.file) for one in anonymous.values()] == [
        ("aB3x9", True, "a.zip"),
        ("12345", False, "link.html"),
    ]
    assert download_names.read(["a_2026_12_final.zip", "b_2026_12_final.zip"]) == {}


def test_a_finished_table_is_never_emptied_or_doubled(tmp_path, monkeypatch):
    write_all(tmp_path, {"d.zip": zipped(CANVAS)})
    assert main(["grade", "d.zip"]) == 0
    finished, add = Path("grades.csv").read_bytes(), GradesCsv.add

    def interrupted(*row):
        raise KeyboardInterrupt

    def with_another_run(*row):
        monkeypatch.setattr(GradesCsv, "add", add)
        assert main(["grade", "d.zip"]) == 0
        add(*row)

    for hook, status in [(interrupted, 130), (with_another_run, 0)]:
        monkeypatch.setattr(GradesCsv, "add", hook)
        assert main(["grade", "d.zip"]) == status
        assert Path("grades.csv").read_bytes() == finished
