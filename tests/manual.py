"""Reads the pages in docs/."""

import re

from support import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def table(name, heading):
    """The first table under a heading, as rows of cells."""
    text = page(name).partition(f"# {heading}\n")[2]
    lines = re.search(r"(^\|.*\n)+", text, re.MULTILINE)[0].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def names(cell):
    return re.findall(r"`([^`]+)`", cell)


def listed(name, heading):
    return sorted(word for row in table(name, heading) for word in names(row[0]))


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]
