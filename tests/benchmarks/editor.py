"""How long `dsl lsp` takes to answer: `python -m tests.benchmarks.editor [FILE] [LINES]`.

Lines drawn from the file are each typed again, three characters at a time, so that the file is
mostly broken. After each change every request is made, and is timed at the client, and by
the server's CPU time, which a busy machine does not stretch but which ticks only every 10 ms.
"""

import random
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

import psutil

from tests.editor.client import CURSOR, Editor

REQUESTS = "mistakes", "completions", "hover", "definitions", "fixes", "outline"


def typing(text, count):
    lines = text.split("\n")
    code = [row for row, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    for row in random.Random(0).sample(code, count):
        line = lines[row]
        for end in range(len(line) - len(line.lstrip()) + 1, len(line) + 3, 3):
            yield "\n".join([*lines[:row], line[:end] + CURSOR, *lines[row + 1 :]])


def main(file="worlds.dsl", count=12):
    path, seconds = Path(file).resolve(), defaultdict(list)
    text, started = path.read_text(encoding="utf-8"), time.perf_counter()
    editor = Editor()
    editor.type(path, text).mistakes()
    print(f"{time.perf_counter() - started:.2f} s from starting to the first check")
    [server] = psutil.Process().children()
    for typed in typing(text, int(count)):
        editor.type(path, typed)
        for request in REQUESTS:
            started, used = time.perf_counter(), sum(server.cpu_times()[:2])
            getattr(editor, request)()
            seconds[request].append(time.perf_counter() - started)
            seconds[f"{request}, CPU"].append(sum(server.cpu_times()[:2]) - used)
    editor.quit()
    print(f"{'ms, of ' + str(len(seconds['hover'])):17} median    95%   most")
    for request, times in seconds.items():
        figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
        print(f"{request:17}", *(f"{1000 * each:6.0f}" for each in figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
