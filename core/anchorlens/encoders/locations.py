"""Where a model in a folder is. Files that people pass on name only the folder, and this account remembers its path."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from anchorlens.encoders.spec import EncoderSpec
from anchorlens.utils.files import write_file
from anchorlens.utils.paths import user_folder

IN_A_FOLDER = "./"


def without_path(spec: EncoderSpec) -> EncoderSpec:
    folder = Path(spec.model)
    return replace(spec, model=IN_A_FOLDER + folder.name) if folder.is_absolute() else spec


def remember(spec: EncoderSpec) -> None:
    if Path(spec.model).is_absolute():
        write_file(_record_of(spec), spec.model.encode())


def located(spec: EncoderSpec, bundle: Path) -> EncoderSpec:
    """With the model where this account last had it, or else beside the bundle."""
    if not spec.model.startswith(IN_A_FOLDER):
        return spec
    with suppress(OSError):
        remembered = _record_of(spec).read_text(encoding="utf-8")
        if Path(remembered).is_dir():
            return replace(spec, model=remembered)
    return replace(spec, model=str(bundle.resolve().parent / Path(spec.model).name))


def _record_of(spec: EncoderSpec) -> Path:
    return user_folder() / "models" / f"{Path(str(spec.revision)).name}.txt"
