"""Draws the layout's reference documents in Chromium, and records their marks in crates/layout/pages.

It needs `cargo build --release`, and the ppocr reader for those that are recorded from pixels. The marks are committed and
frozen. `INSTA_UPDATE=always cargo test -p g6-layout` writes what they give beside them.
"""

import os
import random
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("G6_VISION_BIN", str(ROOT / "target" / "release" / "g6-vision"))
CHROMIUM = ["chromium", "--headless", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
# Chromium does not start as root with its sandbox on.
CHROMIUM += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
GOODS = ["Rye bread", "Oat milk", "Green tea", "Olive oil", "Lemons", "Brown rice", "Batteries", "Soap", "Honey"]
SENTENCES = [
    "The committee met on the first working day of the month and did not reach a decision about the fees.",
    "Most members held that small boats should pay less in winter, when the berths stand empty.",
    "The clerk will ask three nearby ports what they charge and report before the next meeting.",
    "Repairs to the north pier are under way and should end before the spring tides.",
]
STYLE = """body { font: 14px "Liberation Sans"; margin: 24px } td, th { padding: 4px 8px; vertical-align: top }
table { border-collapse: collapse; width: 100%; margin: 18px 0 } th { text-align: left } .right { text-align: right }
.grid td, .grid th { border: 1px solid } .grid th { background: #cde } .lined td, .lined th, .head th { border-bottom: 1px solid }
.till { width: 280px; padding: 20px; background: white; font: 16px "Liberation Mono" } .till td { padding: 1px }
.side { display: flex; gap: 60px; align-items: start } .card { border: 1px solid; border-radius: 9px; padding: 14px; flex: 1 }
.page { break-before: page } small { display: block; font-size: 10px } button { font: inherit; padding: 12px 24px }
@page { margin: 70px 50px; @bottom-right { content: "Page " counter(page); font: 11px "Liberation Sans" } }"""
RUNNING_HEAD = "<style>@page { @top-left { content: 'Harbour Board'; font: 11px 'Liberation Sans' } }</style>"
CHANCE = random.Random(1)


def money(cents: int) -> str:
    return f"{cents // 100:,}.{cents % 100:02}"


def table(rows: list[list[str]], look: str = "", has_header: bool = True, right_from: int = 1) -> str:
    def row(number: int, cells: list[str]) -> str:
        tag = "th" if has_header and number == 0 else "td"
        return "".join(f"<{tag} class={'right' if at >= right_from else 'x'}>{cell}" for at, cell in enumerate(cells))

    return f"<table class='{look}'>" + "".join(f"<tr>{row(*each)}" for each in enumerate(rows)) + "</table>"


def words_only(rows: list[list[str]], look: str = "") -> str:
    return table(rows, look, has_header=False, right_from=9)


def prose(sentences: int = 3) -> str:
    return f"<p>{' '.join(CHANCE.sample(SENTENCES, sentences))}</p>"


def chart(categories: list[str]) -> str:
    parts = ["<path d='M40 10V170H280' fill=none stroke=black />"]
    parts += [f"<text x=34 y={174 - tick} text-anchor=end>{tick}</text>" for tick in (0, 50, 100, 150)]
    for at, (name, value) in enumerate(zip(categories, (135, 92, 68, 41), strict=True)):
        parts.append(f"<rect x={55 + 56 * at} y={170 - value} width=36 height={value} fill=teal />")
        parts += [
            f"<text x={73 + 56 * at} y={y} text-anchor=middle>{text}</text>"
            for y, text in ((165 - value, value), (186, name))
        ]
    return f"<svg width=290 height=200 font-size=12>{''.join(parts)}</svg>"


def report() -> str:
    cover = "<h1 style='margin-top: 200px'>Fees and Repairs</h1><h3>Office of the Clerk</h3><p>March 2026</p>"
    titles = ["Purpose", "Fees", "Small boats", "Repairs"]
    contents = table([[title, str(2 + at // 2)] for at, title in enumerate(titles)], has_header=False)
    chapter, section = "<p style='color: #25a; font-size: 19px'>{}</p>".format, "<p><u>{}</u></p>".format
    points = words_only([["o", f"Order more {name.lower()} before the summer"] for name in GOODS[:3]])
    duties = [["Who", "Duty", "When"], ["Clerk", f"{SENTENCES[2]}<br>Keeps the minutes.", "Monthly"]]
    duties += [["Master", f"1. Inspects the piers<br>2. Sets the berths<br>{SENTENCES[3]}", "Weekly"]]
    notes = words_only([[f"<small>{at}</small>", f"Minutes of the meeting, page {at + 10}."] for at in (1, 2, 3)])
    picture = f"<img width=150 src='{(ROOT / 'media' / 'receipt-photo.jpg').as_uri()}'>"
    return (
        f"{RUNNING_HEAD}{cover}<div class=page>{chapter('Contents')}{contents}{chapter('Purpose')}{prose()}"
        f"{chapter('Fees')}{prose()}{points}{notes}</div><div class=page>{section('Small boats')}{prose()}"
        f"{section('Large boats')}{prose(2)}{chapter('Repairs')}{prose(2)}{table(duties, 'grid', right_from=9)}{picture}</div>"
    )


def paper() -> str:
    depths = [["Place", "Least", "Mean"]] + [[name, money(CHANCE.randrange(900)), "4.10"] for name in ("Quay", "Lock")]
    formula = words_only(
        [["<i>h</i>", "= <i>a</i> cos <i>t</i>", "(1)"], ["<i>u</i>", "= <i>c</i> sin <i>t</i>", "(2)"]]
    )
    references = words_only(
        [[f"[{at}]", f"Harbour Board. The yearly report on the fees, 202{at}."] for at in (1, 2, 3)]
    )
    figure = f"{chart(['Quay', 'Basin', 'Lock', 'Slip'])}<p>Figure 1: Boats at each place.</p>"
    parts = {"1 Purpose": "", "2 Method": formula, "2.1 Soundings": table(depths, "head"), "3 Findings": figure}
    body = "".join(f"<p><b>{title}</b></p>{prose(4)}{more}" for title, more in parts.items())
    look = "columns: 2; column-gap: 14px; font-family: Liberation Serif; text-align: justify"
    return f"<h1 align=center>Harbour survey</h1><div style='{look}'>{body}<p><b>References</b></p>{references}</div>"


def transactions(count: int) -> list[list[str]]:
    rows, balance = [["Date", "Details", "Paid out", "Paid in", "Balance"]], 500000
    for day in range(1, count + 1):
        cents = CHANCE.randrange(100, 40000) * (1 if day % 4 == 0 else -1)
        balance += cents
        moved = [money(-cents), ""] if cents < 0 else ["", money(cents)]
        rows.append([f"{day + 12}/03/2026", CHANCE.choice(GOODS), *moved, money(balance)])
    return rows


def statement() -> str:
    rows = transactions(10)
    rows[2][1] += "<br>1200000000001<br>Policy 77"
    rows[4][1] += "<br>&nbsp;" * 3
    rows[7][1] += "<br>and delivery"
    first, second = table(rows[:9], "head", right_from=2), table([rows[0], *rows[9:]], "head", right_from=2)
    return f"{RUNNING_HEAD}<h2>Statement</h2><div class=card>{first}</div><div class='card page'>{second}</div>"


def typewritten() -> str:
    lines = [
        f"{day:12}{text.upper():16}{out:>10}{into:>10}{left:>12}" for day, text, out, into, left in transactions(6)
    ]
    listing = "def balance(rows):\n    total = 0.00\n    for amount in rows:\n        total += amount\n    return total"
    printed = "\n".join([lines[0], "-" * 60, *lines[1:]])
    return f"<h2>Activity</h2><pre>{printed}</pre>{prose(2)}<pre>{listing}</pre>"


def invoice() -> str:
    bought = [(name, CHANCE.randrange(1, 40), CHANCE.randrange(80, 9000)) for name in CHANCE.sample(GOODS, 4)]
    rows = [[name, str(count), money(price), money(count * price)] for name, count, price in bought]
    parties = [
        "Example Traders<br>4 Sample Wharf<br>Mockport MP1 2AB",
        "Dummy Cafe<br>19 Test Road<br>Mockport MP7 8CD",
    ]
    addresses = "".join(f"<p style='flex: 1'>{party}</p>" for party in parties)
    items = table([["Item", "Quantity", "Price", "Amount"], *rows], "lined")
    total = money(sum(count * price for _, count, price in bought))
    return f"<h1>Invoice 4100</h1><div class=side>{addresses}</div>{items}<br><br><h2>Total due: {total}</h2>"


def form() -> str:
    box = "<small>{}</small>{}".format
    comb = "".join(f"<span style='border: 1px solid; padding: 0 6px'>{digit}</span>" for digit in "407162")
    boxes = [
        [box("1 Wages", "41,250.00"), box("2 Tax withheld", "5,118.40")],
        [box("3 Employer", "Example Traders<br>4 Sample Wharf"), box("4 Tips", "310.00")],
    ]
    head = words_only([["Company:", "Example Traders"], ["Berth:", "59"], ["Arrival:", "2026-03-14"]])
    choices = "<br>".join(
        f"<input type=checkbox {state}> {label}" for state, label in (("", "Water"), ("checked", "Power"))
    )
    return (
        f"<h2>Yearly return</h2>{head}{words_only(boxes, 'grid')}<p>Number: {comb}</p><h3>Services</h3><p>{choices}</p>"
    )


def slide() -> str:
    cards = "".join(f"<div class=card><h3>{name}</h3>{prose(1)}</div>" for name in GOODS[:2])
    return f"<h1>Plans for the year</h1><div class=side>{cards}</div><br>{chart(['256', '512', '1k', '2k'])}"


def screen() -> str:
    menu = "".join(f"<p>{entry}</p>" for entry in ["Orders", "Stock", "Reports"])
    orders = [[name, CHANCE.choice(["Paid", "Packed"]), money(CHANCE.randrange(9000))] for name in GOODS[:5]]
    buttons = " &nbsp; ".join(f"<button>{label}</button>" for label in ("Discard", "Save and close"))
    main = table([["Item", "Status", "Amount"], *orders], "lined", right_from=2) + f"<br><br>{buttons}"
    nav = f"<nav style='position: fixed; inset: 0 auto 0 0; width: 120px; padding: 40px 20px; background: #dde'>{menu}</nav>"
    return f"{nav}<main style='margin-left: 170px'>{main}</main>"


def receipts() -> str:
    def receipt(shop: str, count: int) -> str:
        bought = [(name, CHANCE.randrange(80, 900)) for name in CHANCE.sample(GOODS, count)]
        rows = [[name, money(cents)] for name, cents in [*bought, ("Total", sum(cents for _, cents in bought))]]
        return f"<div class=till><p>{shop}<br>Sample Street<br>14/03/2026</p>{table(rows, has_header=False)}</div>"

    return f"<style>html {{ background: #765 }}</style><div class=side>{receipt('Corner Shop', 4)}{receipt('Quay Stores', 3)}</div>"


def record(name: str, body: str, as_pixels: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, drawn = Path(folder, "page.html"), Path(folder, "page.png" if as_pixels else "page.pdf")
        source.write_text(f"<!doctype html><meta charset=utf-8><style>{STYLE}</style>{body}")
        shot = [f"--screenshot={drawn}", "--window-size=800,600", "--force-device-scale-factor=1.5"]
        way = shot if as_pixels else [f"--print-to-pdf={drawn}", "--no-pdf-header-footer"]
        subprocess.run([*CHROMIUM, f"--user-data-dir={folder}", *way, source.as_uri()], check=True, capture_output=True)
        marks = subprocess.run([BINARY, "marks", drawn], check=True, stdout=subprocess.PIPE).stdout
    (ROOT / "crates" / "layout" / "pages" / f"{name}.jsonl").write_bytes(marks)


def main() -> None:
    for draw in (report, paper, statement, typewritten, invoice, form, slide):
        record(draw.__name__, draw(), as_pixels=False)
    for draw in (screen, receipts, typewritten, invoice, form, slide):
        record(f"{draw.__name__}-pixels", draw(), as_pixels=True)


if __name__ == "__main__":
    main()
