"""What is known of each framework: how to tell it, how it is served, and which of its files are about looks."""

from collections.abc import Callable, Iterable
from pathlib import Path

from attrs import evolve, frozen

from trueup_web._detect.routes import (
    of_angular,
    of_astro,
    of_expo,
    of_html,
    of_next,
    of_nuxt,
    of_router,
    of_sveltekit,
    of_vite,
)

STYLES = "**/*.{css,scss,sass,less,styl}"
DENIED = (
    "**/api/**",
    "**/server/**",
    "**/backend/**",
    "**/*.{server,test,spec}.*",
    "**/{dist,build,vendor}/**",
    "**/*.min.css",
    "/{design,designs}/**",
)
_CSS_IN_JS = "**/{theme,*Theme,colors,palette,style,styles,styled,*.styles,*.styled,{theme,themes}/**/*}.{js,ts}"
_ENTRIES = ("src/{main,index}.{js,jsx,ts,tsx}", "**/*.config.*")
NAMED_PORT = r"(?:--port[ =]+|\s-p\s*|\bPORT=)(\d+)"


@frozen(kw_only=True)
class Framework:
    id: str = ""
    name: str
    package: str = ""
    """The dependency by which the framework is recognised."""
    command: str = ""
    """The command that starts its dev server, for an app with no script that does."""
    pattern: str = "(?!)"
    """A regular expression that finds that command in a script."""
    settings: tuple[str, ...] = ()
    base_key: str = ""
    """A regular expression for the setting that moves the app under a path."""
    port: int | None = None
    quits_if: str = "(?!)"
    """Matches the script or settings if a busy port makes the server quit, and not move to the next."""
    port_option: str = "--port"
    """The option that sets the port, or the name of an environment variable that does."""
    platform: str = "web"
    seconds: int = 60
    allow: tuple[str, ...] = (STYLES, "**/*.{html,jsx,tsx,vue,svelte}", _CSS_IN_JS)
    deny: tuple[str, ...] = ()
    ambiguous: tuple[str, ...] = _ENTRIES
    routes: Callable[[Path], Iterable[str]] = of_router


NODE = Framework(name="a Node app")
FILES = Framework(
    id="static", name="a static site", seconds=30, allow=(STYLES, "**/*.html"), ambiguous=(), routes=of_html
)
FLUTTER = Framework(
    id="flutter",
    name="a Flutter web app",
    # A build, unlike `flutter run`, has no DEBUG banner, and loads as a few files and not as hundreds.
    command="flutter build web --no-web-resources-cdn",
    platform="flutter-web",
    seconds=300,
    allow=("lib/**/*.dart",),
    deny=("**/{services,repositories,data,models}/**", "**/*.{g,freezed}.dart"),
    ambiguous=("/pubspec.yaml",),
    routes=lambda _: (),
)
VITE = Framework(
    id="vite",
    name="a Vite app",
    package="vite",
    command="vite",
    pattern=r"vite(?: dev| serve)?(?= -|\s*$|\s*[&;\"'])",
    settings=("vite.config.*",),
    base_key="base",
    port=5173,
    quits_if=r"--strictPort|strictPort\s*:\s*true",
    routes=of_vite,
)
_COMPONENTS_IN_JS = "**/{app,pages,components,screens}/**/*.js"
_THEMES = "**/{theme,Theme,colors,Colors,styles,*.styles}.{js,ts}"
_SAME_LEVEL = r"(?:[^{}]|\{" * 4 + r"[^{}]" + r"*\})" * 4
"""A character of an object's text, or a whole object inside it."""
NATIVE_SHELLS = ("/{ios,android}/**",)

# In order: several of them depend on Vite too.
FRAMEWORKS = (
    Framework(
        id="expo",
        name="an Expo app",
        package="expo",
        command="expo start --web",
        pattern=r"expo start\b.*--web",
        port=8081,
        quits_if="",
        platform="expo-web",
        seconds=180,
        allow=(STYLES, "**/*.{jsx,tsx}", _COMPONENTS_IN_JS, "/App.js", _THEMES),
        deny=("**/*+api.*", *NATIVE_SHELLS),
        routes=of_expo,
    ),
    Framework(
        id="next",
        name="a Next.js app",
        package="next",
        command="next dev",
        pattern=r"next(?: dev\b|(?= -|\s*$))",
        settings=("next.config.*",),
        base_key="basePath",
        port=3000,
        quits_if=NAMED_PORT,
        seconds=120,
        allow=(STYLES, "**/*.{jsx,tsx}", _COMPONENTS_IN_JS, _CSS_IN_JS),
        deny=("**/{route,actions,middleware,proxy}.{js,ts}",),
        ambiguous=("**/*.config.*",),
        routes=of_next,
    ),
    Framework(
        id="nuxt",
        name="a Nuxt app",
        package="nuxt",
        command="nuxt dev",
        pattern=r"nux[ti](?: dev\b|\s*$)",
        settings=("nuxt.config.*",),
        base_key=rf"app\s*:\s*\{{{_SAME_LEVEL}*?\bbaseURL",
        seconds=120,
        allow=(STYLES, "**/*.vue"),
        ambiguous=("**/*.config.*",),
        routes=of_nuxt,
    ),
    evolve(
        VITE,
        id="sveltekit",
        name="a SvelteKit app",
        package="@sveltejs/kit",
        settings=("vite.config.*", "svelte.config.*"),
        allow=(STYLES, "src/**/*.{svelte,html}"),
        deny=("**/+server.*",),
        ambiguous=("**/+{page,layout}.{js,ts}", "**/*.config.*"),
        routes=of_sveltekit,
    ),
    Framework(
        id="astro",
        name="an Astro site",
        package="astro",
        command="astro dev",
        pattern=r"astro dev\b",
        settings=("astro.config.*",),
        base_key="base",
        allow=(STYLES, "src/**/*.{astro,html,jsx,tsx,vue,svelte}"),
        deny=("src/{actions,middleware}/**",),
        ambiguous=("**/*.config.*",),
        routes=of_astro,
    ),
    Framework(
        id="angular",
        name="an Angular app",
        package="@angular/core",
        command="ng serve",
        pattern=r"ng (?:serve|s|dev)\b",
        settings=("angular.json",),
        port=4200,
        quits_if="",
        seconds=180,
        allow=(STYLES, "src/**/*.html", "src/**/*.{component,page}.ts", "src/app/**/*.ts"),
        deny=("**/*[.-]{service,guard,interceptor}.ts",),
        ambiguous=(*_ENTRIES, "**/*.routes.ts", "/angular.json"),
        routes=of_angular,
    ),
    Framework(
        id="cra",
        name="a Create React App project",
        package="react-scripts",
        command="react-scripts start",
        pattern=r"(?:react-scripts|craco|react-app-rewired)\b.* start\b",
        port=3000,
        quits_if="",
        port_option="PORT",
        seconds=120,
        allow=(STYLES, "src/**/*.{js,jsx,tsx}", "public/index.html", _CSS_IN_JS),
    ),
    VITE,
)
