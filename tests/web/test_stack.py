"""What is read from a project's files. fresh_apps.py serves real ones."""

import json
import sys

import pytest

from support import write_files
from trueup import Call, TrueupError
from trueup._gates.path_gate import judge_path
from trueup._plugins.registry import Plugins
from trueup_runs._plan.resolve import config_of
from trueup_web._detect.routes import of_html


def package(dependencies="", **scripts):
    return json.dumps({"scripts": scripts, "devDependencies": dict.fromkeys(dependencies.split(), "*")})


def empty(names):
    return dict.fromkeys(names.split(), "")


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


VITE = {"package.json": package("vite react", dev="vite"), "index.html": ""}
NEXT = {"package.json": package("next react", dev="next dev", start="next start")}
NUXT = {"package.json": package("nuxt vue", dev="nuxt dev")}
KIT = {"package.json": package("vite svelte @sveltejs/kit", dev="vite dev")}
ASTRO = {"package.json": package("astro", dev="astro dev", start="astro dev")}
ANGULAR = {"package.json": package("@angular/core", start="ng serve")}
EXPO = {"package.json": package("expo react", start="expo start", web="expo start --web")}
CRA = {"package.json": package("react-scripts", start="react-scripts start")}
IONIC = {"package.json": package("@ionic/react vite", dev="vite")}
FLUTTER = {"pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter\n", "web/index.html": ""}
WORKSPACE = {"package.json": '{"workspaces": ["*/*"], "scripts": {"dev": "turbo dev"}, "dependencies": {"vite": "*"}}'}


@pytest.fixture
def stack(tmp_path, hooks):
    def detect(files, at="."):
        write_files(tmp_path, {".git/HEAD": ""} | files)
        return hooks.trueup_stack(project=tmp_path / at)

    return detect


@pytest.mark.parametrize(
    ("files", "framework", "platform", "command"),
    [
        (VITE, "vite-react", "web", "npm run dev"),
        ({"package.json": package("vite vue", serve="vite")}, "vite-vue", "web", "npm run serve"),
        ({"package.json": package("vite svelte", start="vite preview")}, "vite-svelte", "web", "npx --no-install vite"),
        (NEXT, "next", "web", "npm run dev"),
        ({"package.json": package("next", start="next start")}, "next", "web", "npx --no-install next dev"),
        ({"package.json": package("next", **{"my dev": "next"})}, "next", "web", "npm run 'my dev'"),
        (NUXT, "nuxt", "web", "npm run dev"),
        (KIT, "sveltekit", "web", "npm run dev"),
        (ASTRO, "astro", "web", "npm run dev"),
        (ANGULAR, "angular", "web", "npm run start -- --port 4200"),
        (CRA, "cra", "web", "PORT=3000 npm run start"),
        (EXPO, "expo", "expo-web", "npm run web -- --port 8081"),
        (IONIC, "ionic", "ionic", "npm run dev"),
        ({"package.json": package("express", start="node app.js")}, "", "web", "npm run start"),
        ({"package.json": "\ufeff" + NEXT["package.json"].replace(" {", "\r\n{")}, "next", "web", "npm run dev"),
    ],
)
def test_frameworks(stack, files, framework, platform, command):
    found = stack(files)
    assert (found.framework, found.config.platform, found.config.serve.cmd) == (framework, platform, command)


@pytest.mark.parametrize("manifest", ["[]", '{"scripts": null}', '{"scripts": {"dev": 3}}', package(test="jest")])
def test_a_package_that_serves_nothing_is_no_app(stack, manifest):
    assert stack({"package.json": manifest}) is None
    assert stack({"public/index.html": ""}).folder == "public"


@pytest.mark.parametrize(
    ("files", "command", "url"),
    [
        ({"package.json": package("next", dev="next dev -p 4000")}, "npm run dev -- --port 4000", ":4000"),
        ({"package.json": package("next", dev='run "next dev -p 4000" "api"')}, "npm run dev", None),
        (
            VITE | {"vite.config.ts": "{ port: 3001, strictPort: true }", "yarn.lock": ""},
            "yarn run dev --port 3001",
            ":3001",
        ),
        (VITE | {"vite.config.ts": "// strictPort: true\n/* base: '/old/', */"}, "npm run dev", None),
        (VITE | {"vite.config.js": "export default {\r\n  base: '/shop/'\r\n}"}, "npm run dev", "/shop/"),
        (NUXT | {"nuxt.config.ts": "{ app: { head: { a: [{}] }, baseURL: '/shop/' } }"}, "npm run dev", "/shop/"),
        (NUXT | {"nuxt.config.ts": "{ app: { head: {} }, auth: { baseURL: '/api' } }"}, "npm run dev", None),
        (ANGULAR | {"angular.json": '{"options": {"port": 4300}}'}, "npm run start -- --port 4300", ":4300"),
        ({"package.json": package("react-scripts", start="PORT=1 react-scripts start")}, "npm run start", None),
    ],
)
def test_a_port_is_named_only_where_a_busy_one_would_stop_the_server(stack, files, command, url):
    serve = stack(files).config.serve
    assert (serve.cmd, serve.url) == (command, f"http://localhost{url}" if url else "")


