"""Trains the layout's classifier of headings, on a folder of tagged PDFs and on documents that it makes up.

It needs scikit-learn, Poppler's `pdfinfo`, and `cargo build --release`.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from documents import made_up
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.tree._tree import Tree

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("G6_VISION_BIN", str(ROOT / "target" / "release" / "g6-vision"))
TREES = ROOT / "crates/layout/src/document/headings/trees.json"
MADE_UP = 700
# Tags often leave a true heading unmarked, and sometimes mark a paragraph. A line is left out if trees that know only
# the made-up documents are this sure that its tag is wrong.
SURE_OF_A_HEADING, SURE_OF_NONE = 0.5, 0.003
# A long document counts for no more candidates than this, so that its style does not decide.
MOST_OF_A_DOCUMENT = 400


@dataclass
class Sample:
    features: dict[str, float]
    is_heading: bool
    weight: float


def letters(text: str) -> str:
    """Without a leading number, which tags may keep apart."""
    return "".join(filter(str.isalpha, re.sub(r"^\s*(?:[\dA-Z]{1,4}[.)]|\d[\d.]*)\s", "", text))).casefold()


def tagged_headings(pdf: Path) -> list[str]:
    tree = subprocess.run(["pdfinfo", "-struct-text", pdf], capture_output=True, check=True).stdout
    headings: list[str] = []
    open_at = None
    for line in tree.decode(errors="replace").splitlines():
        indent = len(line) - len(line.lstrip())
        if open_at is not None and indent <= open_at:
            open_at = None
        if re.match(r"\s*(H[1-6]?|Title)\b", line):
            open_at = indent
            headings.append("")
        elif open_at is not None and line.lstrip().startswith('"'):
            headings[-1] += line.strip().strip('"')
    return headings


def samples(documents: dict[Path, list[str]]) -> list[Sample]:
    """`documents` maps each recording of marks to the texts of its headings."""
    command = ["cargo", "run", "-q", "-p", "g6-layout", "--example", "heading_candidates", "--", *map(str, documents)]
    lines = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    found = []
    for headings, candidates in zip(documents.values(), map(json.loads, lines), strict=True):
        true, weight = set(map(letters, headings)), min(1, MOST_OF_A_DOCUMENT / max(1, len(candidates)))
        for candidate in candidates:
            features = dict(candidate["features"])
            # A table of contents repeats each heading, with its page.
            is_an_entry = features["ends with a number"] and features["widest blank"] > 2
            found.append(Sample(features, letters(candidate["text"]) in true and not is_an_entry, weight))
    return found


def rows(all_samples: list[Sample]) -> list[list[float]]:
    return [list(sample.features.values()) for sample in all_samples]


def trained(all_samples: list[Sample], trees: int) -> GradientBoostingClassifier:
    model = GradientBoostingClassifier(
        n_estimators=trees, max_depth=5, min_samples_leaf=20, max_features=0.2, init="zero", random_state=1
    )
    labels, weights = [own.is_heading for own in all_samples], [own.weight for own in all_samples]
    return model.fit(rows(all_samples), labels, sample_weight=weights)


def nested(tree: Tree, node: int, rate: float) -> object:
    if tree.children_left[node] < 0:
        return round(float(tree.value[node, 0, 0]) * rate, 3)
    branches = [nested(tree, child[node], rate) for child in (tree.children_left, tree.children_right)]
    return [int(tree.feature[node]), round(float(tree.threshold[node]), 4), *branches]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of tagged PDFs")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        invented, real = {}, {}
        for seed in range(MADE_UP):
            document, path = made_up(seed), Path(scratch, f"{seed}.made-up")
            path.write_text(document.recording())
            invented[path] = document.headings
        for pdf in sorted(folder.glob("*.pdf")):
            path = Path(scratch, f"{pdf.stem}.tagged")
            path.write_bytes(subprocess.run([BINARY, "marks", pdf], stdout=subprocess.PIPE, check=True).stdout)
            real[path] = tagged_headings(pdf)
        invented_samples, real_samples = samples(invented), samples(real)

    chances = trained(invented_samples, 100).predict_proba(rows(real_samples))[:, 1]
    trusted = [
        sample
        for sample, chance in zip(real_samples, chances, strict=True)
        if (chance > SURE_OF_NONE if sample.is_heading else chance < SURE_OF_A_HEADING)
    ]
    model = trained(invented_samples + trusted, 200)
    trees = [
        json.dumps(nested(own.tree_, 0, model.learning_rate), separators=(",", ":")) for (own,) in model.estimators_
    ]
    names = json.dumps(list(trusted[0].features))
    TREES.write_text(f'{{"features": {names},\n"trees": [\n' + ",\n".join(trees) + "\n]}\n")
    for name, own in (("Made up", invented_samples), ("Tagged", real_samples), ("Of those, trusted", trusted)):
        print(f"{name}: {len(own)} candidates, {sum(sample.is_heading for sample in own)} headings")


if __name__ == "__main__":
    main()
