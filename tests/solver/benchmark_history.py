"""Approves an app, spoils five of its styles, runs `trueup implement`, and compares the source byte for byte.

    python tests/solver/benchmark_history.py APP --command "npx vite --port {port}" --routes / --seeds 1 2

APP is a clean git checkout with its dependencies installed, and is left so. `--command` starts its dev server.
A fault counts only if a plain screenshot shows it: at rest, in dark mode, or with hover or focus forced on everything.
Each of those three states gets a fault if the pages have one to offer. With an even seed, the spoiled files also get
other words, an attribute and a statement, which must stay.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent / "yardsticks"))

from judge import chromium, opened, serving

FAULTS, TRIES = 5, 6
STATES = {"hover": ["hover"], "focus": ["focus", "focus-visible"], "dark": []}
SUFFIXES = (".css", ".jsx", ".tsx", ".vue", ".svelte")
LADDERS = [
    [f"text-{size}" for size in ("xs", "sm", "base", "lg", "xl", "2xl", "3xl", "4xl", "5xl", "6xl")],
    [f"font-{weight}" for weight in ("normal", "medium", "semibold", "bold", "extrabold")],
    [f"rounded-{size}" for size in ("sm", "md", "lg", "xl", "full")],
]
COLOUR = r"(bg|text|border|ring)-([a-z]+-\d00|white|black|(primary|secondary|accent|muted|ring|input)\S*)"
STILL = "* { transition: none !important; animation: none !important } nextjs-portal { display: none }"
ALL_CSS = "[...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).map((rule) => rule.cssText).join()"


class Fault(NamedTuple):
    file: Path
    start: int
    was: str
    now: str
    state: str


def run(folder, *command):
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True).stdout


def state_of(text):
    return next((state for state in STATES if state in text), "rest")


def other_class(name, rng):
    variants, bare = name[: name.rfind(":") + 1], name.rpartition(":")[2]
    if ladder := next((ladder for ladder in LADDERS if bare in ladder), None):
        return variants + rng.choice([step for step in ladder if step != bare])
    if colour := re.fullmatch(COLOUR, bare):
        return f"{variants}{colour[1]}-{rng.choice(['amber', 'lime', 'violet'])}-{rng.choice([300, 500, 700])}"
    if length := re.fullmatch(r"([mp][trblxy]?|gap|space-[xy]|[wh])-([\d.]+)", bare):
        return f"{variants}{length[1]}-{int(float(length[2])) + rng.choice([2, 4])}"
    return None


def class_faults(file, text, on_page, rng):
    for string in re.finditer(r"""(?<=["'])[^"'\n{}]+(?=["'])""", text):
        names = set(string[0].split())
        if len(names) > 1 and any(len(names & own) >= 0.8 * len(names) for own in on_page):
            for name in re.finditer(r" ?(\S+)", string[0]):
                if other := other_class(name[1], rng):
                    now = "" if name[0][0] == " " and rng.random() < 0.2 else name[0].replace(name[1], other)
                    yield Fault(file, string.start() + name.start(), name[0], now, state_of(name[1]))


def declaration_faults(file, text, on_page, css, rng):
    start = 0 if file.suffix == ".css" else text.find("<style")
    for found in re.compile(r"^ +[\w-]+: ([^;\n]+);\n", re.M).finditer(text, start) if start >= 0 else ():
        heads = []
        for head, sign in re.findall(r"([^{};]*)([{};]|$)", text[start : found.start()]):
            heads = [*heads, head] if sign == "{" else heads[:-1] if sign == "}" else heads
        classes = set(re.findall(r"\.([a-z][\w-]*)", " ".join(heads))) - {"dark"}
        if classes and all(map(classes.isdisjoint, on_page)):
            continue
        value = re.sub(r"[\d.]+(?=px|r?em)", lambda number: f"{float(number[0]) * 1.5:g}", found[1], count=1)
        if re.match(r"#|rgb|hsl|oklch|var\(--.*(color|-c-)", found[1]):
            value = f"#{rng.randrange(1 << 24):06x}"
        name = found[0].partition(":")[0].strip()
        if value != found[1] and (not name.startswith("--") or f"var({name}" in css):
            now = "" if rng.random() < 0.2 else found[0].replace(found[1], value)
            yield Fault(file, found.start(), found[0], now, state_of(" ".join(heads)))


def spoiled(text, faults):
    for fault in sorted(faults, key=lambda fault: -fault.start):
        text = text[: fault.start] + fault.now + text[fault.start + len(fault.was) :]
    return text


def unrelated(file, text):
    """Changes that are not of style."""
    text = re.sub(r"(>\s*[A-Z][a-z]+ ?[a-z ]*?)(\s*</)", r"\1 now\2", text, count=1)
    text = re.sub(r"(<[a-z]+\d?\s+)(class(Name)?=)", r'\1data-track="seen" \2', text)
    if file.suffix in (".jsx", ".tsx"):
        return text + "\nglobalThis.loadedAt = 1\n"
    return text.replace("</script>", "globalThis.loadedAt = 1\n</script>", 1)


def picture(browser, url, state):
    with opened(browser, url, (1440, 900)) as page:
        page.wait_for_load_state("networkidle")
        page.wait_for_timeout(500)  # for scripts to take the page over
        page.add_style_tag(content=STILL)
        if state == "dark":
            page.emulate_media(color_scheme="dark")
            page.evaluate("document.documentElement.classList.add('dark')")
        elif state != "rest":
            cdp = page.context.new_cdp_session(page)
            root = cdp.send("DOM.getDocument")["root"]["nodeId"]
            cdp.send("CSS.enable")
            controls = cdp.send("DOM.querySelectorAll", {"nodeId": root, "selector": "a, button, input, select"})
            for node in controls["nodeIds"]:
                cdp.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": STATES[state]})
        return page.screenshot(full_page=True)


class Spoiler:
    def __init__(self, browser, urls, texts):
        self.browser, self.urls, self.texts = browser, urls, texts
        self.classes, self.css, self.truth = [], "", {}
        for url in urls:
            with opened(browser, url, (1440, 900)) as page:
                page.wait_for_timeout(10_000)  # a dev server's first load compiles, and may reload
                lists = page.evaluate("[...document.querySelectorAll('[class]')].map((own) => [...own.classList])")
                self.classes += map(set, lists)
                self.css += page.evaluate(ALL_CSS)
        for state in ("rest", *STATES):
            self.truth[state] = [picture(browser, url, state) for url in urls]
        if self.truth["rest"] != [picture(browser, url, "rest") for url in urls]:
            sys.exit("A page differs from one load to the next. Choose other routes.")

    def shows(self, fault):
        text = self.texts[fault.file]
        shots = ([picture(self.browser, url, fault.state) for url in self.urls] for _ in range(3))
        try:
            fault.file.write_bytes(spoiled(text, [fault]).encode())
            time.sleep(1)  # for the watcher
            if (first := next(shots)) == self.truth[fault.state] or first != next(shots):  # or a reload was caught
                return False
        finally:
            fault.file.write_bytes(text.encode())
        time.sleep(1)
        self.truth[fault.state] = next(shots)  # a dev server may keep some of what earlier edits made
        return first != self.truth[fault.state]

    def faults(self, rng):
        pool = []
        for file, text in self.texts.items():
            pool += [
                *class_faults(file, text, self.classes, rng),
                *declaration_faults(file, text, self.classes, self.css, rng),
            ]
        rng.shuffle(pool)
        chosen = []
        for state in STATES:
            chosen += islice(filter(self.shows, [fault for fault in pool if fault.state == state][:TRIES]), 1)
        at_rest = (fault for fault in pool if fault.state == "rest" and self.shows(fault))
        return chosen + [next(at_rest) for _ in range(FAULTS - len(chosen))]


def case(app, texts, faults, seed):
    wanted = dict(texts)
    for file in {fault.file for fault in faults}:
        text = spoiled(texts[file], [fault for fault in faults if fault.file == file])
        if seed % 2 == 0 and file.suffix != ".css":
            text, wanted[file] = unrelated(file, text), unrelated(file, texts[file])
        file.write_bytes(text.encode())
    began = time.monotonic()
    result = json.loads(run(app, sys.executable, "-m", "trueup", "implement", "--json"))
    differing = [file for file, text in wanted.items() if file.read_bytes() != text.encode()]
    print(run(app, "git", "diff", "-U0", "--word-diff"), result.get("warnings", result), file=sys.stderr)
    for file, text in texts.items():
        if file.read_bytes() != text.encode():
            file.write_bytes(text.encode())
    return {
        "app": app.name,
        "seed": seed,
        "states": [fault.state for fault in faults],
        "unrelated": wanted != texts,
        "exact": not differing,
        "seconds": round(time.monotonic() - began),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=lambda path: Path(path).resolve())
    parser.add_argument("--command", required=True)
    parser.add_argument("--routes", nargs="+", default=["/"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    given = parser.parse_args()
    app = given.app
    if run(app, "git", "status", "--porcelain") or (app / "design").exists():
        parser.error(f"{app} must be a clean checkout, with no folder 'design'.")
    files = [app / name for name in run(app, "git", "ls-files", "-z").split("\0") if name.endswith(SUFFIXES)]
    files = [file for file in files if file.stat().st_size < 30_000]  # a larger one is generated
    texts = {file: file.read_bytes().decode() for file in files}
    with chromium() as browser, serving(app, given.command) as url:
        spoiler = Spoiler(browser, [url + route for route in given.routes], texts)
        seeded = {seed: spoiler.faults(random.Random(seed)) for seed in given.seeds}
    targets = [
        {"name": f"page-{n}", "route": route, "viewport_width": 1440, "full_page": True}
        for n, route in enumerate(given.routes)
    ]
    try:
        (app / "trueup.yaml").write_text(json.dumps({"targets": targets}))
        print(run(app, sys.executable, "-m", "trueup", "approve"), file=sys.stderr)
        for seed, faults in seeded.items():
            print(
                *(f"{own.file.name}: {own.was.strip()} -> {own.now.strip()}" for own in faults),
                sep="\n",
                file=sys.stderr,
            )
            print(json.dumps(case(app, texts, faults, seed)), flush=True)
    finally:
        (app / "trueup.yaml").unlink()
        shutil.rmtree(app / "design", ignore_errors=True)
        run(app, "git", "checkout", "-q", ".")


if __name__ == "__main__":
    main()
