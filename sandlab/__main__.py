"""`python -m sandlab`."""

from sandlab.cli import main

raise SystemExit(main())
