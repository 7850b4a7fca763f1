"""The bundles that the app offers."""

from pathlib import Path

from anchorlens.bundle.manifest import is_bundle
from anchorlens.bundle.reading import shipped_bundles
from anchorlens.utils.paths import builds_folder, folders_in

BUNDLES_VARIABLE = "ANCHORLENS_BUNDLES"


def offered_bundles(built: bool = True) -> dict[str, Path]:
    """Folders by a unique name: those passed to the app, the shipped ones and, with `built`, the Build page's."""
    shipped = {name: folder.resolve() for name, folder in shipped_bundles().items()}
    folders = folders_in(BUNDLES_VARIABLE) + list(shipped.values())
    if built:
        folders += sorted(filter(is_bundle, builds_folder().glob("bundles/[!.]*")))

    offered: dict[str, Path] = {}
    for folder in map(Path.resolve, folders):
        if folder in offered.values():
            continue
        name = folder.name
        while name in offered or (name in shipped and shipped[name] != folder):
            name += "+"
        offered[name] = folder
    return offered
