"""Sets made-up text on pages, and gives the marks that a reader would find there. Lengths are in points."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

# The layout's pixels, and a PDF's source pixels, for each point.
FINE, SOURCE = 16, 2
WIDTH, HEIGHT, TOP, BOTTOM = 612, 792, 90, 700
SPACE = 0.28
Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Type:
    size: float
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    capitals: bool = False
    colour: Colour = (0, 0, 0)
    centred: bool = False

    def width(self, word: str) -> float:
        narrow, wide = sum(map(word.count, "iljtfr.,:()")), sum(own.isupper() or own in "mw" for own in word)
        return self.size * (0.52 * len(word) - 0.24 * narrow + 0.2 * wide) * (1.06 if self.bold else 1)


class Typesetter:
    """With `as_pixels`, sizes are uneven and only boldness is seen, as it is in a scan."""

    def __init__(self, chance: random.Random, columns: int = 1, as_pixels: bool = False) -> None:
        self.chance, self.as_pixels, self.columns = chance, as_pixels, columns
        self.pages: list[list[object]] = [[]]
        self.headings: list[str] = []
        self.leading = chance.uniform(1.12, 1.45)
        self.left, self.width, self.y, self.column_top = 72.0, 468.0, float(TOP), float(TOP)
        self.is_in_columns = False
        spellings: list[Callable[[str], str]] = [str.lower, str.upper, *[str] * 14]
        self.spell = chance.choice(spellings)

    def begin_columns(self) -> None:
        if self.columns > 1:
            self.width, self.column_top, self.is_in_columns = 224, self.y, True

    def new_page(self) -> None:
        self.pages.append([])
        self.left, self.y, self.column_top = 72, TOP, TOP

    def skip(self, length: float) -> None:
        self.y += length

    def make_room(self, length: float) -> None:
        if self.y + length < BOTTOM:
            return
        if self.is_in_columns and self.left == 72:
            self.left, self.y = 316, self.column_top
        else:
            self.new_page()

    def put(self, x: float, word: str, type_: Type, unevenness: float = 1) -> None:
        edges = (x, self.y, x + type_.width(word), self.y + type_.size)
        style = {"bold": type_.bold, "italic": type_.italic, "underlined": type_.underlined, "colour": type_.colour}
        self.pages[-1].append(
            {
                "text": self.spell(word),
                "confidence": 1,
                "certainty": "sure" if self.as_pixels else "exact",
                "rect": [max(0, round(edge * FINE)) for edge in edges],
                "place": [max(0, round(edge * SOURCE)) for edge in edges],
                "size": type_.size * FINE * unevenness,
                "style": {"bold": type_.bold} if self.as_pixels else style,
            }
        )

    def unevenness(self) -> float:
        return self.chance.gauss(1, 0.06) if self.as_pixels else 1

    def text(self, text: str, type_: Type, indent: float = 0, lead: tuple[str, Type] | None = None) -> None:
        """`lead` is a few words in another type, which open the first line."""
        parts = [*([lead] if lead else []), (text, type_)]
        words = [(word.upper() if own.capitals else word, own) for part, own in parts for word in part.split()]
        while words:
            self.make_room(type_.size)
            count, width = 0, 0.0
            for word, own in words:
                if count and width + own.width(word) > self.width - indent:
                    break
                count, width = count + 1, width + own.width(word) + SPACE * own.size
            x = self.left + ((self.width - width) / 2 if type_.centred else indent)
            unevenness = self.unevenness()
            for word, own in words[:count]:
                self.put(x, word, own, unevenness)
                x += own.width(word) + SPACE * own.size
            words = words[count:]
            self.skip(type_.size * self.leading)

    def heading(self, text: str, type_: Type) -> None:
        self.make_room(5 * type_.size)
        self.headings.append(text)
        self.text(text, type_)

    def row(self, cells: list[str], type_: Type) -> None:
        """Spread over the column, with the last cell at its right edge."""
        self.make_room(type_.size)
        type_, unevenness = replace(type_, centred=False), self.unevenness()
        for number, cell in enumerate(cells):
            x = self.left + self.width * number / len(cells)
            if number and number == len(cells) - 1:
                x = self.left + self.width - sum(type_.width(word) + SPACE * type_.size for word in cell.split())
            for word in cell.split():
                self.put(x, word, type_, unevenness)
                x += type_.width(word) + SPACE * type_.size
        self.skip(type_.size * (self.leading + 0.2))

    def recording(self) -> str:
        size = {"width": WIDTH * SOURCE, "height": HEIGHT * SOURCE}
        return "".join(json.dumps({"size": size, "parts": [{"words": words}]}) + "\n" for words in self.pages)
