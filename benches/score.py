"""Scores a reader and the cross-check on pictures with known text: each NAME.png or NAME.jpg beside its NAME.txt.

A stand-in model answers with the true text, except for one wrong digit in one amount.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import mean

from client import MODELS, ROOT, Server, model, reply, serving

AMOUNTS = re.compile(r"\d+\.\d\d")


@dataclass
class Score:
    word_f1: float
    amount_f1: float
    caught: float
    """The share of planted errors that a likely misreading holds."""
    false_alarms: float
    """Likely misreadings that dispute a right amount."""
    other_alarms: float
    """Those that dispute anything else, the transcript's own mistakes included."""
    seconds: float

    def row(self, name: str) -> str:
        return f"{name:32}" + "".join(f"{value:14.3f}" for value in astuple(self))


def f1(found: list[str], true: list[str]) -> float:
    shared = Counter(found) & Counter(true)
    return 2 * shared.total() / (len(found) + len(true)) if found or true else 1.0


def with_wrong_digit(text: str, rng: random.Random) -> tuple[str, str] | None:
    """The text with one digit changed, and the amount that this makes, which is nowhere in the true text."""
    changes = [
        (text[: spot.start() + at] + digit + text[spot.start() + at + 1 :], spot[0][:at] + digit + spot[0][at + 1 :])
        for spot in AMOUNTS.finditer(text)
        for at, old in enumerate(spot[0])
        for digit in "0123456789"
        if old != "."
    ]
    unseen = [change for change in changes if change[1] not in text]
    return rng.choice(unseen) if unseen else None


def score(server: Server, picture: Path, truth: str, wrong: str, reader: str, verbose: bool) -> Score:
    (server.media / picture.name).write_bytes(picture.read_bytes())
    began = time.monotonic()
    message = server.call("ctx_vision.extract_text", {"image": picture.name, "ocr_check": True, "reader": reader})
    seconds, ocr = time.monotonic() - began, reply(message)["result"]["ocr"]
    likely = [difference for difference in ocr["differences"] if difference["likely_misread"]]
    unfounded = [difference for difference in likely if wrong not in difference["model"]]
    of_amounts = sum(bool(AMOUNTS.search(difference["model"])) for difference in unfounded)
    if verbose:
        for difference in unfounded:
            print(f"  unfounded: model {difference['model']!r}, OCR {difference['ocr']!r}")
        if len(unfounded) == len(likely):
            print(f"  missed: {wrong}")
    text = ocr["text"].lower()
    words, amounts = f1(text.split(), truth.split()), f1(AMOUNTS.findall(text), AMOUNTS.findall(truth))
    return Score(words, amounts, len(unfounded) < len(likely), of_amounts, len(unfounded) - of_amounts, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=["tesseract", "ppocr", "both"])
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "benches" / "pages")
    parser.add_argument("--models", type=Path, default=MODELS, help="ppocr's model files")
    parser.add_argument("--seeds", type=int, default=1, help="errors planted in each picture, one at a time")
    parser.add_argument("--verbose", action="store_true", help="list each picture, miss and false alarm")
    options = parser.parse_args()

    pictures = [path for path in sorted(options.folder.iterdir()) if path.suffix.lower() in (".png", ".jpg", ".jpeg")]
    unsaid: list[str] = []
    scores = []
    print(" " * 32 + "".join(f"{name:>14}" for name in Score.__dataclass_fields__))
    # A page that goes to the model in tiles gets all of its text with the first.
    with (
        model(lambda _: unsaid.pop() if unsaid else "(no text)") as lines,
        serving(f"{lines}[ocr]\nreader_models = {json.dumps(str(options.models.resolve()))}") as server,
    ):
        for picture in pictures:
            transcript = picture.with_suffix(".txt")
            truth = transcript.read_text("utf-8-sig").lower() if transcript.exists() else ""
            for seed in range(options.seeds):
                if not (planted := with_wrong_digit(truth, random.Random(f"{picture.name}{seed}"))):
                    print(f"{picture.name}: skipped, since it has no transcript with an amount such as 3.50")
                    break
                unsaid[:] = [planted[0]]
                scores.append(score(server, picture, truth, planted[1], options.reader, options.verbose))
                if options.verbose:
                    print(scores[-1].row(picture.name))
    if not scores:
        raise SystemExit(f"{options.folder} holds nothing to score")
    print(Score(*map(mean, zip(*map(astuple, scores), strict=True))).row(f"{options.reader}, {len(scores)} checks"))


if __name__ == "__main__":
    main()