@pytest.mark.parametrize(
    ("files", "manager"),
    [
        (empty("pnpm-lock.yaml"), "pnpm"),
        (empty("yarn.lock"), "yarn"),
        (empty("bun.lockb"), "bun"),
        (empty("yarn.lock apps/web/package-lock.json"), "npm"),
        ({"package.json": '{"packageManager": "yarn@4.1.0"}', "package-lock.json": ""}, "yarn"),
        ({"package.json": '{"packageManager": "rm -rf@1"}'}, "npm"),
        (empty("yarn.lock apps/.git/HEAD"), "npm"),
    ],
)
def test_the_nearest_sign_in_the_repository_names_the_package_manager(stack, files, manager):
    found = stack(inside("apps/web", VITE) | files, "apps/web")
    assert (found.package_manager, found.config.serve.cmd) == (manager, f"{manager} run dev")


def test_a_monorepo_is_its_one_app(stack):
    others = inside("packages/ui", {"package.json": package("vite next", dev="vite build --watch")})
    others |= inside("apps/api", {"package.json": package("express", dev="node .")}) | inside("examples/a", VITE)
    found = stack(WORKSPACE | others | inside("apps/my web", NEXT | empty("app/page.tsx app/a/page.tsx")))
    assert (found.folder, found.routes) == ("apps/my web", ("/", "/a"))
    assert found.config.serve.cmd == "cd './apps/my web' && npm run dev"
    paths = ["apps/my web/app/page.tsx", "apps/my web/app/api/x.tsx", "apps/api/x.css"]
    assert [judge_path(path, found.config).action for path in paths] == ["allow", "deny", "deny"]


@pytest.mark.parametrize("top", [WORKSPACE, {}])
def test_several_apps_are_listed(stack, top):
    with pytest.raises(TrueupError, match="2 apps: apps/admin, apps/shop"):
        stack(top | inside("apps/shop", NEXT) | inside("apps/admin", VITE))
    assert stack({}, "apps/shop").framework == "next"


def test_an_app_is_not_taken_for_its_docs(stack):
    assert stack(VITE | inside("docs", ASTRO) | empty("pnpm-workspace.yaml")).framework == "vite-react"


@pytest.mark.parametrize(
    ("files", "allowed", "denied", "ambiguous"),
    [
        (VITE, "src/a.scss src/App.tsx index.html", "src/api/a.tsx src/a.ts design/home.html", "src/main.tsx"),
        (NEXT, "app/[id]/page.tsx app/page.js", "app/a/route.js pages/api/a.js", "next.config.ts"),
        (NUXT, "app/pages/a.vue", "server/a.ts", "nuxt.config.ts"),
        (KIT, "src/routes/+page.svelte", "src/routes/+page.server.ts", "src/routes/+page.ts"),
        (
            ANGULAR,
            "src/app/app.html src/app/app.ts src/a.component.ts",
            "src/app/a.service.ts",
            "src/app/app.routes.ts",
        ),
        (FLUTTER, "lib/main.dart", "lib/services/a.dart lib/a.g.dart", "pubspec.yaml"),
        (EXPO, "App.js app/index.tsx constants/theme.ts", "app/a+api.ts ios/a.css hooks/use.ts", "babel.config.js"),
        (IONIC, "src/theme/variables.css src/pages/A.tsx", "android/app/assets/public/a.css www/a.css", "src/main.tsx"),
        (empty("index.html"), "a.css a/b.html", "a.js a.min.css design/a.css", ""),
    ],
)
def test_scope(stack, files, allowed, denied, ambiguous):
    config = stack(files).config
    for action, paths in {"allow": allowed, "deny": denied, "escalate": ambiguous}.items():
        assert [path for path in paths.split() if judge_path(path, config).action != action] == []


