"""A small SVG canvas of boxes, edges and wrapped text. Any text is escaped, and so is never markup.

A *tone* is the name of a colour. `a` and `b` are those of the two items that are compared.
"""

import re
import unicodedata
from xml.etree.ElementTree import Element, SubElement, tostring

# Colours are attributes, which a strict Content-Security-Policy allows. Each shape also has the
# classes `fill-TONE` and `stroke-TONE`, by which a page's style sheet can recolour it.
TONES = {
    "paper": "#ffffff",
    "ink": "#1b2430",
    "muted": "#5b6675",
    "line": "#c5ccd6",
    "shade": "#f1f3f6",
    "a": "#1f63c6",
    "a-soft": "#e6effc",
    "b": "#b4500f",
    "b-soft": "#fcefe3",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def text_width(text: str, size: float) -> float:
    """A generous guess, since the viewer chooses the font."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    """About how wide a letter is, as a share of the font's size."""
    if letter in "ijlft.,:;'!|()[] ":
        return 0.36
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in "+=^~<>&#":
        return 0.84
    return 0.72 if letter.isupper() else 0.63


def _letters_that_fit(text: str, size: float, width: float) -> int:
    used = 0.0
    for count, letter in enumerate(text):
        used += size * _letter_width(letter)
        if used > width:
            return count
    return len(text)


def wrapped(text: str, size: float, width: float, most_lines: int) -> list[str]:
    """Break a text between words, or inside one that is too long, and cut what is left over."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while rest and len(lines) < most_lines:
        end = _letters_that_fit(rest, size, width)
        if end < len(rest) and len(lines) == most_lines - 1:
            return [*lines, rest[: max(end - 2, 1)].rstrip() + "…"]
        if end < len(rest):
            last_break = max(rest.rfind(" ", 0, end + 1), rest.rfind("_", 0, end))
            end = last_break + 1 if last_break >= 0 else max(end, 1)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return lines


class Canvas:
    def __init__(self, width: int, title: str, description: str) -> None:
        self.width = width
        self._root = Element(
            "svg",
            {
                "xmlns": "http://www.w3.org/2000/svg",
                "role": "img",
                "font-family": "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
            },
        )
        self._add("title", title)
        self._add("desc", description)
        self._add("rect", width="100%", height="100%", rx=8, fill="paper")

    def _add(self, tag: str, text: str = "", **attributes: str | float) -> Element:
        """Add an element. A tone in `fill` or `stroke` becomes both a colour and a class."""
        painted = {key: str(attributes[key]) for key in ("fill", "stroke") if key in attributes}
        if classes := [f"{key}-{tone}" for key, tone in painted.items() if tone in TONES]:
            attributes["class"] = " ".join(classes)
        attributes |= {key: TONES.get(tone, tone) for key, tone in painted.items()}
        written = {
            key.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
            for key, value in attributes.items()
        }
        element = SubElement(self._root, tag, written)
        element.text = _NOT_IN_XML.sub("\ufffd", text)
        return element

    def lines(
        self,
        lines: list[str],
        x: float,
        top: float,
        size: float,
        tone: str = "ink",
        anchor: str = "middle",
        bold: bool = False,
    ) -> float:
        """Write lines from `top` down, and return where they end."""
        style = {"text_anchor": anchor, "font_weight": "600" if bold else "400"}
        for line in lines:
            self._add("text", line, x=x, y=top + size, font_size=size, fill=tone, **style)
            top += line_height(size)
        return top

    def box(self, x: float, y: float, width: float, height: float, fill: str, stroke: str) -> None:
        self._add("rect", x=x, y=y, width=width, height=height, rx=7, fill=fill, stroke=stroke)

    def edge(
        self, x: float, y: float, to_x: float, to_y: float, thickness: float, tone: str
    ) -> None:
        """A curve that leaves and arrives vertically, or a straight line if its ends are level."""
        middle = (y + to_y) / 2
        way = f"M{x:g} {y:g}C{x:g} {middle:g} {to_x:g} {middle:g} {to_x:g} {to_y:g}"
        self._add("path", d=way, fill="none", stroke=tone, stroke_width=thickness)

    def finished(self, height: float) -> str:
        size = {"width": str(self.width), "height": str(round(height))}
        self._root.attrib |= size | {"viewBox": "0 0 {width} {height}".format(**size)}
        return tostring(self._root, encoding="unicode")


def line_height(size: float) -> float:
    return round(size * 1.35)
