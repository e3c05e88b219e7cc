"""Loads the library that reads source maps into a page."""

from functools import cache
from pathlib import Path

from anyio.to_thread import run_sync
from playwright.async_api import JSHandle

from trueup import Run
from trueup_web.internal import npm_files

_MANIFEST = Path(__file__).parent.with_name("npm.json")
_PACKAGES = ("resolve-uri", "sourcemap-codec", "trace-mapping")
"""Each after those that it requires."""


async def trace_mapping(beside: JSHandle, run: Run) -> JSHandle | None:
    """A handle on `@jridgewell/trace-mapping`, in the page of another handle. `None` if it cannot be had."""
    try:
        source = await run_sync(_source)
    except OSError as error:
        advice = "Go online once, or set NPM_CONFIG_REGISTRY."
        run.warn(f"React's tags are not traced, as trace-mapping could not be fetched from npm ({error}). {advice}")
        return None
    return await beside.evaluate_handle(source)


@cache
def _source() -> str:
    """A function that runs the packages as CommonJS modules, out of reach of the page's own loader."""
    folder = npm_files(_MANIFEST)
    modules = (
        f"{{ const module = {{exports: {{}}}}, exports = module.exports;\n"
        f"{(folder / name / f'{name}.umd.js').read_text('utf-8')}\n"
        f";loaded['@jridgewell/{name}'] = module.exports; }}"
        for name in _PACKAGES
    )
    start = "const loaded = {}, require = (name) => loaded[name];"
    return f"() => {{ {start} {''.join(modules)} return loaded['@jridgewell/trace-mapping']; }}"
