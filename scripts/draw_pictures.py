"""Draws the samples in media/ and tests/files/, and the pages with known text in benches/pages/ and benches/layouts/.

All are committed, and the pages are frozen: the scores in the manual hold for those very files.
Needs Pillow, pillow-heif, NumPy and the DejaVu fonts.
"""

import importlib
import random
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont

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

CODE = """def total(rows, rate=0.19):
    net = 0
    for row in rows:
        if row.count > 0:
            net += row.count * row.price
        else:
            skipped.append(row)
    return round(net * (1 + rate), 2)"""
TRACE = """Traceback (most recent call last):
  File "invoice.py", line 34, in total
    return round(sum(prices) / len(rows), 2)
                 ~~~~~~~~~~~~^~~~~~~~~~~
  File "report.py", line 8, in average
    print(describe(orders))
          ^^^^^^^^^^^^^^^^
ZeroDivisionError: division by zero"""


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


def invoice() -> bytes:
    """A one-page PDF with a text layer, in a standard font. Places are in points from the bottom left."""
    rows = [("Item", "Quantity", "Price", "Amount"), ("Oak shelf", "4", "185.00", "740.00")]
    rows += [("Desk lamp", "9", "48.50", "436.50"), ("Delivery", "", "", "108.00")]
    texts = [(72, 730, 22, "Harbour Stores"), (72, 700, 11, "Invoice 2026-0417, issued 4 March 2026")]
    for at, row in enumerate(rows):
        texts += [(x, 640 - 22 * at, 11, cell) for x, cell in zip((72, 260, 360, 460), row, strict=True) if cell]
    texts += [(72, 520, 14, "Total due 1,284.50"), (72, 470, 11, "Pay to IBAN GB82 WEST 1234 5698 7654 32.")]
    texts += [(72, 454, 11, "Questions go to billing@example.com. Delivered goods are not returnable.")]
    drawing = "".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" for x, y, size, text in texts)
    drawing += "72 633 m 520 633 l S"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    file, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{file}{index}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF\n".encode()


def table(ruled: bool, paper: str, ink: str) -> tuple[Page, str]:
    """With its Markdown."""
    rng, page, edges = random.Random(paper), Page(860, 420, paper), (30, 280, 460, 640, 820)
    rows = [["Goods", "In stock", "Ordered", "Price"]]
    for name in GOODS[:8]:
        counts = [str(rng.randrange(1, 300)) if rng.random() < 0.75 else "" for _ in range(2)]
        rows.append([name, *counts, amount(rng.randrange(80, 9000))])
    for at, row in enumerate(rows):
        top = 30 + 40 * at
        page.row(top + 9, [(x + 12, cell) for x, cell in zip(edges, row, strict=False)], SANS if at else BOLD, 18, ink)
        for left, right in pairwise(edges if ruled else ()):
            page.draw.rectangle((left, top, right, top + 40), outline=ink)
    return page, "\n".join(f"| {' | '.join(row)} |" for row in rows)


def code(text: str, paper: str, ink: str) -> tuple[Page, str]:
    page = Page(760, 330, paper)
    for at, line in enumerate(text.splitlines()):
        page.row(20 + 26 * at, [(24, line)], MONO, 17, ink)
    return page, text


def layouts(folder: Path) -> None:
    columns = article(random.Random("columns"))
    drawn = {
        "table-ruled": table(True, "white", "black"),
        "table-open": table(False, "#fafafa", "#222"),
        "table-dark": table(False, "#1b1e24", "#c9d1d9"),
        "code-light": code(CODE, "white", "#24292f"),
        "code-dark": code(CODE, "#1b1e24", "#c9d1d9"),
        "trace": code(TRACE, "#1b1e24", "#c9d1d9"),
        "columns": (columns, f"{columns.lines[0]}\n{' '.join(columns.lines[1:])}"),
    }
    for name, (page, markdown) in drawn.items():
        page.picture.quantize(32).save(folder / f"{name}.png", optimize=True)
        (folder / f"{name}.md").write_text(f"{markdown}\n")


def test_files(folder: Path) -> None:
    """Formats that the tests cannot write themselves: pictures that are stored on their side, and a fax."""
    importlib.import_module("pillow_heif").register_heif_opener()
    quarters = Image.new("RGB", (2, 2))
    quarters.putdata([(220, 30, 30), (30, 200, 60), (40, 60, 220), (240, 220, 40)])
    quarters, exif = quarters.resize((192, 128), Image.Resampling.NEAREST), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    quarters.transpose(Image.Transpose.ROTATE_90).save(folder / "quarters.heic", exif=exif.tobytes())
    sheets = [Page(300, 100) for _ in range(2)]
    for sheet, text in zip(sheets, ("Cover sheet", "Total 72.40"), strict=True):
        sheet.row(30, [(30, text)], SANS, 30)
    first, second = (sheet.picture.convert("1", dither=Image.Dither.NONE) for sheet in sheets)
    first.save(folder / "fax.tiff", compression="group4", save_all=True, append_images=[second])
    turned = Image.new("RGB", (64, 32), "white")
    turned.paste("red", (0, 0, 32, 16))
    turned.save(folder / "turned.avif", exif=exif, quality=90)


def locked_files(folder: Path) -> None:
    """The sample invoice under each of the older kinds of lock."""
    pikepdf = importlib.import_module("pikepdf")
    for revision in (2, 3, 4):
        lock = pikepdf.Encryption(user="Grüße€", owner="keeper", R=revision, aes=revision == 4, metadata=revision == 4)
        pikepdf.open(ROOT / "media" / "invoice.pdf").save(folder / f"locked-{revision}.pdf", encryption=lock)


def main() -> None:
    samples = {"receipt": sample_receipt(), "chart": chart(), "scene": scene(False), "scene-later": scene(True)}
    for name, picture in samples.items():
        picture.save(ROOT / "media" / f"{name}.png", optimize=True)
    receipt_on_a_desk().save(ROOT / "media" / "receipt-photo.jpg", quality=60, optimize=True)
    (ROOT / "media" / "invoice.pdf").write_bytes(invoice())
    test_files(ROOT / "tests" / "files")
    locked_files(ROOT / "tests" / "files")
    pages(ROOT / "benches" / "pages")
    layouts(ROOT / "benches" / "layouts")


if __name__ == "__main__":
    main()
