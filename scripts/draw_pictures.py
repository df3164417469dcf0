"""Draws the samples in media/ and the pages with known text in benches/pages/.

Both are committed, and the pages are frozen: the scores in the manual hold for those very files.
Needs Pillow, NumPy and the DejaVu fonts.
"""

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

ROOT = Path(__file__).resolve().parent.parent
SANS, BOLD, MONO, SERIF = "DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSerif.ttf"
GOODS = ["Rye bread", "Oat milk", "Green tea", "Olive oil", "Lemons", "Rice", "Batteries", "Soap", "Honey", "Almonds"]
PROSE = (
    "The committee met on the first working day of the month and did not reach a decision about the new harbour "
    "fees. Most members held that small boats should pay less in winter, when the berths stand empty, while others "
    "wanted one plain rate for the whole year. The clerk will ask three nearby ports what they charge and report "
    "before the next meeting. No vote may be taken without that report. Repairs to the north pier are under way "
    "and should end before the spring tides, although the timber has not yet arrived from the mill."
)


class Page:
    """A picture and the text drawn on it, in reading order."""

    def __init__(self, width: int, height: int, paper: str = "white") -> None:
        self.picture = Image.new("RGB", (width, height), paper)
        self.draw = ImageDraw.Draw(self.picture)
        self.lines: list[str] = []

    def row(self, y: int, cells: list[tuple[int, str]], font: str, size: int, ink: str = "black") -> None:
        """A cell at a negative x ends there instead of starting there."""
        for x, text in cells:
            self.draw.text((abs(x), y), text, ink, ImageFont.truetype(font, size), anchor="ra" if x < 0 else "la")
        self.lines.append(" ".join(text for _, text in cells))


