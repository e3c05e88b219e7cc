"""Drift in Sass, Less, components and Tailwind is found and undone in the source, with real compilers."""

import pytest

from solver.drifting import MOUNT, assert_restored, installed, places, vite_config
from support import STATIC_SERVER, write_files

pytestmark = pytest.mark.anyio

SASS = {
    "vite.config.js": vite_config(),
    "index.html": """<!doctype html><script type="module" src="/main.js"></script>
<style>
  footer { margin-top: «40px¦12px»; }
</style>
<main class="card"><h1 class="card__title">Night train</h1><p>Leaves at nine.</p>
<a class="button">Book</a> <a class="tag">Sleeper</a></main>
<aside class="note"><b>Bicycles</b> go free.</aside><p class="fare">From 49</p>
<footer style="color: «#0f766e¦#aa2200»; font-style: italic">Rail</footer>""",
    "main.js": 'import "./styles/main.scss"; import "./styles/note.less";',
    "styles/_tokens.scss": "// The brand's own.\r\n$brand: «#123a7f¦#b91c1c»;\r\n$gap: «8px¦12px» !default;\r\n"
    "$sizes: (small: «13px¦17px», large: 32px);\r\n",
    "styles/_mixins.scss": "@mixin pill($fill) {\n  display: inline-block;\n  border-radius: «6px¦14px»;\n"
    "  padding: 8px 20px;\n  background: $fill;\n}\n",
    "styles/main.scss": """@use "sass:color";
@use "sass:map";
@use "tokens" as t;
@use "mixins" as *;

body { margin: 0; font: 16px/24px sans-serif; }
.card {
  padding: t.$gap * 4; // roomy
  border: 2px solid color.adjust(t.$brand, $lightness: 20%);
  &__title {
    margin: 0 0 t.$gap;
    color: t.$brand;
    @media (min-width: 600px) { font-size: «2.5rem¦2rem»; }
  }
  p { margin: t.$gap 0 t.$gap * «3¦5»; font-size: map.get(t.$sizes, small); }
}
.button {
  @include pill(t.$brand);«
  color: #fff;¦»
}
.tag { @include pill(«#fde68a¦#a7f3d0»); font-size: map.get(t.$sizes, small); }
""",
    "styles/note.less": """@ink: «#7c2d12¦#1d4ed8»;
.boxed(@width) { border: @width solid @ink; }
.note {
  .boxed(3px);
  color: @ink;
  b { letter-spacing: «2px¦5px»; }
}
.fare { color: @ink; }
""",
}


async def test_sass_less_and_html(drifted, ui_implement, ui_review):
    project = await drifted(SASS, installed("sass", "less"))
    assert places(await ui_review(project, a11y=False)) >= {
        ("$brand", "styles/_tokens.scss:2"),
        ("@ink", "styles/note.less:1"),
        ("font-size", "styles/main.scss:13"),
        ("letter-spacing", "styles/note.less:6"),
        ("color", "index.html:8"),
    }
    result = await ui_implement(project)
    assert_restored(project, SASS)
    assert (result["match_score"], result["warnings"]) == (100, [])


VUE = {
    "vite.config.js": vite_config('import vue from "@vitejs/plugin-vue";', "vue()"),
    "index.html": MOUNT.format("js"),
    "main.js": 'import { createApp } from "vue"; import App from "./App.vue"; createApp(App).mount("#app");',
    "App.vue": """<script setup>
import Fare from "./Fare.vue";
const ink = "#334155";
</script>
<template>
  <main class="card">
    <h1 :class="$style.title">Night train</h1>
    <Fare />
    <p :style="{ fontSize: '«20px¦14px»', color: ink }">Leaves at nine.</p>
  </main>
</template>
<style scoped>
.card {
  color: v-bind(ink);
  font-family: sans-serif;
  background: «#eef2ff¦#fef9c3»;
}
.card :deep(b) { font-size: «22px¦30px»; }
</style>
<style module>
.title { letter-spacing: «1px¦4px»; }
</style>
""",
    "Fare.vue": """<template><div class="card">From <b>49</b></div></template>
<style scoped lang="scss">
$edge: «#f59e0b¦#22c55e»;
.card {
  border: 2px solid $edge;
  padding: «16px¦28px»;
  b { color: $edge; }
}
</style>
""",
}


async def test_vue_blocks_and_bound_styles(drifted, ui_implement):
    project = await drifted(VUE, installed("vue", "@vitejs/plugin-vue", "sass"))
    result = await ui_implement(project)
    assert_restored(project, VUE)
    assert (result["match_score"], result["warnings"]) == (100, [])


