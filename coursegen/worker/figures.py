"""Draw a matplotlib figure once, for both themes."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import PIL.Image
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import Collection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage, FigureImage
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from coursegen.run.messages import Image

# Past either of these, a bitmap is the lighter choice.
_MOST_MARKS = 2_500
_LARGEST_SVG = 300_000
_BITMAP_DPI = 160
_PAD_POINTS = 5
# Text stays text, and ids don't change from one build to the next.
_SVG_SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "course", "svg.image_inline": True}
_NO_METADATA = dict.fromkeys(["Date", "Creator", "Format", "Type"])
_SUPERFLUOUS = re.compile(r'(?<=<g) id="[^"]*"|(?<=>)\n +(?=<)|<style type="text/css">\*\{[^<]*</style>')
_LONG_FRACTION = re.compile(r"(\.\d\d)\d+")
_PATH_DATA = re.compile(r' d="[^"]*"')


def draw(figure: Figure) -> Image:
    artists = [
        *figure.get_children(),
        *(child for axes in figure.get_axes() for child in axes.get_children()),
    ]
    red, green, blue, alpha = to_rgba(figure.get_facecolor())
    light = alpha < 0.5 or red + green + blue > 2.4
    # Where colour stands for a value or is a photograph, swapping light for dark would misreport it.
    invertible = light and not any(map(_is_colour_mapped, artists))
    background = to_hex((red, green, blue)) if alpha >= 0.5 else "#fff"
    if sum(map(_marks, artists)) <= _MOST_MARKS:
        svg, box = _svg(figure)
        if len(svg) <= (_LARGEST_SVG // 3 if "<image" in svg else _LARGEST_SVG):
            return Image(".svg", svg.encode(errors="replace"), box, True, invertible, background)
    buffer = io.BytesIO()
    figure.savefig(
        buffer,
        format="webp",
        dpi=_BITMAP_DPI,
        bbox_inches="tight",
        facecolor=background,
        pil_kwargs={"quality": 75},
    )
    width, height = (side * 96 / _BITMAP_DPI for side in PIL.Image.open(buffer).size)
    return Image(".webp", buffer.getvalue(), (0, 0, width, height), True, invertible, background)


def _is_colour_mapped(artist: Artist) -> bool:
    return isinstance(artist, AxesImage | FigureImage) or (
        isinstance(artist, Collection) and artist.get_array() is not None
    )


def _marks(artist: Artist) -> int:
    if isinstance(artist, Line2D) and artist.get_marker() not in ("None", "none", "", " ", None):
        return len(artist.get_xydata())  # type: ignore[arg-type]
    if isinstance(artist, Collection):
        values = artist.get_array()
        return max(len(artist.get_offsets()), 0 if values is None else values.size)  # type: ignore[arg-type]
    return 0


@contextmanager
def _on_svg_canvas(figure: Figure) -> Iterator[FigureCanvasSVG]:
    canvas, dpi = figure.canvas, figure.dpi
    try:
        figure.dpi = _BITMAP_DPI  # For the images within it.
        yield FigureCanvasSVG(figure)
    finally:
        figure.dpi = dpi
        figure.set_canvas(canvas)


def _svg(figure: Figure) -> tuple[str, tuple[float, float, float, float]]:
    """`bbox_inches="tight"` would draw it twice. An SVG can be cropped afterwards, by its viewBox."""
    extents: list[Bbox] = []

    def measure(event: Any) -> None:
        extents.append(figure.get_tightbbox(event.renderer).transformed(figure.dpi_scale_trans).frozen())

    buffer = io.StringIO()
    with matplotlib.rc_context(_SVG_SETTINGS), _on_svg_canvas(figure) as canvas:
        listener = canvas.mpl_connect("draw_event", measure)
        canvas.print_svg(buffer, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
        canvas.mpl_disconnect(listener)
    svg = buffer.getvalue()
    body = svg[svg.index(">", svg.index("<svg")) + 1 : svg.rindex("</svg>")]
    body = _PATH_DATA.sub(lambda data: _LONG_FRACTION.sub(r"\1", " ".join(["", *data[0].split()])), body)
    left, bottom, width, height = extents[-1].padded(_PAD_POINTS).bounds
    top = figure.get_figheight() * 72 - bottom - height
    return _SUPERFLUOUS.sub("", body).strip(), (round(left), round(top), round(width), round(height))
