import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sgfmill import sgf_grammar

from sandlab.go import BLACK, WHITE, Game, load_sgf, save_sgf
from sandlab.go.steps import Step
from tests.go.test_go import KO, played, rows
from tests.programs import ROOT

PUBLIC_RECORDS = ROOT.parent / "shared" / "sgf"  # other people's, so not part of the project

BRANCHING = (
    "(;FF[4]SZ[5]HA[0]XX[ours][too];B[aa]BL[9.5]CR[aa](;W[bb]C[main];B[cc];TB[ee])"
    "(;W[dd]LB[aa:A](;B[ee])(;B[zz])))\n(;SZ[9]PB[Second];B[ee])"
)


def trees(data):
    """Every game in the data, as sgfmill parses it: for each node, its properties and branches."""

    def flat(tree):
        nodes = [(node, 1) for node in tree.sequence[:-1]]
        nodes.append((tree.sequence[-1], len(tree.children)))
        return nodes + [node for child in tree.children for node in flat(child)]

    data = data.encode() if isinstance(data, str) else data
    return [flat(tree) for tree in sgf_grammar.parse_sgf_collection(data)]


def saved(game, folder):
    save_sgf(game, folder / "saved.sgf")
    return (folder / "saved.sgf").read_bytes()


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
        ("CA[GB2312]", "gb2312", "谢毛"),  # These bytes are valid UTF-8 too.
        ("CA[GB2312]", "utf-8", "古力"),
        ("CA[GBK]", "utf-8", "古力"),
        ("CA[GBK]", "utf-8", "José"),
        ("CA[GBK]", "utf-8", "Иван"),
        ("CA[KOI8-R]", "koi8_r", "Иван"),
        ("CA[hex]", "utf-8", "é"),
    ],
)
def test_character_sets(opened, tmp_path, label, encoding, name):
    game = opened(f"(;{label}SZ[2]PB[{name}];B[aa])".encode(encoding))
    assert (game.info["PB"], rows(game.board)) == (name, ["B0", "00"])
    save_sgf(game, tmp_path / "saved.sgf")
    assert load_sgf(tmp_path / "saved.sgf").info["PB"] == name
    game.info["PW"] = "🙂"
    save_sgf(game, tmp_path / "saved.sgf")
    assert load_sgf(tmp_path / "saved.sgf").info == {"PB": name, "PW": "🙂"}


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


@pytest.mark.skipif(not PUBLIC_RECORDS.is_dir(), reason="the public records are not here")
def test_public_records_lose_nothing(tmp_path):
    paths = sorted(PUBLIC_RECORDS.glob("*.sgf"))
    assert len(paths) == 13
    for path in paths:
        assert trees(saved(load_sgf(path), tmp_path)) == trees(path.read_bytes()), path.name


POINTS = st.text("abc", min_size=2, max_size=2)
TEXTS = st.text("ab é黒\n:;()[]\\", max_size=6).map(
    lambda text: text.replace("\\", "\\\\").replace("]", "\\]")
)
NODES = st.dictionaries(st.sampled_from(["B", "W", "AB", "AE", "TR"]), POINTS, max_size=2).flatmap(
    lambda points: st.dictionaries(st.sampled_from(["C", "PB", "RE", "XY"]), TEXTS, max_size=2).map(
        lambda texts: ";" + "".join(f"{key}[{value}]" for key, value in (points | texts).items())
    )
)
SEQUENCES = st.lists(NODES, min_size=1, max_size=3).map("".join)
TREES = st.recursive(
    SEQUENCES,
    lambda inner: st.builds(
        "{}({})".format, SEQUENCES, st.lists(inner, min_size=1, max_size=3).map(")(".join)
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(st.lists(TREES, min_size=1, max_size=2))
def test_any_collection_is_saved_as_it_was_read(tmp_path_factory, games):
    text = "".join(f"(;SZ[3]CA[UTF-8]{game})" for game in games)
    path = tmp_path_factory.getbasetemp() / "any.sgf"
    path.write_bytes(text.encode())
    assert trees(saved(load_sgf(path), path.parent)) == trees(text)


@pytest.mark.parametrize(
    "data",
    [BRANCHING.encode(), b"(;PB[\xb1\x81\xe9]C[a\r\nb];B[aa])", b"(;KM[375];B[];W[])"],
    ids=["branches", "an unknown character set", "no result"],
)
def test_a_record_is_saved_as_it_was_read(opened, tmp_path, data):
    assert trees(saved(opened(data), tmp_path)) == trees(data)


def test_moves_after_an_undo_follow_the_record_or_become_a_variation(opened, tmp_path):
    game = opened("(;SZ[3];B[aa];C[so];W[bb]WL[3];TB[cc])")
    game.play(0, 2)
    assert trees(saved(game, tmp_path)) == trees("(;SZ[3];B[aa];C[so];W[bb]WL[3];TB[cc];B[ca])")
    for _ in range(3):
        game.undo()
    game.play(1, 1)
    assert trees(saved(game, tmp_path)) == trees("(;SZ[3];B[aa];C[so];W[bb]WL[3];TB[cc])")
    game.undo()
    game.play(2, 2)
    both = "(;SZ[3];B[aa];C[so](;W[bb]WL[3];TB[cc])(;W[cc]))"
    assert trees(saved(game, tmp_path)) == trees(both)


@pytest.mark.parametrize(
    ("root", "result"),
    [("KM[0.5]", "B+8.5"), ("KM[9]", "0"), ("KM[10]", "W+1"), ("RE[W+R]", "W+R")],
)
def test_a_finished_game_gets_a_result_unless_it_has_one(opened, tmp_path, root, result):
    game = opened(f"(;SZ[3]{root};B[bb])")
    game.pass_turn()
    game.pass_turn()
    assert opened(saved(game, tmp_path)).info["RE"] == result


def test_facts_may_come_after_the_root(opened):
    game = opened("(;GM[1];SZ[09]PB[A]KM[6.5];AB[cc][gg])")
    assert (game.board.size, game.info, game.komi, game.turn) == (9, {"PB": "A"}, 6.5, WHITE)


@pytest.mark.parametrize(
    ("root", "komi"),
    [
        ("KM[375]", 7.5),
        ("KM[650]", 6.5),
        ("AP[GNU Go:3.8]AP[foxwq]KM[50]", 0.5),
        ("KM[50]", 50),
        ("RU[Chinese]KM[3.75]", 7.5),
        ("KM[3¾子]", 7.5),
        ("KM[6目半]", 6.5),
        ("KM[5 1/2]", 5.5),
        ("KM[-5.50 points]", -5.5),
        ("KM[]", 0),
    ],
)
def test_komi_as_it_is_really_spelt(opened, root, komi):
    assert opened(f"(;{root})").komi == komi


@pytest.mark.parametrize("komi", [375, 3.75, -2])
def test_our_own_komi_comes_back(opened, tmp_path, komi):
    assert opened(saved(Game(3, komi), tmp_path)).komi == komi


def test_set_up_and_a_move_get_a_node_each(tmp_path):
    game = Game(3)
    game.play(0, 0)
    game.replay(Step(WHITE, (1, 1), [((2, 2), BLACK)]))
    nodes = [set(node) for node, _ in trees(saved(game, tmp_path))[0]]
    assert nodes[1:] == [{"B"}, {"AB"}, {"W"}]
