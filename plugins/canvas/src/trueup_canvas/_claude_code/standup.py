"""Makes a standup card of an agent's turn: from its last words, its transcript and its worktree."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from trueup.internal import ask_git, repository_of
from trueup_canvas._model.extensions import Json

_TAIL = 4 << 20
_MAX_FILES = 200
_TESTING = re.compile(r"\b(pytest|vitest|jest|nox|tox|(go|cargo|npm|pnpm|yarn|bun|make|flutter)( run)? test)\b")
_RISKY = re.compile(r"\b(risks?|risky|caveats?|warning|untested|not (been )?(tested|verified)|breaking|todo)\b", re.I)
_BULLET = re.compile(r"\s*(?:[-*•]|\d+\.)\s+")


def report_of(event: Json, folder: Path) -> Json:
    blocks = list(_blocks(event.get("agent_transcript_path") or event.get("transcript_path")))
    spoken = [block["text"] for role, block in blocks if role == "assistant" and block.get("type") == "text"]
    words = str(event.get("last_assistant_message") or (spoken[-1] if spoken else "")).strip()
    report = {
        "worktree": (top := repository_of(folder)).name,
        "branch": _git(top, "branch", "--show-current").strip() or None,
        "summary": words.partition("\n\n")[0][:600] or "Finished, with no summary.",
        "filesChanged": _changes(top)[:_MAX_FILES],
        "risks": _risks(words)[:5],
    }
    return report | ({"tests": tests} if (tests := _tests([block for _, block in blocks])) else {})


def _git(folder: Path, *arguments: str) -> str:
    return (ask_git(folder, *arguments, seconds=5) or "").encode(errors="replace").decode()


def _changes(top: Path) -> list[Json]:
    changes: list[Json] = []
    for row in filter(None, _git(top, "diff", "HEAD", "--numstat", "--no-renames", "--no-ext-diff", "-z").split("\0")):
        added, removed, path = row.split("\t", 2)
        changes.append({"path": path} | ({"added": int(added), "removed": int(removed)} if added != "-" else {}))
    for path in filter(None, _git(top, "ls-files", "--others", "--exclude-standard", "-z").split("\0")[:_MAX_FILES]):
        changes.append({"path": path})
        with suppress(OSError):
            if (
                (file := top / path).is_file()
                and file.stat().st_size < 1 << 20
                and b"\0" not in (text := file.read_bytes())
            ):
                changes[-1] |= {"added": len(text.splitlines()), "removed": 0}
    return changes


def _blocks(transcript: str | None) -> Iterator[tuple[str, Json]]:
    """The role and the content of each part of each message, from the end of a transcript."""
    with suppress(OSError), Path(transcript or "").expanduser().open("rb") as stream:
        stream.seek(max(stream.seek(0, os.SEEK_END) - _TAIL, 0))
        for line in stream:
            with suppress(ValueError, KeyError, TypeError):
                message = json.loads(line)["message"]
                yield from ((message["role"], block) for block in message["content"] if isinstance(block, dict))


def _risks(words: str) -> list[str]:
    """The lines that mention a risk, and the bullets under a heading that does."""
    risks, is_under = [], False
    for line in filter(str.strip, words.splitlines()):
        bare = _BULLET.sub("", line, count=1) if (is_bullet := bool(_BULLET.match(line))) else line
        is_heading = not is_bullet and (line.startswith("#") or line.rstrip("* ").endswith(":") or line.endswith("**"))
        if not is_heading and (_RISKY.search(line) or (is_under and is_bullet)):
            risks.append(bare.strip()[:200])
        is_under = bool(_RISKY.search(line)) if is_heading else is_under and is_bullet
    return risks


def _tests(blocks: list[Json]) -> Json | None:
    commands = {
        block["id"]: command
        for block in blocks
        if block.get("type") == "tool_use" and _TESTING.search(command := str(block["input"].get("command", "")))
    }
    if not (result := next((block for block in reversed(blocks) if block.get("tool_use_id") in commands), None)):
        return None
    content = result.get("content", "")
    output = content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
    passed, failed = counts_in(re.sub(r"\x1b\[[\d;]*m", "", output))
    status = "fail" if failed or result.get("is_error") else "pass" if passed else "unknown"
    counts = {"passed": passed, "failed": failed} if passed or failed else {}
    return {"status": status, "command": commands[result["tool_use_id"]][:200], **counts}


def counts_in(output: str) -> tuple[int, int]:
    """The counts of passed and failed tests, as cargo, Vitest, Jest, pytest and Go print them."""
    summaries = (
        re.findall(r"(?m)^test result: .*", output)
        or re.findall(r"(?m)^\s*Tests:?\s.*", output)[-1:]
        or re.findall(r"(?m)^.*\d+ (?:passed|failed|errors?)\b.* in [\d.]+s.*", output)[-1:]
    )
    if summaries:
        passed, failed = (re.findall(rf"(\d+) (?:{word})", " ".join(summaries)) for word in ("passed", "failed|error"))
        return sum(map(int, passed)), sum(map(int, failed))
    verdicts = re.findall(r"(?m)^--- (PASS|FAIL)", output)
    packages = re.findall(r"(?m)^(ok|FAIL)[ \t]+\S", output)
    return verdicts.count("PASS") or packages.count("ok"), verdicts.count("FAIL") or packages.count("FAIL")
