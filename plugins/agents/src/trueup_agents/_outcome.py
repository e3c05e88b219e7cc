"""Waits for an agent, and words the ways in which it can fail."""

import re

import anyio
from anyio.to_thread import run_sync
from attrs import frozen

from trueup import Child, TrueupError
from trueup_agents._watch import Watch

_MAX_OUTPUT = 32 << 20
_PATIENCE = 10  # seconds of silence after which a request to log in is taken to be waiting for an answer
_LONGEST_GREETING = 20  # lines
_NOT_FOUND = 127
_ALL_LINES = 1_000_000  # more than a child keeps
_ASKS_FOR_LOGIN = re.compile(
    r"(?<![\"'>])"  # not in quoted source
    r"(not (logged|signed) in|please (run /login|(log|sign) ?in|authenticate|set an auth method)"
    r"|(authentication|authorization|login|sign-in) (is )?required|opening authentication page"
    r"|waiting for (authentication|authorization|login)|(enter|paste) (the|your) authori[sz]ation code"
    r"|(visit|open) .{0,80}to (log ?in|sign in|authenticate|authorize))",
    re.IGNORECASE,
)
_LOGIN_REFUSED = re.compile(
    r"(?<!:)\b401\b|unauthori[sz]ed|(invalid|missing|incorrect) (x-)?api.key|api.key (is )?(not valid|missing)",
    re.IGNORECASE,
)
_ACCOUNT_REFUSED = re.compile(r"\bIneligibleTierError\b")  # Gemini CLI's, above a stack trace of any length
_MORE_TIME = "Raise 'agent.timeout' in the config, or give it a smaller task."


@frozen(kw_only=True)
class Vigil:
    name: str
    login: str
    """How to log in."""
    cut_off: str | None
    """A pattern for what it prints when it gives up on a turn."""
    prompt: str
    timeout: float
    edits: Watch
    """Watches the private copy for edits."""

    async def keep(self, child: Child) -> None:
        """Wait for the agent, and raise if it does not end well."""
        code = None
        with anyio.move_on_after(self.timeout):
            code = await self._wait(child)
        if code and (self._said(child, _ASKS_FOR_LOGIN) or self._said(child, _LOGIN_REFUSED)):
            raise self._not_logged_in(child)
        if code and self._said(child, _ACCOUNT_REFUSED, _ALL_LINES):
            raise self._not_logged_in(child)
        if code is not None and self.cut_off and self._said(child, re.compile(self.cut_off), _ALL_LINES):
            raise self._error(child, f"ran out of time, and cut its turn off. {_MORE_TIME}")
        if not code and await self._is_at_login(child):
            raise self._not_logged_in(child)
        if code is None:
            raise self._error(child, f"did not finish in {self.timeout:g} seconds, and was stopped. {_MORE_TIME}")
        if code == _NOT_FOUND:
            raise self._error(child, "needs a program that was not found. Install it, or correct the command.")
        if code:
            how = f"exited with code {code}" if code > 0 else f"was killed by signal {-code}"
            raise self._error(child, f"{how}. Check that it works when you run it yourself.")

    async def _wait(self, child: Child) -> int:
        printed, since, examined = 0, anyio.current_time(), False
        while True:
            with anyio.move_on_after(0.3):
                return await child.wait()
            if child.printed > _MAX_OUTPUT:
                advice = "It may be stuck in a loop: run it yourself to see."
                raise self._error(child, f"printed over {_MAX_OUTPUT >> 20} MiB, and was stopped. {advice}")
            if child.printed != printed:
                printed, since, examined = child.printed, anyio.current_time(), False
            elif not examined and anyio.current_time() - since > _PATIENCE:
                examined = True
                if await self._is_at_login(child):
                    raise self._not_logged_in(child)

    async def _is_at_login(self, child: Child) -> bool:
        """Whether the agent asks for a login. Not if it said much, edited files or is quoting its prompt."""
        lines = child.output(_LONGEST_GREETING + 1).splitlines()
        requests = [match[0].lower() for line in lines if (match := _ASKS_FOR_LOGIN.search(line))]
        asks = len(lines) <= _LONGEST_GREETING and any(request not in self.prompt.lower() for request in requests)
        return asks and not await run_sync(self.edits.changed)

    def _said(self, child: Child, pattern: re.Pattern[str], lines: int = 6) -> bool:
        # Some agents echo the prompt, which may quote a login page.
        return any(pattern.search(line) and line not in self.prompt for line in child.output(lines).splitlines())

    def _not_logged_in(self, child: Child) -> TrueupError:
        return self._error(child, f"is not logged in. {self.login}, then try again.")

    def _error(self, child: Child, what: str) -> TrueupError:
        output = child.output(10)
        return TrueupError(f"The worker '{self.name}' {what}" + (f"\nIts last output:\n{output}" if output else ""))
