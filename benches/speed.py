"""Times load_image over stdio beside Pillow, and libvips if pyvips is installed; then from 1 to 100 megapixels.

Each does the same job: read, decode, fit into 1920x1080 with Lanczos, encode, hash and base64. Needs Pillow and NumPy.
"""

import base64
import hashlib
import importlib
import io
import random
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from client import ROOT, Server, serving
from PIL import Image, ImageDraw, ImageFont

ROUNDS = 9


def photograph(width: int, height: int) -> Image.Image:
    """Colour patches, detail at several scales, and grain, so that it compresses as a camera's picture does."""
    rng = np.random.default_rng(6)

    def layer(grain: int, channels: int) -> Image.Image:
        pixels = rng.integers(0, 256, (height // grain + 1, width // grain + 1, channels), np.uint8).squeeze()
        return Image.fromarray(pixels).resize((width, height), Image.Resampling.BICUBIC).convert("RGB")

    picture = layer(400, 3)
    for grain, weight in [(40, 0.3), (6, 0.15), (1, 0.03)]:
        picture = Image.blend(picture, layer(grain, 1), weight)
    return picture


def screenshot(width: int, height: int) -> Image.Image:
    picture, rng = Image.new("RGB", (width, height), "#f6f8fa"), random.Random(6)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(height // 75)
    draw.rectangle((0, 0, width // 2, height), "#1f2430")
    for y in range(10, height, height // 42):
        for x, ink in [(20, "#9fd3ff"), (width // 2 + 20, "#24292f")]:
            words = rng.choices(["order", "total", "19.99", "shipped", "invoice", "2025-03-14", "pending"], k=8)
            draw.text((x, y), " ".join(words), ink, font)
    return picture


def with_server(server: Server, path: Path) -> bytes:
    return str(server.call("image_context.load_image", {"image": path.name})["result"]["content"][1]["data"]).encode()


def sent(file: bytes) -> bytes:
    hashlib.sha256(file).digest()
    return base64.b64encode(file)


def with_pillow(path: Path) -> bytes:
    picture, file = Image.open(path), io.BytesIO()
    picture.thumbnail((1920, 1080), Image.Resampling.LANCZOS, reducing_gap=None)
    picture.save(file, "PNG" if path.suffix == ".png" else "JPEG", quality=85)
    return sent(file.getvalue())


def peers() -> dict[str, Callable[[Path], bytes]]:
    found: dict[str, Callable[[Path], bytes]] = {"Pillow": with_pillow}
    with suppress(ImportError, OSError):
        vips = importlib.import_module("pyvips")
        vips.cache_set_max(0)
        found["libvips"] = lambda path: sent(
            vips.Image.thumbnail(str(path), 1920, height=1080, size="down").write_to_buffer(
                ".png" if path.suffix == ".png" else ".jpg[Q=85]"
            )
        )
    return found


def decibels(encoded: bytes, source: Image.Image) -> float:
    """PSNR against Pillow's Lanczos of the decoded source, before any encoding."""
    shown = Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB")
    ideal = source.convert("RGB").resize(shown.size, Image.Resampling.LANCZOS)
    error = np.mean((np.asarray(shown, float) - np.asarray(ideal, float)) ** 2)
    return float(10 * np.log10(255**2 / error)) if error else float("inf")


def milliseconds(job: Callable[[Path], bytes], path: Path) -> float:
    began = time.perf_counter()
    job(path)
    return (time.perf_counter() - began) * 1000


def beside_peers() -> None:
    photo = photograph(4032, 3024)
    cases = {"12mp.jpg": photo, "4k.png": screenshot(3840, 2160), "720p.png": screenshot(1280, 720), "12mp.webp": photo}
    with serving() as server:
        print(f"Idle: {server.peak_mib():.1f} MiB")
        jobs: dict[str, Callable[[Path], bytes]] = {"g6-vision": partial(with_server, server), **peers()}
        for name, picture in cases.items():
            path = server.media / name
            picture.save(path, quality=92 if path.suffix == ".jpg" else 80)
            rounds = [[milliseconds(job, path) for job in jobs.values()] for _ in range(ROUNDS)]
            for (who, job), best in zip(jobs.items(), map(min, zip(*rounds, strict=True)), strict=True):
                print(f"{name:10} {who:10} {best:7.1f} ms {decibels(job(path), Image.open(path)):6.1f} dB")
        print(f"Peak: {server.peak_mib():.0f} MiB")


def by_size() -> None:
    for ending, make in [("jpg", photograph), ("png", screenshot), ("webp", photograph)]:
        for megapixels in (1, 4, 12, 25, 50, 100):
            height = round((megapixels * 1e6 * 3 / 4) ** 0.5)
            with serving() as server:
                path = server.media / f"picture.{ending}"
                make(height * 4 // 3, height).save(path, quality=80, method=0)
                best = min(milliseconds(partial(with_server, server), path) for _ in range(3))
                print(f"{ending:5} {megapixels:3} MP {best:7.0f} ms {server.peak_mib():5.0f} MiB")


def documents() -> None:
    """A new name does not defeat the server's memory of readings, but a new last line does."""
    with serving() as server:
        path, invoice = server.media / "invoice.pdf", (ROOT / "media" / "invoice.pdf").read_bytes()
        for op in ("image_context.load_image", "ctx_vision.read_text"):
            times = []
            for number in range(ROUNDS):
                path.write_bytes(invoice + b"%% %d\n" % number)
                began = time.perf_counter()
                server.call(op, {"image": path.name})
                times.append((time.perf_counter() - began) * 1000)
            print(f"PDF page, {op}: {min(times):.1f} ms")
        with suppress(ImportError):
            importlib.import_module("pillow_heif").register_heif_opener()
            path = server.media / "12mp.heic"
            photograph(4032, 3024).save(path, quality=50, enc_params={"preset": "ultrafast"})
            print(f"{path.name}: {min(milliseconds(partial(with_server, server), path) for _ in range(3)):.0f} ms")


if __name__ == "__main__":
    beside_peers()
    documents()
    by_size()
