"""The example critic does with promised names what our own critics do."""

import json
import re
import subprocess

import pytest

from support import ROOT, TRUEUP

PAGE = f"""<!doctype html>
<meta http-equiv="Content-Security-Policy" content="script-src 'none'">
<body style="margin: 0; font: 10px monospace">
<p class="narrow" style="width: 30ch">{"short " * 40}</p>
<p class="wide" style="width: 70ch">{"wider " * 40}</p>
"""


@pytest.mark.browser
def test_it_reads_its_section_and_names_the_line(install_example, make_site):
    install_example("trueup-line-length")
    site = make_site({"index.html": PAGE}, line_length={"max_characters": 60})
    done = subprocess.run([TRUEUP, "review", "--no-a11y", "--json"], cwd=site, capture_output=True, check=True)
    [rule] = [each for each in json.loads(done.stdout)["problems"]["home-800"] if each["id"] == "line-length"]
    [node] = rule["nodes"]
    assert (node["source"], node["target"]) == ("index.html:5", ["p.wide"])
    assert (node["failureSummary"], node["box"][0]) == ("A line has 65 characters.", 0)


def test_it_imports_promised_names_only():
    source = (ROOT / "examples/trueup-line-length/trueup_line_length/__init__.py").read_text()
    assert re.findall(r"(?m)^(?:from|import) (trueup\S*)", source) == ["trueup", "trueup_web"]