REACT_ROUTES = """<Routes><Route path="/a" /><Route path="/u/:id" /><Route path="child" /><Route path="*" />
{/* <Route path="/old" /> */}<Route path={'/b/c'} /><Route path="/logout" /></Routes>"""
VUE_ROUTES = "createRouter({history: createWebHashHistory(), routes: [{path: '/a'}, {path: '/b', redirect: '/a'}]})"
ANGULAR_ROUTES = """import { Routes } from 'r'; export const routes = [{ path: '', component: Home },
{ children: [{ path: 'child' }], path: 'a' }, { path: 'old', redirectTo: 'a' }, { path: 'u/:id' }, { path: '**' }]"""
NESTED = """createBrowserRouter([{ path: "/", children: [{ path: "a", children: [{ path: "b" }, { path: ":id" }] },
{ path: ":lang?/c" }, { path: PATHS.x, children: [{ path: "y" }] }] }])"""
ROUTE_CONFIG = """export default [index("h.tsx"), route("a", "a.tsx"), layout("l.tsx", [route("b", "b.tsx")]),
...prefix("c", [route("d", "d.tsx"), route(":id", "i.tsx")])] satisfies RouteConfig"""
REMIX = {
    f"app/routes/{name}.tsx": "export default function Page() {}"
    for name in ("_index", "a._index", "_auth", "_auth.b", "($lang).c/route", "a_.d", "a.$id", "c/card")
}
TANSTACK = {
    f"src/routes/{number}.tsx": f"export const Route = createFileRoute('{path}')({{}})"
    for number, path in enumerate(
        ["/_auth/a", "/_auth/a/", "/(shop)/b", "/c_/d", "/e", "/e/_layout", "/(errors)/403", "/$id"]
    )
}
LOCALISED = inside("app/[locale]", empty("page.tsx a/page.tsx [id]/page.tsx"))
OTHER_ROOT = {"vite.config.js": "export default { root: './source' }"} | dict.fromkeys(
    ["source/index.html", "source/a.html"], '<script type="module" src="./a.js">'
)


@pytest.mark.parametrize(
    ("files", "routes"),
    [
        (NEXT | inside("src/app", empty("page.tsx (shop)/a/page.js [id]/page.tsx _x/page.tsx @m/b/page.tsx")), "/ /a"),
        (NEXT | inside("pages", empty("index.js _app.js 404.js api/a.js b/index.tsx b/c.tsx b.test.js")), "/ /b /b/c"),
        (NUXT | inside("app/pages", empty("index.vue a.client.vue [id].vue")), "/ /a"),
        (NUXT | {"nuxt.config.ts": "// Ours\r({ srcDir: 'client/' })", "client/pages/a.vue": ""}, "/a"),
        (KIT | inside("src/routes", empty("+page.svelte (g)/a/+page@.svelte b/+server.ts [x]/+page.svelte")), "/ /a"),
        (ASTRO | inside("src/pages", empty("index.astro café.md rss.xml.js _a.astro [...x].astro")), "/ /caf%C3%A9"),
        (EXPO | inside("app", empty("_layout.tsx (tabs)/index.tsx (tabs)/a.tsx +not-found.tsx b+api.ts")), "/ /a"),
        (VITE | {"src/App.tsx": REACT_ROUTES, "src/cookie.ts": "set({ path: '/c' })"}, "/ /a /child /b/c"),
        (VITE | {"src/router.tsx": NESTED, "src/Shop.tsx": '<Routes><Route path="cart" /></Routes>'}, "/ /a /c /a/b"),
        (VITE | {"src/App.tsx": '<Route path="/a"><Route index /><Route path="b" /></Route>'}, "/ /a /a/b"),
        (VITE | {"app/root.tsx": "", "app/routes.ts": ROUTE_CONFIG}, "/ /a /b /c/d"),
        (VITE | {"app/root.tsx": "", "app/routes/feed.ts": "export const loader = 1"} | REMIX, "/ /a /b /c /a/d"),
        (VITE | TANSTACK, "/ /a /b /c/d"),
        (NEXT | LOCALISED | empty("middleware.ts"), "/ /a"),
        (NEXT | LOCALISED | {"i18n/routing.ts": "({ defaultLocale: 'de' })"}, "/de /de/a"),
        (NEXT | empty("app/page.tsx app/docs/[[...slug]]/page.tsx"), "/ /docs"),
        (KIT | inside("src/routes/[[lang=code]]", empty("+page.svelte a/+page.svelte")), "/ /a"),
        (VITE | OTHER_ROOT, "/ /a.html"),
        (VITE | {"src/router.ts": VUE_ROUTES}, "/ /#/a"),
        (VITE | {"a/index.html": '<script type="module" src="./a.ts">', "report.html": ""}, "/ /a/"),
        (ANGULAR | {"src/app/app.routes.ts": ANGULAR_ROUTES}, "/ /a"),
        (empty("index.html a.html b/index.html 404.html design/home.html node_modules/x/a.html"), "/ /a.html /b/"),
    ],
)
def test_routes(stack, files, routes):
    assert stack(files).routes == tuple(routes.split())


