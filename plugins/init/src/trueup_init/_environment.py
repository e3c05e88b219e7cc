"""The environment variables to ask a host for, if it passes on only those that are named."""

_SETTINGS = """
    WORKER CONFINEMENT IDLE_SECONDS CACHE_DIR DATA_DIR JOURNEY_STORE CANVAS CANVAS_PORT CANVAS_NO_PERSIST NO_OPEN
    DISABLE_PLUGINS BROWSER_SERVERS FIGMA_API WARM_SECONDS
"""
_SHARED_WITH_AGY_UI = "DRY_RUN CHROME_EXECUTABLE CHROME_CHANNEL NO_BROWSER_AUTOINSTALL"
_OTHERS = {
    "folders": "XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR PLAYWRIGHT_BROWSERS_PATH",
    "desktop": "DISPLAY WAYLAND_DISPLAY XAUTHORITY BROWSER DBUS_SESSION_BUS_ADDRESS",  # the bus leads to the keyring
    "network": """
        HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
        NPM_CONFIG_REGISTRY
    """,
    "devices": """
        ANDROID_HOME ANDROID_SDK_ROOT ANDROID_AVD_HOME ANDROID_SERIAL ADB_SERVER_SOCKET ANDROID_ADB_SERVER_ADDRESS
        ANDROID_ADB_SERVER_PORT JAVA_HOME DEVELOPER_DIR PUB_CACHE
    """,
    "builds": "CI",
    "designs": "FIGMA_API_KEY",
    "workers": """
        ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CONFIG_DIR CODEX_HOME
        CODEX_API_KEY OPENAI_API_KEY GEMINI_API_KEY GOOGLE_CLOUD_PROJECT OPENCODE_CONFIG OPENCODE_PERMISSION
    """,
}
NEEDED = [
    *(f"TRUEUP_{name}" for name in f"{_SETTINGS} {_SHARED_WITH_AGY_UI}".split()),
    *(f"AGY_UI_{name}" for name in _SHARED_WITH_AGY_UI.split()),
    *(name for names in _OTHERS.values() for name in names.split()),
]
SECRETS = [name for name in NEEDED if any(word in name for word in ("KEY", "TOKEN", "AUTH", "CERT"))]
"""The variables that Gemini CLI withholds from a server, unless they are allowed."""
