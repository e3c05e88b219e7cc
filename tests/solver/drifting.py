"""Apps whose files show both their design and their drift."""

import difflib
import re

MOUNT = '<!doctype html><div id="app"></div><script type="module" src="/main.{}"></script>'


def vite_config(imports="", plugins="", more=""):
    return f'{imports}\nexport default {{ cacheDir: ".vite", plugins: [{plugins}], {more} }};\n'


def side(files, number):
    """In the files, `«a¦b»` is `a` as designed and `b` as drifted."""
    return {name: re.sub("«(.*?)¦(.*?)»", rf"\{number}", text, flags=re.DOTALL) for name, text in files.items()}


def installed(*names):
    return {name: name for name in names}


def assert_restored(project, files):
    for name, text in side(files, 1).items():
        now = (project / name).read_bytes().decode()
        assert now == text, "".join(difflib.unified_diff(text.splitlines(True), now.splitlines(True), name, n=0))


def places(review):
    return {(finding["property"], finding["source"]) for finding in review["findings"]}
