import threading

import pytest

from sandlab.support.time_limit import TookTooLong, guarded
from tests.programs import learner
from tests.sand.test_sandbox import box_of


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("raise ValueError('<b>')", "ValueError: &lt;b&gt;"),
        ("while True: pass", "endless loop"),
        ("input()", "input()"),
        ("raise SystemExit", "exit()"),
        ("return None", "returned None"),
        ("return [[(0, 0, 0), 'red']] * 3", "(0, 1)"),
    ],
)
def test_an_error_pauses_and_shows_its_cause(line, words):
    box = box_of(learner("        self.tick()\n", f"        {line}\n"))
    box.guard.seconds = 0.3
    box.play()
    box.play_loop._turn()
    assert not box._playing
    assert words in box._error.value


def test_the_time_limit_also_works_without_signals():
    stopped = []

    def loop():
        try:
            with guarded(0.1):
                while True:
                    pass
        except TookTooLong:
            stopped.append(True)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    thread.join(30)
    assert stopped
