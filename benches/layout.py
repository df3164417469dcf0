"""Scores read_text's layout on the frozen pages in benches/layouts: each NAME.png beside its NAME.md.

The score is the share of lines that come out exactly, in order: a table's row with its empty cells, a line of code with
its indentation, a paragraph with its columns in reading order.
"""

import argparse
import json
import re
from difflib import SequenceMatcher
from pathlib import Path

from client import MODELS, ROOT, reply, serving


def lines(markdown: str) -> list[str]:
    """Without fences, the rules below table headings and the marks of headings."""
    kept = [line for line in markdown.splitlines() if not re.fullmatch(r"(```.*|[-| ]*)", line)]
    return [line.removeprefix("#").lstrip("# ") if line.startswith("#") else line for line in kept]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, default=MODELS, help="ppocr's model files")
    with serving(f"[ocr]\nreader_models = {json.dumps(str(parser.parse_args().models.resolve()))}") as server:
        for picture in sorted((ROOT / "benches" / "layouts").glob("*.png")):
            (server.media / picture.name).write_bytes(picture.read_bytes())
            found = lines(reply(server.call("ctx_vision.read_text", {"image": picture.name}))["result"]["text"])
            truth = lines(picture.with_suffix(".md").read_text())
            exact = sum(block.size for block in SequenceMatcher(None, found, truth).get_matching_blocks())
            print(f"{picture.stem:12} {exact} of {len(truth)} lines")
            for line in found:
                if line not in truth:
                    print(f"  wrong: {line!r}")


if __name__ == "__main__":
    main()
