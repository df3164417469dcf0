"""5,000 mixed calls, a tenth of them bad or cancelled; then bursts of 24 simultaneous 40-megapixel pictures.

Fails if a call that was not cancelled gets no answer or the wrong kind, if memory, threads or open files grow, if a
burst takes 700 MiB, or if it holds a small call up for a second. Needs Linux, Tesseract, Pillow and NumPy.
"""

import base64
import os
import random
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from client import ROOT, Json, Server, model, reply, serving
from speed import photograph, screenshot

CALLS, ROUNDS, AT_ONCE = 5000, 5, 8
# Longer than the server keeps idle threads and freed memory.
SETTLING_SECONDS = 4
LONGEST_SMALL_CALL = 1.0
RECEIPT = base64.b64encode((ROOT / "media" / "receipt.png").read_bytes()).decode()
# Weight, op, arguments, and whether it should succeed.
MIX: list[tuple[int, str, Json, bool]] = [
    (20, "image_context.load_image", {"image": "chart.png"}, True),
    (10, "image_context.load_image", {"image": "photo.jpg", "grid": True}, True),
    (10, "image_context.load_image", {"image_base64": RECEIPT}, True),
    (5, "image_context.load_image", {"image": "diagram.svg"}, True),
    (5, "image_context.load_image", {"image": "invoice.pdf"}, True),
    (5, "ctx_vision.check_reading", {"image": "invoice.pdf", "text": "Total due 1,234.50"}, True),
    (5, "image_context.list_images", {}, True),
    (3, "image_context.clear_images", {}, True),
    (15, "ctx_vision.answer", {"image": "scene.png", "question": "What is there?"}, True),
    (10, "ctx_vision.detect_objects", {"image": "scene.png", "draw": True}, True),
    (5, "ctx_vision.compare", {"images": ["scene.png", "scene-later.png"]}, True),
    (2, "ctx_vision.extract_text", {"image": "receipt.png", "ocr_check": True}, True),
    (5, "adapt_image.resize", {"image": "scene.png", "width": 99, "name": "small.png", "overwrite": True}, True),
    (2, "image_context.load_image", {"image": "cut.jpg"}, False),
    (2, "ctx_vision.describe", {"image": "absent.png"}, False),
    (1, "ctx_vision.describe", {"colour": 3}, False),
]
CANCELLED_SHARE = 0.05


def answer(request: bytes) -> str:
    time.sleep(0.01)
    return '[{"label": "house", "box": [70, 130, 330, 390]}]' if b"json_schema" in request else "Total 15.55"


def one_call(server: Server, seed: int) -> bool:
    rng = random.Random(seed)
    _, op, args, succeeds = rng.choices(MIX, [weight for weight, *_ in MIX])[0]
    number, future = server.start(op, args)
    if rng.random() < CANCELLED_SHARE:
        time.sleep(rng.random() / 50)
        server.send({"method": "notifications/cancelled", "params": {"requestId": number}})
        return True
    return bool(reply(future.result(60))["ok"] == succeeds)


def at_rest(server: Server) -> tuple[int, int, int]:
    time.sleep(SETTLING_SECONDS)
    return server.status("VmRSS") // 1024, server.status("Threads"), len(os.listdir(f"/proc/{server.process.pid}/fd"))


def soak(key_file: str) -> bool:
    with serving(key_file) as server, ThreadPoolExecutor(AT_ONCE) as pool:
        shutil.copytree(ROOT / "media", server.media, dirs_exist_ok=True)
        photograph(2400, 1600).save(server.media / "photo.jpg")
        (server.media / "cut.jpg").write_bytes((server.media / "photo.jpg").read_bytes()[:50_000])
        wrong, readings = 0, []
        for start in range(0, CALLS, CALLS // ROUNDS):
            seeds = range(start, start + CALLS // ROUNDS)
            wrong += list(pool.map(lambda seed: one_call(server, seed), seeds)).count(False)
            readings.append(at_rest(server))
            print("{} calls: {} wrong, {} MiB, {} threads, {} open files".format(seeds.stop, wrong, *readings[-1]))
    (memory, threads, files), last = readings[0], readings[-1]
    return not wrong and last[0] <= memory * 1.25 + 8 and last[1] <= threads and last[2] <= files


def burst(key_file: str, path: Path, op: str, as_base64: bool) -> bool:
    with serving(key_file) as server:
        shutil.copy(path, server.media)
        args = {"image_base64": base64.b64encode(path.read_bytes()).decode()} if as_base64 else {"image": path.name}
        args |= {"direction": "vertical", "format": "jpeg"} if op == "adapt_image.flip" else {}
        futures = [server.start(op, args)[1] for _ in range(24)]
        answered = sum(reply(future.result(600))["ok"] for future in futures)
        print(
            f"24 x {op} of {path.name}{' as base64' * as_base64}: {answered} answered, peak {server.peak_mib():.0f} MiB"
        )
        return answered == 24 and server.peak_mib() < 700


def bursts(key_file: str, folder: Path) -> bool:
    photo = photograph(7296, 5472)
    files: dict[str, dict[str, Any]] = {
        "baseline.jpg": {"quality": 92},
        "progressive.jpg": {"progressive": True, "subsampling": 0},
        "lossy.webp": {"method": 0},
    }
    for name, options in files.items():
        photo.save(folder / name, **options)
    screenshot(7296, 5472).convert("RGBA").save(folder / "screen.png")
    cases = [(name, "image_context.load_image", False) for name in [*files, "screen.png"]] + [
        ("baseline.jpg", "ctx_vision.describe", True),
        ("screen.png", "ctx_vision.extract_text", False),
        ("baseline.jpg", "adapt_image.flip", False),
    ]
    return sum(burst(key_file, folder / name, op, as_base64) for name, op, as_base64 in cases) == len(cases)


def contention(key_file: str, folder: Path) -> bool:
    """Small calls must not wait for a queue of large ones."""
    with serving(key_file) as server:
        shutil.copy(folder / "progressive.jpg", server.media)
        shutil.copy(ROOT / "media" / "chart.png", server.media)
        large = [server.start("image_context.load_image", {"image": "progressive.jpg"})[1] for _ in range(24)]
        waits = []
        while not all(future.done() for future in large):
            began = time.monotonic()
            server.call("image_context.load_image", {"image": "chart.png"})
            waits.append(time.monotonic() - began)
            time.sleep(0.1)
        print(f"{len(waits)} small calls beside 24 large ones: the slowest took {max(waits) * 1000:.0f} ms")
        return max(waits) < LONGEST_SMALL_CALL and all(reply(future.result())["ok"] for future in large)


def main() -> None:
    with model(answer) as key_file, tempfile.TemporaryDirectory() as folder:
        if not all([soak(key_file), bursts(key_file, Path(folder)), contention(key_file, Path(folder))]):
            raise SystemExit("failed")


if __name__ == "__main__":
    main()
