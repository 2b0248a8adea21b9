"""Choosing the runner that this Python can have."""

from sandlab.checker.runners import Runner
from sandlab.support import browser


def new_runner() -> Runner:
    """Each is imported only here, since a browser cannot load the other."""
    if browser.IN_BROWSER:
        from sandlab.checker.runners.browser import BrowserRunner

        return BrowserRunner(browser.page())
    from sandlab.checker.runners.process import ProcessRunner

    return ProcessRunner()