def test_missing_dependencies_name_the_command_that_installs_them(tmp_path, notes):
    write_files(tmp_path, inside("web", VITE) | empty("pnpm-lock.yaml .git/HEAD"))
    with pytest.raises(TrueupError, match=r"web are not installed\. Run `pnpm install`"):
        config_of(tmp_path, Plugins(), notes.append)
    (tmp_path / "node_modules").mkdir()
    assert config_of(tmp_path / "web", Plugins(), notes.append).serve.cmd == "pnpm run dev"


@pytest.mark.anyio
@pytest.mark.parametrize(
    "files", [VITE, ANGULAR, CRA, FLUTTER, empty("index.html"), WORKSPACE | inside("apps/l'été: #1", NEXT)]
)
async def test_the_written_config_reads_back_as_the_detected_one(tmp_path, notes, files):
    write_files(tmp_path, files | empty("node_modules/.keep design/home.html"))
    plugins = Plugins()
    detected = config_of(tmp_path, plugins, notes.append, survey=True)
    await plugins.tool("ui_init")(Call(plugins, print), {"project_dir": str(tmp_path)})
    assert sys.executable not in (tmp_path / "trueup.yaml").read_text()
    assert config_of(tmp_path, plugins, notes.append, survey=True) == detected
    assert notes == []


DJANGO_URLS = """
path("about/", views.about),
path("accounts/logout/", views.leave),
path("bye/", LogoutView.as_view()),
path("blogout/", views.blog),
"""
FLASK_APP = """app = Flask(__name__)
@app.get("/about/")
def about(): ...
@app.route("/bye")
@login_required
def log_out(): ...
@app.get("/blogout/")
def blog(): ...
"""
RAILS_ROUTES = """  get "about/" => "pages#about"
  get "bye" => "sessions#destroy"
  get "users/sign_out"
  get "blogout/"
"""


@pytest.mark.parametrize(
    "files",
    [
        {"manage.py": "django", "shop/settings.py": "", "shop/urls.py": DJANGO_URLS},
        {"app.py": FLASK_APP},
        {"bin/rails": "", "config/routes.rb": RAILS_ROUTES},
        empty("index.html about/index.html blogout/index.html logOff/index.html auth/sign-out/all.html"),
    ],
)
def test_no_page_that_logs_out_is_a_route(stack, files):
    assert set(stack(files).routes) - {"/"} == {"/about/", "/blogout/"}


def test_a_servers_template_is_no_page_but_a_page_that_quotes_one_is(tmp_path):
    tag = "\n{% load static %}\n"
    write_files(tmp_path, {"index.html": f"<pre>{tag}</pre>", "src/base.html": f"{tag}<p>"})
    assert list(of_html(tmp_path)) == ["/"]


def test_tanstack_start_is_an_app_and_not_its_storybook(stack):
    files = {"package.json": package("vite @tanstack/react-start", dev="vite dev")}
    assert stack(files | empty("src/routes/__root.tsx .storybook/main.ts")).config.serve.cmd == "npm run dev"


def test_an_nx_workspace_is_not_served_from_its_root(stack):
    projects = dict.fromkeys(["apps/shop/project.json", "apps/shop-e2e/project.json"], '{"projectType": "application"}')
    with pytest.raises(TrueupError, match=r"with the apps shop\. .*nx serve shop"):
        stack({"package.json": package("next"), "nx.json": "{}"} | projects)


def test_storybook_for_angular_is_started_by_its_builder(stack):
    files = {"package.json": package("@angular/core", storybook="ng run kit:storybook"), ".storybook/main.ts": ""}
    assert stack(files).config.serve.cmd == "npm run storybook -- --port 6006 --ci --disable-telemetry"