def amount(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def receipt(rng: random.Random) -> Page:
    page = Page(560, 720, "#f7f5ee")
    page.row(30, [(130, "HARBOUR STORES")], BOLD, 30)
    page.row(85, [(40, f"Receipt {rng.randrange(10000, 99999)}"), (-520, "Till 3")], MONO, 22)
    total = 0
    for at, name in enumerate(rng.sample(GOODS, 9)):
        count, price = rng.randrange(1, 4), rng.randrange(80, 1900)
        total += count * price
        cells = [(40, name), (240, str(count)), (-390, amount(price)), (-520, amount(count * price))]
        page.row(150 + 38 * at, cells, MONO, 22, "#222")
    page.draw.line((40, 505, 520, 505), "#444", 2)
    for at, (label, cents) in enumerate([("TOTAL", total), ("CASH", 30000), ("CHANGE", 30000 - total)]):
        page.row(520 + 38 * at, [(40, label), (-520, amount(cents))], MONO, 24)
    page.row(660, [(70, "Opened goods are not returnable")], MONO, 22, "#222")
    return page


def form(rng: random.Random) -> Page:
    page = Page(900, 620)
    page.row(30, [(40, "Expense claim")], BOLD, 28)
    labels = ["Train fares", "Hotel, two nights", "Meals", "Printing", "Postage", "Conference fee", "Advance paid"]
    for at, label in enumerate(labels):
        top = 100 + 56 * at
        for left, right in [(40, 400), (400, 640), (640, 860)]:
            page.draw.rectangle((left, top, right, top + 56), outline="#333")
        day = f"2025-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
        page.row(top + 16, [(55, label), (420, day), (-845, amount(rng.randrange(300, 90000)))], SERIF, 20)
    page.row(530, [(40, "Claims without receipts will not be paid.")], SERIF, 20)
    return page


def screen(rng: random.Random, paper: str, side: str, ink: str) -> Page:
    page = Page(1100, 480, paper)
    page.draw.rectangle((0, 0, 1100, 44), side)
    page.row(13, [(20, "Orders"), (130, "Customers"), (270, "Reports"), (-1080, "Sign out")], SANS, 14, "white")
    page.row(66, [(20, "Order"), (200, "Item"), (480, "Status"), (-860, "Price"), (-1080, "Tax")], BOLD, 13, ink)
    for at in range(12):
        price, state = rng.randrange(150, 60000), rng.choice(["shipped", "packed", "not paid", "returned"])
        cells = [(20, str(rng.randrange(10000, 99999))), (200, rng.choice(GOODS)), (480, state)]
        page.row(98 + 30 * at, [*cells, (-860, amount(price)), (-1080, amount(price // 5))], SANS, 13, ink)
    return page


def article(rng: random.Random) -> Page:
    page = Page(1000, 460)
    page.row(24, [(40, "Notes from the harbour committee")], BOLD, 26)
    words = f"{PROSE} The work will cost {amount(rng.randrange(100000, 900000))} in all.".split()
    lines, font = [""], ImageFont.truetype(SERIF, 19)
    for word in words:
        if font.getlength(f"{lines[-1]} {word}") > 420:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    half = (len(lines) + 1) // 2
    for at, line in enumerate(lines):
        page.row(90 + 32 * (at % half), [(40 + 490 * (at // half), line)], SERIF, 19)
    return page


def photographed(picture: Image.Image, blur: float, degrees: float) -> Image.Image:
    """Skewed, out of focus, lit from one side and grainy."""
    turned = picture.convert("L").rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=235)
    pixels = np.asarray(turned.filter(ImageFilter.GaussianBlur(blur)), float)
    lit = pixels * np.linspace(1.0, 0.5, pixels.shape[1]) + np.random.default_rng(6).normal(0, 4, pixels.shape)
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


def pages(folder: Path) -> None:
    kinds: dict[str, Callable[[random.Random], Page]] = {
        "receipt": receipt,
        "form": form,
        "article": article,
        "screen-light": lambda rng: screen(rng, "#fafafa", "#27507d", "#24292f"),
        "screen-dark": lambda rng: screen(rng, "#1b1e24", "#343a46", "#c9d1d9"),
    }
    wear: dict[str, Callable[[Image.Image], Image.Image]] = {
        "clean.png": lambda picture: picture.quantize(32),
        "blur.jpg": lambda picture: photographed(picture, 1.5, 0),
        "skew.jpg": lambda picture: photographed(picture, 0.8, 5),
        "sideways.jpg": lambda picture: photographed(picture, 0.7, 91),
        "upside-down.jpg": lambda picture: photographed(picture, 0.7, 178),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for kind, make in kinds.items():
        for state, apply in wear.items():
            if kind.startswith("screen") and state != "clean.png":
                continue
            page, path = make(random.Random(kind + state)), folder / f"{kind}-{state}"
            apply(page.picture).save(path, quality=60, optimize=True)
            path.with_suffix(".txt").write_text("\n".join(page.lines) + "\n")


def sample_receipt() -> Image.Image:
    page = Page(480, 440)
    page.row(30, [(100, "CORNER CAFE")], BOLD, 36)
    for at, (name, price) in enumerate([("Coffee", "3.50"), ("Sandwich", "7.25"), ("Apple pie", "4.80")]):
        page.row(110 + 52 * at, [(50, name), (-430, price)], SANS, 32)
    page.draw.line((50, 275, 430, 275), "black", 2)
    page.row(292, [(50, "Total"), (-430, "15.55")], BOLD, 34)
    page.row(370, [(160, "Thank you")], SANS, 30)
    return page.picture


def receipt_on_a_desk() -> Image.Image:
    """Print small and soft enough for a small model to misread."""
    rng, page = random.Random(25), Page(420, 386, "#f7f5ee")
    page.row(16, [(90, "HARBOUR STORES")], BOLD, 24)
    prices = {name: rng.randrange(300, 9900) for name in rng.sample(GOODS, 6)}
    for at, (name, cents) in enumerate(prices.items()):
        page.row(70 + 36 * at, [(30, name), (-390, amount(cents))], MONO, 20)
    page.row(306, [(30, "Total"), (-390, amount(sum(prices.values())))], BOLD, 20)
    desk = Image.new("RGB", (1200, 900), "#c9b99b")
    desk.paste(page.picture, (390, 257))
    return photographed(desk, 0.8, 2)


def chart() -> Image.Image:
    page = Page(640, 440)
    page.row(20, [(150, "Sales by quarter")], BOLD, 32)
    for at, value in enumerate([120, 180, 260, 150]):
        left = 80 + 130 * at
        page.draw.rectangle((left, 380 - value, left + 90, 380), "#2f6db5")
        page.row(348 - value, [(left + 22, str(value))], SANS, 24)
        page.row(390, [(left + 28, f"Q{at + 1}")], SANS, 24)
    page.draw.line((50, 380, 600, 380), "black", 2)
    return page.picture


def scene(later: bool) -> Image.Image:
    page = Page(1280, 960, "#a8d8f8")
    draw = page.draw
    draw.rectangle((0, 700, 1280, 960), "#62b255")
    draw.ellipse((1020, 60, 1200, 240), "#ffd93b")
    draw.rectangle((180, 460, 620, 780), "#f2e2c4")
    draw.polygon([(140, 460), (400, 260), (660, 460)], "#c0392b")
    draw.rectangle((250, 600, 350, 780), "#6b4226")
    draw.rectangle((440, 540, 560, 650), "#ffe866" if later else "#5b9bd5", "#444", 6)
    draw.rectangle((900, 560, 960, 790), "#6b4226")
    draw.ellipse((780, 320, 1080, 620), "#2e7d32")
    if later:
        draw.ellipse((680, 820, 770, 910), "#e53935")
    return page.picture.reduce(2)


def main() -> None:
    samples = {"receipt": sample_receipt(), "chart": chart(), "scene": scene(False), "scene-later": scene(True)}
    for name, picture in samples.items():
        picture.save(ROOT / "media" / f"{name}.png", optimize=True)
    receipt_on_a_desk().save(ROOT / "media" / "receipt-photo.jpg", quality=60, optimize=True)
    pages(ROOT / "benches" / "pages")


if __name__ == "__main__":
    main()
