"""`trueup hook`: hears from Claude Code, and tells the hub. It starts nothing, and never fails the agent."""

import json
from pathlib import Path

from trueup_canvas._claude_code.standup import report_of
from trueup_canvas._client import Hub, running
from trueup_canvas._home import canvas_of
from trueup_canvas._model.extensions import Json

FILE_TOOLS = ("Read", "Write", "Edit", "MultiEdit", "NotebookEdit")
_SECONDS = 3
_MAX_NOTES = 10


def hear(event: Json) -> Json | None:
    """Handle one of Claude Code's events. Returns what to print for the agent, if anything."""
    if not (hub := running()):
        return None
    name, folder = event["hook_event_name"], Path(event.get("cwd") or Path.cwd())
    if name in ("UserPromptSubmit", "SessionStart"):
        if notes := hub.ask("pending", _SECONDS, canvas=canvas_of(folder))["pendingQuestions"]:
            return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": _reminder(notes)}}
    elif name == "PostToolUse" and event["tool_name"] in FILE_TOOLS:
        _play(hub, event, folder)
    # An agent with no type is one of Claude Code's own.
    elif name == "Stop" or (name == "SubagentStop" and event.get("agent_type")):
        hub.ask(
            "report", _SECONDS, canvas=canvas_of(folder), report=report_of(event, folder) | {"agent": _agent(event)}
        )
    return None


def _agent(event: Json) -> str:
    return str(event.get("agent_type") or f"claude-{str(event.get('session_id', ''))[:4]}".rstrip("-"))


def _play(hub: Hub, event: Json, folder: Path) -> None:
    given, outcome = event["tool_input"], event.get("tool_response")
    is_new = isinstance(outcome, dict) and outcome.get("type") == "create"
    action = "read" if event["tool_name"] == "Read" else "create" if is_new else "edit"
    file = (folder / (given.get("file_path") or given["notebook_path"])).resolve()
    hub.ask("scene", _SECONDS, agent=_agent(event), action=action, file=str(file))


def _reminder(notes: list[Json]) -> str:
    lines = [
        f"{len(notes)} {'note is' if len(notes) == 1 else 'notes are'} waiting on the canvas. "
        "read_canvas says what each points at; answer with reply_annotation."
    ]
    for note in notes[:_MAX_NOTES]:
        where = f" on {json.dumps(note['target']['title'], ensure_ascii=False)}" if note["target"] else ""
        lines.append(f"- {note['id']}{where}: {json.dumps(note['text'][:300], ensure_ascii=False)}")
    return "\n".join(lines)
