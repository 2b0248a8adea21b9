"""The Sandbox: the live canvas for a sand world, and its controls."""
