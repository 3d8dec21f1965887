"""Saving a Matplotlib figure."""

import io
import os
import warnings
from pathlib import PurePath
from typing import TYPE_CHECKING

from semkin.engine.storage.atomic import replacing
from semkin.errors import InputError, SemkinWarning, import_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = ("png", "svg", "pdf")


def check_figure(path: str | os.PathLike[str]) -> str:
    """The format that `path` asks for. Call it before the work, to refuse early."""
    suffix = PurePath(path).suffix.lower().lstrip(".")
    if suffix not in SUFFIXES:
        raise InputError(f"a picture is saved as .png, .svg or .pdf, not as {os.fspath(path)!r}")
    import_extra("matplotlib", "plot")
    return suffix


def save_figure(figure: "Figure", path: str | os.PathLike[str]) -> None:
    suffix = check_figure(path)
    from matplotlib import rc_context

    picture = io.BytesIO()  # Matplotlib's PDF writer hides a failed write behind another error.
    with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(picture, format=suffix, bbox_inches="tight", pad_inches=0.2)
    with replacing(path, keeps_links=True) as draft:
        draft.write_bytes(picture.getvalue())
    # Matplotlib warns once for each letter. In SVG the viewer's fonts draw them.
    if suffix != "svg" and any("missing from" in str(warning.message) for warning in caught):
        problem = "the font lacks some letters of the labels; save as .svg to keep them"
        warnings.warn(problem, SemkinWarning, stacklevel=3)
