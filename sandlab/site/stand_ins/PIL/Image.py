"""It can be imported, and any use of it says why it does not work."""


def __getattr__(name: str) -> None:
    raise AttributeError(f"Pillow does not run in the browser, so there is no PIL.Image.{name}.")
