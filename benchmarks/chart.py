"""Draws the table of targets in docs/performance.md as docs/images/speed.svg."""

import math
import re
from pathlib import Path
from xml.sax.saxutils import escape

DOCS = Path(__file__).parents[1] / "docs"
# A row such as `| Example: save | 0.3 s | 17 s | **57x** | 40x |`.
ROW = re.compile(r"^\| ([^|]+) \|[^|]+\|[^|]+\| \*\*([\d.]+)x\*\* \| ([\d.]+)x \|$", re.MULTILINE)
LEFT, DECADE, ROW_HEIGHT, WIDTH = 400, 150, 30, 860
SMALLEST = 0.5
TICKS = (1, 3, 10, 30, 100)


def position(ratio: float) -> int:
    return LEFT + round(DECADE * math.log10(ratio / SMALLEST))


def text(x: int, y: int, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(rows: list[tuple[str, str, str]]) -> str:
    bottom = ROW_HEIGHT * (len(rows) + 1) + 10
    parts = [text(LEFT, 22, "Times sooner than Maven or PIT. The black mark is the target.")]
    for tick in TICKS:
        parts.append(f'<path d="M{position(tick)} 34V{bottom}" stroke="#ddd"/>')
        parts.append(text(position(tick), bottom + 16, f"{tick}x", "middle"))
    for index, (name, ratio, target) in enumerate(rows, 1):
        y, end, mark = ROW_HEIGHT * index + 12, position(float(ratio)), position(float(target))
        colour = "#2a7ab0" if float(ratio) >= float(target) else "#d9822b"
        parts += [
            text(LEFT - 10, y + 14, name.replace("`", ""), "end"),
            f'<rect x="{LEFT}" y="{y}" width="{end - LEFT}" height="18" fill="{colour}"/>',
            f'<path d="M{mark} {y - 3}v24" stroke="black" stroke-width="2"/>',
            text(max(end, mark) + 8, y + 14, f"{ratio}x"),
        ]
    size = f'width="{WIDTH}" height="{bottom + 28}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


if __name__ == "__main__":
    table = ROW.findall((DOCS / "performance.md").read_text(encoding="utf-8"))
    (DOCS / "images" / "speed.svg").write_text(draw(table), encoding="utf-8")
