"""Prints the licence notices of everything that is built into the program.

Each crate's folder is searched for licence files, which also finds those of the C libraries and fonts inside it.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"(?i)(^|[-_.])(licen[cs]e|copying|copyright|notice|patents)(?!.*\.(rs|py|json|toml)$)")


@dataclass(frozen=True, order=True)
class Crate:
    name: str
    version: str
    licence: str
    folder: Path

    def texts(self) -> set[str]:
        files = [file for file in self.folder.rglob("*") if LICENCE_FILE.search(file.name) and file.is_file()]
        return {file.read_text("utf-8", "replace").strip() for file in files}


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def built_in() -> list[Crate]:
    """For any platform."""
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--target", "all", "--prefix", "none")
    used = set(re.findall(r"(?m)^(\S+) v(\S+)", tree))
    packages = json.loads(cargo("metadata", "--format-version", "1"))["packages"]
    return sorted(
        Crate(package["name"], package["version"], package["license"] or "", Path(package["manifest_path"]).parent)
        for package in packages
        if package["source"] and (package["name"], package["version"]) in used
    )


def notices() -> str:
    crates = built_in()
    holders: dict[str, list[str]] = defaultdict(list)
    for crate in crates:
        for text in sorted(crate.texts()):
            holders[text].append(crate.name)
    holders[(ROOT / "packaging" / "MODELS-LICENSE").read_text("utf-8")].append("the PP-OCRv6 networks")
    listed = [f"{one.name} ({one.licence}): https://crates.io/crates/{one.name}/{one.version}" for one in crates]
    parts = ["g6-vision holds these crates, unchanged. Each one's source is at its address.\n\n" + "\n".join(listed)]
    parts += [f"For {', '.join(names)}:\n\n{text}" for text, names in holders.items()]
    return f"\n\n{'=' * 79}\n\n".join(parts) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(notices().encode())
