"""Packs the binary for this system into an MCPB bundle, which Claude Desktop installs with a double click.

Usage: bundle.py [BINARY]. Builds the release binary unless one is given, and prints the bundle's path.
"""

import json
import platform
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "g6-vision"
FILE_NAME = f"{NAME}.exe" if sys.platform == "win32" else NAME
# Of the hosted providers that a key file can name. Without a key file, nothing is sent anywhere.
PRIVACY_POLICIES = [
    "https://www.anthropic.com/legal/privacy",
    "https://openai.com/policies/privacy-policy",
    "https://policies.google.com/privacy",
    "https://openrouter.ai/privacy",
]


def manifest() -> dict[str, object]:
    package = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
    return {
        "manifest_version": "0.3",
        "name": NAME,
        **{key: package[key] for key in ("version", "description", "license", "keywords")},
        "author": {"name": "The g6-vision maintainers"},
        "privacy_policies": PRIVACY_POLICIES,
        "compatibility": {"platforms": [sys.platform]},
        "server": {
            "type": "binary",
            "entry_point": f"server/{FILE_NAME}",
            "mcp_config": {
                "command": f"${{__dirname}}/server/{FILE_NAME}",
                "args": ["serve", "--folder", "${user_config.folders}"],
                "env": {"G6_MCP_SENSITIVE": "${user_config.allowed}"},
            },
        },
        "user_config": {
            "folders": {
                "type": "directory",
                "title": "Picture folders",
                "description": "The folders that pictures may be read from.",
                "multiple": True,
                "required": True,
            },
            "allowed": {
                "type": "string",
                "title": "Allowed sensitive ops",
                "description": "Comma-separated. ctx_vision.extract_text lets the agent read text out of pictures, "
                "which starts Tesseract on this machine.",
                "default": "ctx_vision.extract_text",
            },
        },
    }


def main() -> None:
    if len(sys.argv) > 1:
        binary = Path(sys.argv[1])
    else:
        subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", "target"], cwd=ROOT, check=True)
        binary = ROOT / "target" / "release" / FILE_NAME
    path = ROOT / "target" / f"{NAME}-{sys.platform}-{platform.machine().lower()}.mcpb"
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("manifest.json", json.dumps(manifest(), indent=2))
        bundle.write(binary, f"server/{FILE_NAME}")
        bundle.write(ROOT / "LICENSE", "LICENSE")
    print(path)


if __name__ == "__main__":
    main()
