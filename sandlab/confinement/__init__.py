"""Running somebody else's code so that it can harm nothing. See docs/confinement.md."""
