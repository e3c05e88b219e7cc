"""`load_script` runs each form of module, in a page that forbids scripts."""

import pytest

from support import write_files
from trueup import TrueupError
from trueup_web import load_script

pytestmark = pytest.mark.anyio

LIBRARY = {
    "lib.js": "export const one = 1; export default 2; export let count = 0; export function add() { count++ }",
    "plain.js": "export const one = 1; export default function () { return 2 }",
    "effect.js": "globalThis.effect = (globalThis.effect ?? 0) + 1",
    "data.json": '{"n": 3}',
    "even.js": "import { odd } from './odd.js'; export function even(n) { return !n || odd(n - 1) }",
    "odd.js": "import { even } from './even.js'\nexport function odd(n) { return !!n && even(n - 1) }\neven(0)",
}
FORMS = [
    ("const a = 1; export { a as value }", 1),
    ("import two, { one as a /* 1 */ } from './plain.js'\nexport const value = [a, two()]", [1, 2]),
    ("import * as all from './lib.js'; export var value = all.default", 2),
    ("import './effect.js'; import './effect.js'; export const value = effect", 1),
    ("export { default as value } from './lib.js'", 2),
    ("export * as value from './data.json' with { type: 'json' }", {"default": {"n": 3}}),
    ("import data from './data.json' with { type: 'json' }; export const value = data.n", 3),
    ("export const { a: [value = 4], ...rest } = { a: [] }, other = 5", 4),
    ("import { count, add } from './lib.js'; add(); export const value = count", 1),
    ("import { even } from './even.js'; export const value = even(4)", True),
    ("export const value = (await import('./plain.js')).one", 1),
    ("#!/usr/bin/env node\nexport const value = import.meta.url.endsWith('.js')", True),
    ("export const é = 'é', value = é + `\nexport const b = 1`", "é\nexport const b = 1"),
    ("export default class Named {}\nexport const value = [Named.name, this === undefined]", ["Named", True]),
]


@pytest.fixture
async def page(page):
    await page.set_content("""<meta http-equiv="Content-Security-Policy" content="default-src 'none'">""")
    return page


async def test_each_form_of_module(page, tmp_path):
    write_files(tmp_path, LIBRARY | {f"{number}.js": source for number, (source, _) in enumerate(FORMS)})
    for number, (source, value) in enumerate(FORMS):
        script = await load_script(page, tmp_path / f"{number}.js")
        assert await script.evaluate("script => script.value") == value, source

    write_files(tmp_path, {"all.js": "export * from './lib.js'; export const one = 'own'"})
    script = await load_script(page, tmp_path / "all.js")
    assert await script.evaluate("all => [Object.keys(all).sort(), all.one]") == [["add", "count", "one"], "own"]


@pytest.mark.parametrize("path", ["lodash", "./gone.js"])
async def test_an_import_of_no_file_is_named(tmp_path, path):
    write_files(tmp_path, {"main.js": f"import '{path}'"})
    with pytest.raises(TrueupError, match=f"main.js imports '{path}'"):
        await load_script(None, tmp_path / "main.js")
