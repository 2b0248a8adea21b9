"""Usage: python tools/mutate.py [TRACK]. It is `sandlab verify TRACK --only mutants`."""

import sys

from sandlab.cli import main

if __name__ == "__main__":
    sys.exit(main(["verify", *(sys.argv[1:] or ["sand"]), "--only", "mutants"]))
