"""Apps whose pages come from a server, and Storybook."""

import os
import sys
from pathlib import Path

import pytest

from support import write_files
from trueup import Writer
from trueup_styles._css.template_tags import without_tags
from trueup_web._detect.stack import recognise
from trueup_web._detect.storybook import stories_of

DJANGO = {
    "manage.py": "import os, sys\nfrom django.core.management import execute_from_command_line\n"
    "os.environ['DJANGO_SETTINGS_MODULE'] = 'site_.settings'\nexecute_from_command_line(sys.argv)\n",
    "site_/settings.py": "DEBUG, SECRET_KEY, ROOT_URLCONF = True, 'test', 'site_.urls'\n"
    "TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'DIRS': ['templates']}]\n",
    "site_/urls.py": "from django.urls import path\nfrom django.views.generic import TemplateView\nurlpatterns = [\n"
    "    path('', TemplateView.as_view(template_name='home.html')),\n]\n",
    "templates/home.html": "<!doctype html><style>h1 { padding: 8px; color: {{ ink|default:'navy' }}; }</style>"
    "<h1 data-at='{% now \"u\" %}'>Shop</h1>",
    "design/home.html": "<!doctype html><style>h1 { padding: 24px; color: navy }</style><h1>Shop</h1>",
}
STORIES = {
    "package.json": '{"devDependencies": {"storybook": "10", "vite": "8"}}',
    ".storybook/main.ts": 'export default { stories: ["../src/**/*.stories.@(js|tsx)"] };',
    "src/ui/Button/Button.stories.tsx": "export default { args: { title: 'No' } };\nexport const WithIcon2x = {};",
    "src/Card.stories.js": "const meta = { title: 'Shop/Price card', excludeStories: /Data$/ };\n"
    "export default meta;\nexport const mockData = {};\nexport const Primary = {};",
}


@pytest.mark.parametrize(
    ("files", "framework", "command", "routes"),
    [
        (DJANGO, "django", "manage.py runserver", ("/",)),
        (
            {"app.py": "app = Flask(__name__)\n@app.route('/faq')\n@app.get('/u/<id>')"},
            "flask",
            "--app app.py",
            ("/faq",),
        ),
        (
            {"bin/rails": "", "config/routes.rb": 'draw do\n  get "about"\nend'},
            "rails",
            "rails server",
            ("/", "/about"),
        ),
        ({"artisan": "", "package.json": '{"devDependencies": {"vite": "8"}}'}, "laravel", "artisan serve", ("/",)),
        (
            STORIES,
            "storybook",
            "storybook dev",
            ("/iframe.html?id=shop-price-card--primary", "/iframe.html?id=ui-button--with-icon-2-x"),
        ),
    ],
)
def test_it_is_recognised_with_its_routes(tmp_path, files, framework, command, routes):
    write_files(tmp_path, files)
    stack = recognise(tmp_path)
    assert (stack.framework, command in stack.config.serve.cmd, stack.routes) == (framework, True, routes)


@pytest.mark.parametrize(
    ("code", "ids"),
    [
        ("const all: Meta<A> = { title: 'Café/A' };\nexport default all;\nexport const B = {};", ["kit-café-a--b"]),
        ("const t = 'T';\nexport default { title: t } satisfies M;\nconst A = {};\nexport { A as B };", ["kit-t--b"]),
        ("export default { excludeStories: ['data'] };\nexport const data = 1, a = {};", ["kit-card--a"]),
        ("export default { includeStories: /^[A-Z]/, id: 'x' };\nexport const a = 1, B = {};", ["x--b"]),
        ("const m = preview.meta({ title: 'T' });\nexport const a = 1, B = m.story();", ["kit-t--b"]),
        ("export default {};\nexport type P = {};\n// export const Old = {};", []),
    ],
)
def test_stories_have_the_ids_that_storybook_gives(tmp_path, code, ids):
    main = "export default { stories: [{ titlePrefix: 'Kit', directory: '../lib', files: '*.stories.{js,tsx}' }] };"
    write_files(tmp_path, {".storybook/main.ts": main, "lib/Card.stories.tsx": code})
    assert list(stories_of(tmp_path)) == [f"/iframe.html?id={key}" for key in ids]


@pytest.mark.anyio
async def test_a_story_is_awaited_and_only_storybook_says_that_it_failed(make_site, ui_review):
    """The pages stand in for Storybook's, with its classes and its record of a story's phase."""
    pages = {
        "plays.html": "<h1>404</h1><script>const currentRender = { phase: 'playing' };"
        "window.__STORYBOOK_PREVIEW__ = { currentRender };"
        "setTimeout(() => { currentRender.phase = 'finished'; document.body.append('Played') }, 1500)</script>",
        "played.html": "<h1>404</h1>Played",
        "throws.html": '<body class="sb-show-errordisplay"><div class="sb-errordisplay">'
        '<h1 id="error-message">No price</h1><p>Common causes</p></div>',
        "index.html": '<p>Stories</p><iframe id="storybook-preview-iframe"></iframe>',
    }
    routes = {"plays": "/plays.html", "throws": "/throws.html", "manager": "/?path=/story/card--wide"}
    targets = [{"name": name, "route": route, "design_ref": "played.html"} for name, route in routes.items()]
    result = await ui_review(make_site(pages, targets=targets))
    assert result["scores"] == {"plays": 100}
    thrown, manager = (each["reason"] for each in result["failed"])
    assert thrown.endswith("No price")
    assert "/iframe.html?id=card--wide" in manager


@pytest.mark.anyio
async def test_a_django_template_is_repaired_with_no_config(tmp_path, ui_implement, monkeypatch):
    """Django keeps templates in memory until its watcher, which polls, has seen the edit."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    write_files(tmp_path, DJANGO)
    result = await ui_implement(tmp_path)
    assert (tmp_path / "templates/home.html").read_text() == DJANGO["templates/home.html"].replace("8px", "24px")
    assert result["match_score"] == 100


@pytest.mark.parametrize(
    "css",
    [
        "a { top: 0; color: {{ tint }}; left: 0 }",
        "{% if a %}\r\na { top: 0 }\r\n{% endif %}",
        "a { top: 0; background: url(<%= path 'a;b' %>) }",
        "@if ($dark)\n.{{ $name }} { top: 0 }\n@endif\n",
    ],
)
def test_template_tags_are_hidden_from_the_parser_and_come_back(css):
    writer = without_tags(Writer(start=0, end=len(css), styles=css))
    assert [word for word in ("{{", "{%", "<%", "@if", "color", "url") if word in writer.styles] == []
    assert writer.styles.count("\n") == css.count("\n")
    assert writer.write(writer.styles.replace("top: 0", "top: 4px")) == css.replace("top: 0", "top: 4px")


def test_svelte_stories_are_found(tmp_path):
    code = """<script module>const { Story } = defineMeta({ title: 'Kit/Card', component: Card });</script>
<Story name="With icon" args={{ wide: true, onclick: () => {} }} /><!-- <Story name="Old" /> -->
<Story name="½ size" exportName="Half"><Card /></Story>"""
    write_files(tmp_path, {"src/Card.stories.svelte": code})
    assert list(stories_of(tmp_path)) == ["/iframe.html?id=kit-card--with-icon", "/iframe.html?id=kit-card--half"]
