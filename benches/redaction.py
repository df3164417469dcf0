"""Measures `redact` on pages that it draws, light and dark: how many secrets are covered, and how many harmless lines.

A secret counts only if every inked pixel of it lies in a filled box. Needs Pillow, NumPy and the DejaVu fonts.
"""

import argparse
import json
import random
import string
from collections import Counter
from pathlib import Path

import numpy as np
from client import Server, reply, serving
from PIL import Image, ImageDraw, ImageFont

KINDS = ["secret", "email", "card", "iban", "phone"]
THEMES = {"light": ("white", "#24292f"), "dark": ("#1b1e24", "#c9d1d9")}
FONTS = [("DejaVuSansMono.ttf", 14), ("DejaVuSans.ttf", 16), ("DejaVuSansMono.ttf", 20)]
LINE_HEIGHT = 34


def lines(rng: random.Random) -> list[tuple[str, str]]:
    """Each is a harmless start and a secret, which may be empty."""

    def some(count: int, alphabet: str = string.digits) -> str:
        return "".join(rng.choices(alphabet, k=count))

    def passes_luhn(number: str) -> bool:
        return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(number))) % 10 == 0

    mixed, start, account = string.ascii_letters + string.digits, "4" + some(14), some(18)
    card = next(start + last for last in string.digits if passes_luhn(start + last))
    iban = f"DE{98 - int(account + '131400') % 97:02}{account}"
    found = [
        ("export API_KEY=", f"sk-{some(40, mixed)}"),
        ("Authorization: Bearer ", some(32, mixed)),
        ("password=", some(10, mixed)),
        ("Pushed with ", f"ghp_{some(36, mixed)}"),
        ("Write to ", f"{some(7, string.ascii_lowercase)}@example.org"),
        ("Paid by ", " ".join(card[at : at + 4] for at in range(0, 16, 4))),
        ("Account ", " ".join(iban[at : at + 4] for at in range(0, 22, 4))),
        ("Call ", f"+44 20 7946 0{some(3)}"),
        (f"Order {some(6)} shipped on 2026-03-1{some(1)}", ""),
        (f"Total {some(3)}.{some(2)} for {some(2)} items", ""),
        (f"Version 1.{some(2)}.{some(1)} built at 14:{rng.randrange(60):02}", ""),
        ("src/components/CheckoutSummaryPanel.tsx", ""),
        ("Forgot your password? Reset it here", ""),
        (f"GET /api/orders/{some(4)} 200 in {some(2)} ms", ""),
    ]
    return rng.sample(found, len(found))


def measure(server: Server, theme: str, seed: int) -> Counter[str]:
    (paper, ink), font = THEMES[theme], ImageFont.truetype(*FONTS[seed % len(FONTS)])
    page, drawn = Image.new("RGB", (900, 15 * LINE_HEIGHT), paper), lines(random.Random(seed))
    for at, (start, secret) in enumerate(drawn):
        ImageDraw.Draw(page).text((20, 10 + LINE_HEIGHT * at), start + secret, ink, font)
    page.save(server.media / "page.png")
    filled = np.zeros((page.height, page.width), bool)
    for hidden in reply(server.call("adapt_image.redact", {"image": "page.png", "kinds": KINDS}))["result"]["hidden"]:
        left, top, right, bottom = hidden["box"]
        filled[top:bottom, left:right] = True

    grey, counts = np.asarray(page.convert("L"), int), Counter[str]()
    for at, (start, secret) in enumerate(drawn):
        first = 21 + round(font.getlength(start)) if secret else 0
        place = np.s_[5 + LINE_HEIGHT * at : 5 + LINE_HEIGHT * (at + 1), first:]
        covered = filled[place][abs(grey[place] - grey[0, 0]) > 64]
        is_right = covered.all() if secret else not covered.any()
        counts[{True: "secrets", False: "harmless lines"}[bool(secret)] + ("" if is_right else " wrong")] += 1
        if not is_right:
            print(f"  {'not covered' if secret else 'false hit'}: {start}{secret}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, default=Path.home() / ".g6" / "models", help="ppocr's model files")
    with serving(f"[ocr]\nreader_models = {json.dumps(str(parser.parse_args().models.resolve()))}") as server:
        for theme in THEMES:
            print(theme, dict(sum((measure(server, theme, seed) for seed in range(6)), Counter[str]())))


if __name__ == "__main__":
    main()
