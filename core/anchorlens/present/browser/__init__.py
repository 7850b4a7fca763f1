"""The code that browsers run, in the app and in a saved page alike."""

from pathlib import Path

_SCRIPTS = {
    "map": ("geometry", "timeline", "labels", "painting", "controls", "gestures", "map"),
    "concordance": ("concordance",),
}


def sources(name: str) -> dict[str, str]:
    """A component's `html`, `css` and `js`. Its scripts are joined into one module."""
    folder = Path(__file__).parent / name
    found = {kind: (folder / f"{name}.{kind}").read_text("utf-8") for kind in ("html", "css")}
    return found | {"js": "\n".join((folder / f"{script}.js").read_text("utf-8") for script in _SCRIPTS[name])}