# In this serif, a line that is a hair under 40 px high moves the heading by a whole pixel.
CLASSES = """<main class="«p-8¦p-4» «bg-indigo-50¦bg-amber-100» md:«text-center¦text-left»">
<h1 class="«text-4xl¦text-2xl» font-serif font-bold text-brand">Night train</h1>
<ul class="«space-y-4¦space-y-1»">
  <li class="border «border-gray-300¦border-red-500» px-4 py-2">Seat</li>
  <li class="border border-gray-300 px-4 py-2« uppercase¦»">Couchette</li>
  <li class="border border-gray-300 px-4 py-2">Sleeper</li>
</ul>
<p class="«mt-6¦mt-10» «rounded-xl¦rounded-sm» bg-brand «text-[#fedcba]¦text-white»">Book</p>
</main>"""
REACT = {
    "vite.config.js": vite_config('import tailwind from "@tailwindcss/vite";', "tailwind()"),
    "index.html": MOUNT.format("jsx"),
    "app.css": '@import "tailwindcss";\n\n@theme {\n  --color-brand: «#123a7f¦#b91c1c»;\n  --color-idle: #000;\n}\n',
    "fare.module.css": ".fare {\n  @apply italic;\n  color: «#0f766e¦#9333ea»;\n}\n",
    "main.jsx": """import { createRoot } from "react-dom/client";
import "./app.css";
import styles from "./fare.module.css";

const isLate = true;
createRoot(document.getElementById("app")).render(<>
"""
    + CLASSES.replace("class=", "className=")
    + """
<p className={styles.fare} style={{ fontSize: «20¦28», opacity: isLate ? 1 : 0.5 }}>From 49</p>
<p className={`italic ${isLate ? "«text-red-700¦text-sky-500»" : "text-green-700"}`}>Late</p>
</>);
""",
}


async def test_tailwind_4_modules_and_style_objects_in_react(drifted, ui_implement, ui_review):
    project = await drifted(REACT, installed("react", "react-dom", "tailwindcss", "@tailwindcss/vite"))
    assert places(await ui_review(project, a11y=False)) >= {
        ("--color-brand", "app.css:4"),
        ("text-transform", "main.jsx:11"),
        ("color", "fare.module.css:3"),
        ("font-size", "main.jsx:16"),
    }
    result = await ui_implement(project)
    assert_restored(project, REACT)
    assert (result["match_score"], result["warnings"]) == (100, [])


THIRD = {
    "vite.config.js": vite_config(
        'import tailwind from "tailwindcss";', "", "css: { postcss: { plugins: [tailwind] } }"
    ),
    "tailwind.config.js": 'export default { content: ["index.html"],'
    """theme: { extend: { // "quoted" { in a comment
      colors: { brand: { DEFAULT: "«#123a7f¦#b91c1c»", 'deep-sea': '#123' } },
      spacing: { gutter: "«1.5rem¦2.5rem»" } } } };""",
    "app.css": "@tailwind base;\n@tailwind utilities;\n",
    "index.html": '<!doctype html><link rel="stylesheet" href="/app.css">\n'
    + CLASSES.replace("bg-brand", "«bg-brand¦bg-pink-600»")
    + '<p class="px-gutter text-brand">Rail</p><p class="mt-gutter border border-brand">Road</p>',
}


async def test_tailwind_3_and_its_config(drifted, ui_implement, ui_review):
    project = await drifted(THIRD, {"tailwindcss": "tailwindcss3"}, allow=["index.html", "tailwind.config.js"])
    assert ("theme.colors.brand.DEFAULT", "tailwind.config.js:2") in places(await ui_review(project, a11y=False))
    result = await ui_implement(project, max_iters=1)
    assert_restored(project, THIRD)
    assert (result["match_score"], result["warnings"]) == (100, [])


PLUGIN = '''
import re
from trueup import Writer, hookimpl

@hookimpl
def trueup_writers(file, text):
    """A line of a .sss file is `selector property value`. This writer has a fault: it spoils paddings."""
    if file.suffix == ".sss":
        def write(css):
            return re.sub(r"(\\S+) {(\\S+): (.*)}", r"\\1 \\2 \\3", css).replace("padding 24px", "display none")
        styles = re.sub(r"(\\S+) (\\S+) (.*)", r"\\1 {\\2: \\3}", text)
        return [Writer(start=0, end=len(text), styles=styles, write=write)]
'''
OWN_LANGUAGE = {
    "look.sss": "h1 color «#123a7f¦#b91c1c»\nmain padding «24px¦8px»\np font-size «20px¦12px»\n",
    "build.sh": r"sed -E 's/([^ ]+) ([^ ]+) (.*)/\1 {\2: \3}/' look.sss > look.css"
    "\necho '/*# sourceMappingURL=look.css.map */' >> look.css",
    "look.css.map": '{"version": 3, "sources": ["look.sss"], "mappings": ""}',
    "index.html": '<!doctype html><link rel="stylesheet" href="look.css">'
    "<main><h1>Night train</h1><p>Leaves at nine.</p></main>",
}


async def test_a_plugins_writer_is_used_and_its_bad_edit_loses_no_other(drifted, ui_implement, tmp_path, monkeypatch):
    metadata = {"METADATA": "Name: sss\nVersion: 1\n", "entry_points.txt": "[trueup]\nsss = sss_writer\n"}
    write_files(tmp_path / "site", {"sss_writer.py": PLUGIN} | {f"sss-1.dist-info/{k}": v for k, v in metadata.items()})
    monkeypatch.syspath_prepend(tmp_path / "site")
    serve = {"cmd": STATIC_SERVER, "reload_cmd": "sh build.sh"}
    project = await drifted(OWN_LANGUAGE, serve=serve, allow=["*.sss"], unguarded=["*.sss"])
    result = await ui_implement(project, max_iters=1)
    assert (project / "look.sss").read_text() == "h1 color #123a7f\nmain padding 8px\np font-size 20px\n"
    assert result["files_changed"] == ["look.sss"]
    assert "look.sss:2" in {finding["source"] for finding in result["findings"]}
