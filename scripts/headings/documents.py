"""Made-up documents of the kinds that tagged PDFs seldom are, each with what is a heading in it and what only looks so."""

import random
from dataclasses import replace

from typesetter import Colour, Type, Typesetter

NOUNS = """harbour survey method account service policy review budget channel record vessel season member supply result
design safety training schedule contract evidence approach model sample payment delivery network overview purpose scope
responsibilities requirements background analysis discussion management installation maintenance data risk tide cost"""
OTHERS = "the of and to in for with is are was be on by that this will may each from as not new local annual further"
COLOURS: list[Colour] = [(31, 73, 125), (46, 116, 181), (160, 30, 30), (89, 89, 89), (0, 110, 90)]
ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]


class Writer:
    """One document. Each of its public methods writes one kind."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.page = Typesetter(self.chance, self.chance.choice([1, 1, 2]), as_pixels=self.often(0.2))
        self.body = Type(self.chance.choice([9, 10, 10, 11, 11, 12]))
        self.bold = replace(self.body, bold=True)
        self.has_title_case = self.often(0.6)
        self.gap = self.body.size * self.chance.uniform(0.5, 1.2)
        self.is_plainly_numbered = False
        self.after_a_heading = self.chance.choice([0, 0.4, 1])

    def often(self, share: float) -> bool:
        return self.chance.random() < share

    def words(self, least: int, most: int, small_words: float = 0.5) -> list[str]:
        count = self.chance.randint(least, most)
        return [self.chance.choice((OTHERS if self.often(small_words) else NOUNS).split()) for _ in range(count)]

    def phrase(self, most: int = 5) -> str:
        text = " ".join(self.words(1, 1, 0) + self.words(0, most - 1, 0.2))
        return text.title() if self.has_title_case else text.capitalize()

    def name(self) -> str:
        return " ".join(self.words(2, 3, 0)).title()

    def sentences(self, most: int = 5) -> str:
        count = self.chance.randint(1, most)
        return " ".join(" ".join(self.words(5, 22)).capitalize() + "." for _ in range(count))

    def amount(self) -> str:
        return f"{self.chance.choice(['', '$'])}{self.chance.randrange(100, 300000) / 100:,.2f}"

    def date(self) -> str:
        return self.chance.choice(["March 2026", "14 May 2025", "June 3, 2024", "03/21/2026", "Version 2.1"])

    def larger(self, least: float, most: float) -> Type:
        return Type(round(self.body.size * self.chance.uniform(least, most)), bold=self.often(0.65))

    def heading_types(self) -> list[Type]:
        """From the highest level down. Each differs from the body and from the others."""
        colour = self.chance.choice(COLOURS) if self.often(0.4) else (0, 0, 0)
        large = [replace(self.larger(*sizes), colour=colour) for sizes in ((1.4, 1.8), (1.15, 1.35))]
        plain = [replace(self.bold, capitals=True), replace(self.bold, colour=colour)]
        if not self.page.as_pixels:
            plain.insert(self.chance.choice([0, 0, 2]), replace(self.body, capitals=True, centred=self.often(0.5)))
            faint = [replace(self.body, italic=True), replace(self.body, underlined=True)]
            faint += [replace(self.bold, italic=True), replace(self.body, colour=self.chance.choice(COLOURS))]
            plain.append(self.chance.choice(faint))
        types = large + plain
        if self.is_plainly_numbered:
            return [replace(self.body, centred=True), replace(self.body, italic=True)]
        return [types[at] for at in sorted(self.chance.sample(range(len(types)), self.chance.choice([1, 2, 3, 3])))]

    def table(self) -> None:
        columns = self.chance.randint(2, 3 if self.page.is_in_columns else 5)
        self.page.row([self.phrase(1) for _ in range(columns)], self.bold)
        for _ in range(self.chance.randint(2, 7)):
            self.page.row([self.phrase(1), *(self.amount() for _ in range(columns - 1))], self.body)

    def aside(self) -> None:
        """Something between paragraphs that is short or stands out, and is no heading."""
        page, body, chance = self.page, self.body, self.chance
        emphasised = chance.choice([self.bold, replace(body, italic=True)])
        kind = chance.choice(
            ["list", "list", "lead", "caption", "table", "formula", "warning", "quotation", "closing", "note", "terms"]
        )
        if kind == "list":
            page.text(" ".join(self.words(3, 9)).capitalize() + ":", body)
            marks, is_apart = chance.choice([["•"] * 5, ["1.", "2.", "3.", "4."], ["a)", "b)", "c)"]]), self.often(0.5)
            type_ = emphasised if self.often(0.15) and marks[0] == "•" else body
            for mark in marks[: chance.randint(2, 5)]:
                page.skip(self.gap * is_apart)
                page.text(f"{mark} {self.phrase(8)}{chance.choice(['', '', '.'])}", type_, chance.choice([0, 18]))
        elif kind == "lead":
            page.text(self.sentences(2), body, lead=(self.phrase(3) + chance.choice(".:"), emphasised))
        elif kind in ("caption", "table"):
            label = f"{'Table' if kind == 'table' else 'Figure'} {chance.randint(1, 9)}{chance.choice('.:')}"
            page.skip(60 * (kind == "caption"))
            page.text(f"{label} {self.phrase(8)}", replace(chance.choice([emphasised, body]), centred=self.often(0.5)))
            if kind == "table":
                page.skip(self.gap)
                self.table()
        elif kind == "formula":
            parts = chance.choices(
                ["x", "f(t)", "dx", "+", "cos", "n", "max", "ab", "log", "="], k=chance.randint(2, 7)
            )
            page.text(" ".join(parts), replace(body, italic=self.often(0.7), centred=True))
        elif kind == "warning":
            page.text(self.sentences(1), emphasised)
        elif kind == "quotation":
            page.text(f"“{self.sentences(2)}”", replace(self.larger(1, 1.4), bold=False, italic=True), 24)
        elif kind == "closing":
            page.text(
                chance.choice([self.name(), "where", "and", self.date(), f"{self.phrase(2)}: {self.name()}"]), body
            )
        elif kind == "note":
            page.text(f"Source: {self.name()}", replace(emphasised, size=body.size * 0.8))
        else:
            for _ in range(chance.randint(2, 4)):
                page.text(self.phrase(4), body, lead=(self.phrase(2) + ":", self.bold))

    def section(self, types: list[Type], numbering: str, path: tuple[int, ...]) -> None:
        depth, page = len(path) - 1, self.page
        numbers = {
            "decimal": ".".join(map(str, path)),
            "dotted": ".".join(map(str, path)) + ".",
            "roman": [f"{ROMAN[path[0] - 1]}.", f"{'ABCDEF'[path[-1] % 6 - 1]}.", f"{path[-1]}."][depth],
            "question": f"{path[-1]}. " * (depth > 0) + "What is " + " ".join(self.words(1, 22)),
        }
        ending = {"question": "?", "colon": ":"}.get(numbering, "")
        page.skip(self.gap * self.chance.choice([0, 0.6]) + (types[depth].size - self.body.size))
        page.heading(f"{numbers.get(numbering, '')} {self.phrase(self.chance.choice([3, 5, 9]))}{ending}", types[depth])
        page.skip(self.gap * self.after_a_heading)
        has_parts = depth + 1 < len(types) and self.often(0.6)
        for _ in range(self.chance.randint(0 if has_parts else 1, 3)):
            if self.often(0.3):
                self.aside()
            else:
                page.text(self.sentences(), self.body)
            page.skip(self.gap)
        for number in range(self.chance.randint(2, 3) * has_parts):
            self.section(types, numbering, (*path, number + 1))

    def title(self) -> None:
        is_centred = self.often(0.6)
        if self.often(0.25):
            for _ in range(self.chance.randint(1, 3)):
                self.page.text(self.name(), replace(self.larger(0.8, 1.1), centred=is_centred))
                self.page.skip(self.gap * self.often(0.7))
        self.page.heading(self.phrase(14), replace(self.larger(1.4, 2.6), centred=is_centred))
        self.page.skip(self.gap)
        authors = self.chance.choice([", ", " and "]).join(self.name() for _ in range(self.chance.randint(1, 3)))
        lines = [authors, f"Department of {self.name()}", "office@example.org", self.date()]
        for line in lines:
            if self.often(0.5):
                self.page.text(line, replace(self.larger(0.9, 1.3), bold=self.often(0.25), centred=is_centred))
                self.page.skip(self.gap * self.often(0.7))
        self.page.skip(self.gap)

    def contents(self) -> None:
        self.page.new_page()
        self.page.heading(self.chance.choice(["Contents", "Table of Contents"]), self.larger(1.2, 1.8))
        for number in range(1, self.chance.randint(4, 12)):
            self.page.skip(self.gap)
            self.page.row([self.phrase(), str(2 * number)], self.bold if self.often(0.4) else self.body)
        self.page.new_page()

    def report(self) -> None:
        if self.often(0.8):
            self.title()
        if self.often(0.25):
            self.contents()
        numbering = self.chance.choice(["", "", "", "decimal", "decimal", "dotted", "roman", "question", "colon"])
        # Small capitals look like the body's type.
        self.is_plainly_numbered = numbering in ("dotted", "roman") and self.often(0.3)
        types = self.heading_types()
        is_a_paper = numbering in ("decimal", "roman") and self.often(0.6)
        if is_a_paper:
            self.page.heading("Abstract", replace(self.chance.choice([types[0], self.bold]), centred=self.often(0.6)))
            self.page.skip(self.gap / 2)
            self.page.text(self.sentences(), replace(self.body, size=self.body.size * 0.9), 20)
            self.page.skip(self.gap)
        self.page.begin_columns()
        for number in range(self.chance.randint(1, 5)):
            self.section(types, numbering, (number + 1,))
        if is_a_paper:
            self.page.heading("References", types[0])
            for number in range(4):
                self.page.skip(self.gap / 2)
                self.page.text(f"[{number + 1}] {self.name()}. {self.phrase(8)}, 2021.", self.body)

    def bill(self) -> None:
        page = self.page
        page.heading(self.chance.choice([self.name(), "Invoice", "Invoice 4100", "Statement"]), self.larger(1.4, 2.4))
        page.skip(self.gap * self.often(0.7))
        for _ in range(self.chance.randint(1, 3)):
            for line in (self.name(), f"4 {self.name()}", f"{self.phrase(1)} MP1 2AB")[: self.chance.randint(1, 3)]:
                page.text(line, self.body)
            page.skip(self.gap)
            if self.often(0.5):
                page.text(f"{self.phrase(2)}: {self.date()}", self.chance.choice([self.body, self.bold]))
                page.skip(self.gap)
        for _ in range(self.chance.randint(1, 3)):
            if self.often(0.5):
                page.heading(self.phrase(3), replace(self.larger(1, 1.4), bold=True))
                page.skip(self.gap)
            self.table()
            page.skip(4 * self.gap)
        total = [self.chance.choice(["Total", "Total due:", "BALANCE DUE", "Amount paid"]), self.amount()]
        page.row(total if self.often(0.5) else [" ".join(total)], self.larger(1, 1.8))
        page.skip(2 * self.gap)
        page.text(
            self.chance.choice(["Thank you", "Thank you for your order."]), self.chance.choice([self.body, self.bold])
        )

    def slides(self) -> None:
        title = replace(self.larger(1.4, 2.4), centred=self.often(0.3))
        for _ in range(self.chance.randint(1, 4)):
            self.page.heading(self.phrase(6), title)
            self.page.skip(2 * self.gap)
            mark = self.chance.choice(["• ", "• ", "", "[x] "])
            for _ in range(self.chance.randint(1, 5)):
                self.page.text(mark + self.phrase(9), self.body)
                self.page.skip(self.gap * self.often(0.8))
            self.page.new_page()

    def note(self) -> None:
        """A few lines in one type, as on a ticket or in a menu. None is a heading."""
        type_ = replace(self.body, bold=self.often(0.2), capitals=self.often(0.3), centred=self.often(0.3))
        for _ in range(self.chance.randint(1, 9)):
            line = self.chance.choice(
                [self.phrase(), self.sentences(1), f"{self.phrase(2)} {self.amount()}", self.date()]
            )
            self.page.text(line, type_)
            self.page.skip(self.gap * self.chance.choice([0, 1, 3]))


def made_up(seed: int) -> Typesetter:
    writer = Writer(seed)
    writer.chance.choice([writer.report] * 5 + [writer.bill, writer.bill, writer.slides, writer.note, writer.note])()
    return writer.page
