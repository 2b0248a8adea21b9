import json

import pytest

from sandlab.go import BLACK, WHITE, load_sgf, save_sgf
from tests.go.test_go import KO, played, rows
from tests.programs import ROOT

PUBLIC_RECORDS = ROOT.parent / "shared" / "sgf"  # other people's, so not part of the project


@pytest.fixture
def opened(tmp_path):
    def opening(data):
        (tmp_path / "game.sgf").write_bytes(data.encode() if isinstance(data, str) else data)
        return load_sgf(tmp_path / "game.sgf")

    return opening


@pytest.mark.skipif(not PUBLIC_RECORDS.is_dir(), reason="the public records are not here")
def test_public_records_reach_their_final_positions():
    records = json.loads((PUBLIC_RECORDS / "expected.json").read_text("utf-8"))
    assert len(records) == 13
    for record in records:
        game = load_sgf(PUBLIC_RECORDS / record["file"])
        assert rows(game.board) == record["final"]
        assert game.score() + game.komi == record["area_b_minus_w"]
        assert game.captures == {
            BLACK: record["captured_by_black"],
            WHITE: record["captured_by_white"],
        }


@pytest.mark.parametrize(
    ("text", "final"),
    [
        ("(;SZ[3];B[ab];W[ca])", "00W B00 000"),
        ("(;SZ[3];B[aa](;W[bb];B[cc])(;W[cc]))", "B00 0W0 00B"),
        ("(;SZ[3]AB[aa:ca];W[bb];AE[ba]AW[cc])", "B0B 0W0 00W"),
        ("(;SZ[3];B[];W[tt];B[aa])", "B00 000 000"),
        ("(;SZ[3];B[aa];B[bb];W[bb])", "B00 0W0 000"),
        ("(;SZ[3]AB[ba][ab];W[aa])", "0B0 B00 000"),
        ("(;SZ[3]AB[ab][ba]AW[ca][bb];W[aa];B[ba])", "0BW BW0 000"),
        (
            "Mail header\r\n\r\n( ;GaMe[1]SiZe[ 3:3 ]\r\n  ;Black[aa]C[a\\]b]C[twice]\r\n)",
            "B00 000 000",
        ),
    ],
    ids=["moves", "main line", "set-up", "passes", "out of turn", "suicide", "ko", "untidy"],
)
def test_a_record_is_replayed_as_it_was_played(opened, text, final):
    assert rows(opened(text).board) == final.split()


def test_white_plays_first_after_a_handicap(opened):
    game = opened("(;HA[2]KM[0,5]AB[dp][pd])")
    assert (game.board.size, game.turn, game.komi) == (19, WHITE, 0.5)


@pytest.mark.parametrize(
    ("label", "encoding", "name"),
    [
        ("", "utf-8-sig", "黒"),
        ("CA[UTF-8]", "utf-16", "黒"),
        ("CA[ISO-8859-1]", "utf-8", "é"),
        ("", "cp1252", "é"),
        ("CA[UTF-8]", "cp1252", "é"),
        ("CA[no such thing]", "cp1252", "é"),
        ("CA[Shift_JIS]", "shift_jis", "表評"),  # These end in the bytes of \ and ].
        ("CA[gb2312]", "gbk", "喆"),
    ],
)
def test_character_sets(opened, label, encoding, name):
    game = opened(f"(;{label}SZ[2]PB[{name}];B[aa])".encode(encoding))
    assert (game.info["PB"], rows(game.board)) == (name, ["B0", "00"])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "not an SGF record"),
        ("(;SZ[9];B[aa];W[b", "cut short"),
        ("(;GM[3]SZ[8])", r"another game \(GM\[3\]\)"),
        ("(;SZ[26])", "board size is 26"),
        ("(;SZ[9:13])", "board size is 9:13"),
        ("(;SZ[9];B[aa];W[kk])", "node 3"),
        ("(;KM[lots])", "komi"),
        ("(;SZ[9];b[aa])", "small letters"),
        ("(;" + ";B[]" * 5000 + ")", "5,000 nodes"),
        ("(;AB" + "[aa:ss]" * 10_001 + ")", "set-up stones"),
        ("(;C[" + "x" * 2_000_000 + "])", "2 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_is_refused_with_the_cause(opened, text, why):
    with pytest.raises(ValueError, match=f"game.sgf.*{why}"):
        opened(text)


def test_saving_keeps_moves_names_and_comments(opened, tmp_path):
    record = opened("(;SZ[21]KM[6.5]PW[é \\] \\\\]C[one\ntwo]AB[aa];W[tt]C[:)];B[];AE[aa]PL[B])")
    for game in (record, played(3, KO)):
        save_sgf(game, tmp_path / "saved.sgf")
        again = load_sgf(tmp_path / "saved.sgf")
        assert (again.steps, again.info, again.komi) == (game.steps, game.info, game.komi)
    assert record.info == {"PW": "é ] \\"} and record.steps[1].point == (19, 19)
