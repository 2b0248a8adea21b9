"""What the notebook's guided builds do. A cell that does otherwise passes, but is told so."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sandlab.checker import Cell, Program, clipped, enum_name, one_call
from sandlab.sand import adapter

TRIES = 60  # Each result below comes at least 1 time in 3.

SIDES = ["UP_LEFT", "UP", "UP_RIGHT", "LEFT", "", "RIGHT", "DOWN_LEFT", "DOWN", "DOWN_RIGHT"]


class Expectation(NamedTuple):
    """One turn of the middle cell. Nothing here changes when sand sinks, or metal falls."""

    board: str
    setting: str  # the board, in words
    results: list[str]
    rule: str


BUILDS = {
    ("fountain", "FOUNTAIN"): [
        Expectation(
            "... .n. ...",
            "EMPTY all around",
            [".w. .n. ...", "... wn. ...", "... .nw ..."],
            "the fountain stays, and one of UP, LEFT and RIGHT becomes WATER",
        ),
        Expectation(
            "bbb bnb bbb",
            "BARRIER all around",
            ["bbb bnb bbb"],
            "only an EMPTY neighbor becomes WATER",
        ),
    ],
    ("sand", "SAND"): [
        Expectation("... .s. ...", "EMPTY all around", ["... ... .s."], "sand falls first"),
        Expectation(
            "... .s. .b.",
            "one BARRIER below it and EMPTY elsewhere",
            ["... ... sb.", "... ... .bs"],
            "sand that cannot fall moves into one of the two lower diagonals",
        ),
        Expectation(
            "... .s. bbb",
            "a whole row of BARRIER below it",
            ["... .s. bbb"],
            "sand slides only into an EMPTY diagonal",
        ),
    ],
}
# The metal's neighbor above, that neighbor's heat, the metal's heat after its turn, and why.
HEATS = [
    ("METAL", 50, 47, "heat is 3 less than the hottest neighbor's"),
    ("METAL", 0, 0, "heat is never below 0"),
    ("FIRE", 0, 180, "FIRE has the last word"),
]


def remark(program: Program, cell: Cell, flavor: Any, has_passed: bool = True) -> str:
    differences = _in_turns(program, BUILDS.get((cell.name, flavor.name), []))
    if (cell.name, flavor.name) == ("heat", "METAL"):
        differences = _in_heat(program, flavor)
    differs = "This differs from the notebook's build, which is fine if you meant it. There"
    start = differs if has_passed else "In the notebook's build"
    return next((f"{start}, {one}" for one in differences), "")


def _in_turns(program: Program, turns: list[Expectation]) -> Iterator[str]:
    for board, setting, results, rule in turns:
        seen = {_after_a_turn(program, board) for _ in range(TRIES)}
        start = f"{rule}. But with {setting},"
        for result in sorted(seen.difference(results)):
            changes = _changes(program, board, result)
            yield f"{start} a turn of yours {f'made {changes}' if changes else 'changed nothing'}."
        for missing in (one for one in results if one not in seen):
            yield f"{start} {TRIES} turns of yours never made {_changes(program, board, missing)}."


def _changes(program: Program, before: str, after: str) -> str:
    """Such as "its own cell EMPTY and its DOWN neighbor SAND"."""
    flavors = program["LETTER_TO_PARTICLE"]
    cells = zip(SIDES, before.replace(" ", ""), after.replace(" ", ""), strict=True)
    return " and ".join(
        f"its {f'{side} neighbor' if side else 'own cell'} {enum_name(flavors.get(new, new))}"
        for side, old, new in cells
        if old != new
    )


def _after_a_turn(program: Program, board: str) -> str:
    world = _world(program, board)
    with one_call():
        world.particles[1][1].action(world.get_neighbors(1, 1))
    return " ".join(adapter.board_text(world).split())


def _in_heat(program: Program, metal: Any) -> Iterator[str]:
    for above, its_heat, due, rule in HEATS if hasattr(program["Particle"](metal), "heat") else []:
        world = _world(program, "bbb bbb bbb")
        column = world.particles[1]
        column[1:] = map(program["Particle"], [metal, program.space["ParticleFlavor"][above]])
        column[2].heat = its_heat
        with one_call():
            column[1].action(world.get_neighbors(1, 1))
        if (heat := getattr(column[1], "heat", None)) != due:
            neighbor = f"{above} of heat {its_heat}" if above == "METAL" else above
            yield (
                f"{rule}: cold metal under {neighbor} gets a heat of {due}. "
                f"Yours got {clipped(repr(heat))}."
            )


def _world(program: Program, board: str) -> Any:
    return program["ParticleSimulator"].from_board_string(board.replace(" ", "\n"))
