"""What the notebook's guided builds do. A cell that does otherwise passes, but is told so."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sandlab.checker import Cell, Program, clipped, one_call
from sandlab.sand import adapter

TRIES = 60  # Each result below comes at least 1 time in 3.


class Expectation(NamedTuple):
    """One turn of the middle cell. Nothing here changes when sand sinks, or metal falls."""

    board: str
    results: list[str]
    rule: str


BUILDS = {
    ("fountain", "FOUNTAIN"): [
        Expectation(
            "... .n. ...",
            [".w. .n. ...", "... wn. ...", "... .nw ..."],
            "the fountain stays, and one of UP, LEFT and RIGHT becomes WATER",
        ),
        Expectation("bbb bnb bbb", ["bbb bnb bbb"], "only an EMPTY neighbor becomes WATER"),
    ],
    ("sand", "SAND"): [
        Expectation("... .s. ...", ["... ... .s."], "sand falls first"),
        Expectation(
            "... .s. .b.",
            ["... ... sb.", "... ... .bs"],
            "sand that cannot fall moves into one of the two lower diagonals",
        ),
        Expectation("... .s. bbb", ["... .s. bbb"], "sand slides only into an EMPTY diagonal"),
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
    fine = ", which is fine if you meant it" * has_passed
    return next((f" It is not the notebook's build{fine}. {one}" for one in differences), "")


def _in_turns(program: Program, turns: list[Expectation]) -> Iterator[str]:
    for board, results, rule in turns:
        seen = {_after_a_turn(program, board) for _ in range(TRIES)}
        start = f"There, {rule}. But from the rows {_shown(board)} yours"
        yield from (
            f"{start} gave {_shown(one)} instead." for one in sorted(seen.difference(results))
        )
        for missing in (one for one in results if one not in seen):
            yield f"{start} did not give {_shown(missing)} in {TRIES} turns."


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
                f"There, {rule}: cold metal under {neighbor} gets a heat of {due}. "
                f"Yours got {clipped(repr(heat))}."
            )


def _world(program: Program, board: str) -> Any:
    return program["ParticleSimulator"].from_board_string(board.replace(" ", "\n"))


def _shown(board: str) -> str:
    return f"`{board.replace(' ', ' / ')}`"
