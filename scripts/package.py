"""Packs the binary and the reader's files for one platform: an MCPB bundle, an npm package, and npm's launcher.

Nothing is published. The packages' paths are printed.
"""

import argparse
import io
import json
import os
import platform
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

from notices import notices

ROOT = Path(__file__).resolve().parent.parent
NAME = "g6-vision"
CARGO = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))
CRATE = CARGO["package"] | CARGO["workspace"]["package"]
ABOUT = {key: CRATE[key] for key in ("version", "description", "license", "keywords")}
# As Node.js names them, and as Rust does.
PLATFORMS = {
    "linux-x64": "x86_64-unknown-linux-gnu",
    "linux-arm64": "aarch64-unknown-linux-gnu",
    "darwin-x64": "x86_64-apple-darwin",
    "darwin-arm64": "aarch64-apple-darwin",
    "win32-x64": "x86_64-pc-windows-msvc",
}
# That of Debian 10 and RHEL 8. Zig links against it on any machine.
OLDEST_GLIBC = "2.28"
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
MODEL_FILES = ["PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"]
# Of the hosted providers that a key file can name. Without a key file, nothing is sent anywhere.
PRIVACY_POLICIES = [
    "https://www.anthropic.com/legal/privacy",
    "https://openai.com/policies/privacy-policy",
    "https://policies.google.com/privacy",
    "https://openrouter.ai/privacy",
]
Json = dict[str, object]


@dataclass
class Build:
    binary: Path
    models: Path
    notices: Path
    system: str
    processor: str

    @property
    def name(self) -> str:
        return f"{NAME}-{self.system}-{self.processor}"

    @property
    def file_name(self) -> str:
        return f"{NAME}.exe" if self.system == "win32" else NAME

    def files(self, folder: str) -> dict[str, Path]:
        """The binary looks for `models` beside itself."""
        return {
            f"{folder}/{self.file_name}": self.binary,
            **{f"{folder}/models/{name}": self.models / name for name in MODEL_FILES},
            f"{folder}/models/LICENSE": ROOT / "packaging" / "MODELS-LICENSE",
            "LICENSE": ROOT / "LICENSE",
            "NOTICES.txt": self.notices,
        }


def manifest(build: Build) -> Json:
    command = [f"${{__dirname}}/server/{build.file_name}", "serve", "--brief", "--deadline", "55"]
    command += ["--output", "${user_config.output}", "--folder", "${user_config.folders}"]
    if build.system != "win32":
        # Claude Desktop can unpack a bundle without the run bit.
        command = ["/bin/sh", "-c", '[ -x "$0" ] || chmod +x "$0"; exec "$0" "$@"', *command]
    return {
        "manifest_version": "0.3",
        "name": NAME,
        **ABOUT,
        "author": {"name": "The g6-vision maintainers"},
        "privacy_policies": PRIVACY_POLICIES,
        "compatibility": {"platforms": [build.system]},
        "server": {
            "type": "binary",
            "entry_point": f"server/{build.file_name}",
            "mcp_config": {
                "command": command[0],
                "args": command[1:],
                "env": {"G6_MCP_SENSITIVE": "${user_config.allowed}"},
            },
        },
        "user_config": {
            "folders": {
                "type": "directory",
                "title": "Folders",
                "description": "The folders that pictures and PDFs may be read from.",
                "multiple": True,
                "required": True,
            },
            "output": {
                "type": "directory",
                "title": "Folder for spreadsheets",
                "description": "Where the spreadsheets that you ask for are saved.",
                "default": "${DOCUMENTS}",
            },
            "allowed": {
                "type": "string",
                "title": "Allowed sensitive ops",
                "description": "Comma-separated. ctx_vision.extract_text allows that op, "
                "and lets the server start Tesseract on this machine.",
                "default": "ctx_vision.extract_text",
            },
        },
    }


def bundle(build: Build, out: Path) -> Path:
    path = out / f"{build.name}.mcpb"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("manifest.json", json.dumps(manifest(build), indent=2))
        for name, file in build.files("server").items():
            archive.write(file, name)
    return path


def tarball(fields: Json, files: dict[str, Path], out: Path) -> Path:
    path = out / f"{fields['name']}-{CRATE['version']}.tgz"
    contents = {name: file.read_bytes() for name, file in files.items()}
    contents["package.json"] = json.dumps({**fields, **ABOUT}, indent=2).encode()
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, content in contents.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(content), 0o755 if name.startswith(f"bin/{NAME}") else 0o644
            archive.addfile(entry, io.BytesIO(content))
    return path


def launcher(out: Path) -> Path:
    """It names no platform's package as a dependency: npm would ask the registry, where anyone may publish one."""
    fields: Json = {"name": NAME, "bin": {NAME: f"bin/{NAME}.js"}}
    files = {f"bin/{NAME}.js": ROOT / "packaging" / "launcher.js"}
    return tarball(fields, files | {name: ROOT / name for name in ("LICENSE", "README.md")}, out)


def built_binary(platform_name: str) -> Path:
    """For Linux this needs the PyPI packages `cargo-zigbuild` and `ziglang`."""
    target = PLATFORMS[platform_name]
    is_linux = platform_name.startswith("linux")
    build = ["zigbuild", "--target", f"{target}.{OLDEST_GLIBC}"] if is_linux else ["build", "--target", target]
    subprocess.run(["cargo", *build, "--profile", "dist", "--locked", "--target-dir", "target"], cwd=ROOT, check=True)
    binary = ROOT / "target" / target / "dist" / (f"{NAME}.exe" if platform_name.startswith("win32") else NAME)
    subprocess.run([sys.executable, ROOT / "scripts" / "imports.py", binary], check=True)
    return binary


def main() -> None:
    machine, home = platform.machine().lower(), Path(os.environ.get("G6_HOME", "~/.g6")).expanduser()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, nargs="?", help="built with the dist profile unless given")
    parser.add_argument("--models", type=Path, default=home / "models", help="the folder that `setup reader` fills")
    parser.add_argument("--platform", default=f"{sys.platform}-{PROCESSORS.get(machine, machine)}", help="the binary's")
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "packages")
    options = parser.parse_args()
    if not all((options.models / name).is_file() for name in MODEL_FILES):
        raise SystemExit(f"{options.models} lacks the reader's files. Run `g6-vision setup reader`, or give --models.")

    system, _, processor = options.platform.partition("-")
    binary = options.binary or built_binary(options.platform)
    build = Build(binary, options.models, options.out / "NOTICES.txt", system, processor)
    options.out.mkdir(parents=True, exist_ok=True)
    build.notices.write_text(notices(), "utf-8")
    print(bundle(build, options.out))
    print(tarball({"name": build.name, "os": [system], "cpu": [processor]}, build.files("bin"), options.out))
    print(launcher(options.out))


if __name__ == "__main__":
    main()
