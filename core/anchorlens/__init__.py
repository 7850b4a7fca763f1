"""See what a static-anchor transform (Liu, McCarthy and Korhonen, 2020) does to contextual word vectors.

The names in `__all__` are the public interface. Submodules are internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from anchorlens.errors import AnchorlensError

if TYPE_CHECKING:
    from anchorlens.datasets.collection import find_usages
    from anchorlens.evaluation.sweep import sweep
    from anchorlens.guides.reading import read_guide
    from anchorlens.lens import Comparison, Lens, build, load
    from anchorlens.transform import Transform, fit, load_transform
    from anchorlens.words.change import Change

__all__ = [
    "AnchorlensError",
    "Change",
    "Comparison",
    "Lens",
    "Transform",
    "build",
    "find_usages",
    "fit",
    "load",
    "load_transform",
    "read_guide",
    "sweep",
]

# Each name's module is imported when the name is first used, so that `import anchorlens` takes no time.
_MODULES = {
    "Change": "words.change",
    "Comparison": "lens",
    "Lens": "lens",
    "Transform": "transform",
    "build": "lens",
    "find_usages": "datasets.collection",
    "fit": "transform",
    "load": "lens",
    "load_transform": "transform",
    "read_guide": "guides.reading",
    "sweep": "evaluation.sweep",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'anchorlens' has no attribute {name!r}")
    return getattr(import_module(f"anchorlens.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
