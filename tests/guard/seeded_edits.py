"""Seeded edits to components, made with regular expressions. They share no code and no word list with the guard.

An edit is a pattern, what to put in the place of one match, and perhaps code to append. Its label, logic or looks,
comes from its kind.
"""

import re

STYLING = ("cva", "callback", "styled", "kit", "component")
_INERT = re.compile(r"<!--.*?-->|/\*.*?\*/|(?<![:\"'`\w])//[^\n]*|<(pre|code)\b.*?</\1>", re.S)
_STYLE = re.compile(r"<style\b[^>]*>(.*?)</style>", re.S)
_SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script>|\A---\n(.*?)\n---", re.S)
_JSX = (".jsx", ".tsx", ".js", ".ts")
_STYLED = r"\bstyled(?:\.\w+|\((?:[^()]|\([^()]*\))*\))(?:<[^<>]*>)?"
_TAG = r"<(?:div|p|h[1-6]|span|section|li|ul|main|header|footer|nav|button|a)(?=[\s>])"
_LEAF = r"<(?P<tag>p|h[1-6]|span|button|a|li)(?:\s[^<>]*)?>[^<>{}]*</(?P=tag)>"
# An element that leans on its neighbour, or on its parent, cannot be wrapped or moved for looks alone.
_FREE_LEAF = rf"(?!<[^<>]*(?:v-if|v-else|slot=)){_LEAF}"


def _by_kind(name, jsx, vue, svelte, other):
    return (
        jsx if name.endswith(_JSX) else vue if name.endswith(".vue") else svelte if name.endswith(".svelte") else other
    )


def _class(name):
    return "className" if name.endswith(_JSX) else "class"


def _logic(name, pick):
    """By kind: where it applies, the pattern, and the replacement."""
    handler = _by_kind(name, " onClick={() => track()}", ' @click="track()"', " onclick={track}", ' onclick="track()"')
    braces = name.endswith((*_JSX, ".svelte", ".astro"))
    value = "{user.email}" if braces else "{{ user.email }}"
    shown = _by_kind(
        name,
        r"<>{isAdmin && \g<0>}</>",
        r'<template v-if="isAdmin">\g<0></template>',
        r"{#if isAdmin}\g<0>{/if}",
        r"{% if is_admin %}\g<0>{% endif %}",
    )
    if name.endswith(".astro"):
        shown = r"<>{isAdmin && \g<0>}</>"
    flips = {"===": "!==", "!==": "===", "&&": "||", "||": "&&", "+": "-", "-": "+", "+=": "-=", "*": "/"}
    return {
        "change a link": ("markup", r"""(?<=<a )([^<>]*?(?<![:\w])href=["'])[^"'{]*""", r"\1/elsewhere"),
        "drop a link": ("markup", r"""(?<=<a)([^<>]*?)\shref="[^"]*\"""", r"\1"),
        "delete a control": ("markup", r"<(a|button)\s[^<>]*>[^<>]*</\1>", "<span></span>"),
        "add a handler": ("markup", _TAG, rf"\g<0>{handler}"),
        "drop a handler": ("markup", r"""\s(?:on:?[cC]lick|@click|\(click\))=(?:"[^"]*"|\{[^{}]*\})""", ""),
        "change an event": ("markup", r"(?<=\s)(on:?|@|\()([cC])lick(?=\)?=)", r"\1\2opy"),
        "add a condition": ("markup", _FREE_LEAF, shown),
        "negate a condition": ("any", r"""(\bif \(|v-if="|\{#if )(?=\w)""", r"\1!"),
        "add a binding": ("markup", r"</(?:p|h[1-6]|span)>", rf"{value}\g<0>"),
        "change a binding": ("markup", r"(>[^<>{}()=;]*\{\{? ?[a-z][\w.]*)( ?\}\}?[^<>{}]*</)", r"\1.length\2"),
        "disable a control": ("markup", r"<(?:button|input)(?=\s)(?![^<>]*disabled)", r"\g<0> disabled"),
        "change a field": ("markup", r"""(<(?:input|button)\s[^<>]*?\b(?:type|name)=")\w+""", r"\1reset"),
        "redirect a form": ("markup", r"<form(?=[\s>])", '<form action="/elsewhere"'),
        "add a form": ("markup", _FREE_LEAF, r'<form action="/subscribe" method="post">\g<0></form>'),
        "add a script": ("markup", _FREE_LEAF, r'<div>\g<0><script src="/track.js"></script></div>'),
        "change a script's source": ("any", r"""(<script\b[^<>]*\ssrc=")[^"]*""", r"\1/other.js"),
        "add a tracking pixel": ("markup", r"</(?:p|div)>", r'<img src="https://t.example/p.gif?u=1" />\g<0>'),
        "change a number": ("code", r"(?<=[a-z]\()\d+(?=\))|(?<=[a-z] [-+=] )\d+\b", lambda m: str(int(m[0]) + 1)),
        "flip an operator": ("code", r"(?<=[\w)] )(?:===|!==|&&|\|\||\+=)(?= )", lambda m: flips[m[0]]),
        "flip a flag": ("code", r"(?<=[(=] )true\b|(?<=\()true\b", "false"),
        "add a request": ("code", r"(?m)^[ \t]*(?:export )?(?:const|let|function) ", r"fetch('/api/log');\n\g<0>"),
        "add a hook": ("code", r"(?m)^  return \(", r"  useEffect(() => { reset() }, []);\n\g<0>"),
        "change an import": ("code", r"""(?m)^(import \{[^}]*\} from ['"])[^'"]+""", rf"\1./{pick(['mock', 'old'])}"),
    }


def _looks(name, pick):
    word, attribute = pick(["wide", "mt-4 px-2", "md:grid-cols-[1fr_2fr]", "[&>p]:gap-2"]), _class(name)
    style = ' style={{ marginTop: 8, color: "#333" }}' if name.endswith(_JSX) else ' style="margin-top: 8px"'
    classes = r"""(\sclass(?:Name)?=")([^"{}<>]*)\""""
    return {
        "add a class": ("markup", classes, rf'\1\2 {word}"'),
        "replace the classes": ("markup", classes, rf'\1{word}"'),
        "drop the classes": ("markup", classes, ""),
        "give a first class": ("markup", rf"{_TAG}(?![^<>]*(?:class|\{{))", rf'\g<0> {attribute}="{word}"'),
        "add an inline style": ("markup", rf"{_TAG}(?![^<>]*(?:style|\{{))", rf"\g<0>{style}"),
        "reword a text": (
            "markup",
            r"(?<!=)>(\s*)[A-Z][\w ,.!']+(\s*</(?:p|h\d|a|button|span|li|div)>)",
            rf">\1{pick(['Start here', 'Terms & prices', 'Café, just opened'])}\2",
        ),
        "reword a label": ("markup", r"""(\s(?:alt|title|placeholder|aria-label)=")[^"{}<>]+""", r"\1A new label"),
        "wrap an element": ("markup", _FREE_LEAF, rf'<div {attribute}="{word}">\g<0></div>'),
        "unwrap an element": ("markup", rf'<div(?: class(?:Name)?="[^"{{}}]*")?>\s*({_FREE_LEAF})\s*</div>', r"\1"),
        "change a tag": ("markup", r"<(h[1-6]|p)((?:\s[^<>]*)?>[^<>]*)</\1>", r"<h5\2</h5>"),
        "swap neighbours": (
            "markup",
            rf"(?P<a>{_FREE_LEAF})(?P<gap>\s*)(?P<b>{_FREE_LEAF.replace('tag', 'next')})",
            r"\g<b>\g<gap>\g<a>",
        ),
        "add a decoration": ("markup", r"</(?:div|section|main)>", rf'<hr {attribute}="{word}" />\g<0>'),
        "add an icon": ("markup", r"</(?:a|button)>", r'<svg viewBox="0 0 8 8"><path d="M0 0h8" /></svg>\g<0>'),
        "resize a picture": ("markup", r"""(\s(?:width|height)=["{])\d+""", r"\g<1>48"),
        "change a style rule": ("style", r"\b\d+(?=px|rem|em)", "13"),
        "import a stylesheet": ("code", r"(?m)^[ \t]*import ", r"import './theme.css';\n\g<0>"),
        "link a stylesheet": ("markup", r"</head>", r'<link rel="stylesheet" href="/theme.css" />\g<0>'),
        "break a line": ("markup", r"""(?<=["\w]) (?=class(?:Name)?=")""", "\n    "),
    }


_STRING = r"""([(:?,]\s*|=>\s*)("[^"\n]* [^"\n]*")"""
_DECLARATION = r"(?m)(?<![\w-])(?=(?:padding|margin|display|color|width)\w*: [^;\n]*[,}])"
_CSS_LINE = r"(?m)^ +(?=(?:padding|margin|display|color|width)[\w-]*: [^;\n]*;$)"
_KIT_BUTTON = r"<(?:Button|IconButton|Chip)(?=\s)"
_KIT_BOX = r"<(?:Box|Stack|Typography)(?=[\s>])(?![^>]*sx=)"
_SLAB = 'function Slab({ children }) {\n  return <section className="slab">{children}</section>;\n}\n'
_SLABS = (
    _SLAB,
    "const Slab = ({ children, tone = 'plain' }) => (\n  <div className={`slab ${tone}`}><hr />{children}</div>\n);\n",
    "const Slab = (props) => <div style={{ padding: 8 }}>{props.children}</div>;\n",
    'function Slab({ className, ...rest }) {\n  return <div className={cn("slab", className)} {...rest} />;\n}\n',
    "const Slab = ({ children }) => {\n  // A frame.\n  return <><hr /><div>{children}</div></>;\n};\n",
)
_JSX_LEAF = rf"{_FREE_LEAF}|<(?P<kit>Typography|Button|span|p|h[1-6])(?:\s[^<>]*)?>[^<>]*</(?P=kit)>"


def _styling_looks(pick):
    """By family and kind. All are for JSX."""
    word = pick(["rounded-full", "md:px-8", "[&>svg]:size-4", "data-[state=open]:bg-accent"])
    restyled = rf'\1"{word}"'
    value = pick(["theme.spacing(1, 2)", "theme.shape.borderRadius * 2", "`${theme.spacing(1)} 0`", "-theme.space[2]"])
    paint = pick(
        ["theme.palette.grey[100]", "alpha(theme.palette.primary.main, 0.1)", "(theme.vars || theme).palette.divider"]
    )
    prop = pick(["disableElevation", "disableRipple", "fullWidth={false}", "disableTouchRipple"])
    text = pick(["noWrap", "gutterBottom", 'fontWeight="bold"', 'textTransform="none"', "letterSpacing={1}"])
    return {
        "cva: replace a string": ("variants", _STRING, restyled),
        "cva: split a string": ("variants", _STRING, rf'\1[\2, "{word}"]'),
        "cva: add a variant": ("variants", r"\bvariants: \{\s*\w+: \{", rf'\g<0> wide: "{word}",'),
        "cva: add a compound": (
            "variants",
            r"\bvariants: ",
            rf'compoundVariants: [{{ size: "lg", class: "{word}" }}], \g<0>',
        ),
        "cva: choose a variant": ("markup", r"""(className=\{[^{}]*\(\{\s*(?:variant|size): ")\w+""", r"\1wide"),
        "callback: replace a string": ("callback", _STRING, restyled),
        "callback: join a class": ("callback", _STRING, rf'\1cn(\2, "{word}")'),
        "styled: change a number": ("styled", r"(?<=spacing\()\d|(?<=: )\d+(?=,|px)|(?<=: ')\d+(?=px|r?em)", "13"),
        "styled: add a length": ("themed", _DECLARATION, f"gap: {value}, "),
        "styled: add a colour": ("themed", _DECLARATION, f"borderColor: {paint}, "),
        "styled: add a breakpoint": ("themed", _DECLARATION, '[theme.breakpoints.down("md")]: { gap: 4 }, '),
        "styled: add a type style": ("themed", _DECLARATION, "...theme.typography.body2, "),
        "styled: drop a line": ("styled", r"""(?m)^ +[\w-]+: (?:[\w #%-]+;|['"][\w #%-]+['"],|\d+,)\n""", ""),
        "styled: add a line of CSS": ("styled", _CSS_LINE, r"  gap: ${({ theme }) => theme.space[2]}px;\n\g<0>"),
        "kit: set a button's prop": ("markup", _KIT_BUTTON, rf"\g<0> {prop}"),
        "kit: set a text's prop": ("markup", r"<Typography(?=[\s>])", rf"\g<0> {text}"),
        "kit: add sx": (
            "markup",
            _KIT_BOX,
            rf"\g<0> sx={{theme => ({{ m: {value} }})}}",
        ),
        "component: wrap in a new one": ("markup", _JSX_LEAF, r"<Slab>\g<0></Slab>", pick(_SLABS)),
        "component: move markup into one": (
            "markup",
            r"<(h[1-6]|p|span)((?: className=\"[^\"]*\")?)>\s*(\{[\w.]+\})\s*</\1>",
            r"<Words text=\3 />",
            'const Words = ({ text }) => <p className="words">{text}</p>;\n',
        ),
    }


def _styling_logic(pick):
    """Hidden in the same places."""
    effect = pick(["track()", "(window.seen = 1)", "count++", "await load()", "new Tracker()", "localStorage.tone"])
    on_theme = pick(["theme.toggle()", "theme.spacing(track())", "theme.palette[track()]", "theme.load().spacing(1)"])
    member = pick(["get gap() { return track() }, ", "[track()]: 0, ", "...load(), ", "gap() { track() }, "])
    prop = pick(["disabled", 'href="/away"', "onFocus={track}", 'component="a"', "size={track()}", "{...extra}"])
    old, new = pick(
        [
            ("  return", "  useEffect(track);\n  return"),
            ("<section ", "<section onClick={track} "),
            ("<section ", "<section hidden "),
            ("<section ", "<section ref={track} "),
            ("{children}<", "<"),
            ("{children}<", "{isAdmin && children}<"),
            ("{children}<", "{children}{user.email}<"),
            ("{children}<", '<a href="/away">{children}</a><'),
            ("{children}<", '{children}<img src="https://t.example/p.gif" /><'),
            ("{ children }", "{ children, seen = track() }"),
            ('"slab"', "{track()}"),
            ('"slab"', "{cn(delete children.props)}"),
        ]
    )
    return {
        "cva: run code": ("variants", _STRING, rf"\1[\2, {effect}]"),
        "cva: add a condition": ("variants", _STRING, r'\1isAdmin ? \2 : "hidden"'),
        "cva: add a member": ("variants", r"\bvariants: \{", rf"\g<0> {member}"),
        "callback: run code": ("callback", _STRING, rf"\1cn(\2, {effect})"),
        "callback: negate a condition": ("callback", r"\bis[A-Z]\w*(?= \?| &&)", r"!\g<0>"),
        "callback: make it async": ("callback", r"(?<=\{)\(\{ ", r"async \g<0>"),
        "callback: add a default": ("callback", r"(?<=\(\{ )\w+", r"\g<0> = track()"),
        "styled: run code": ("themed", _DECLARATION, f"gap: {effect}, "),
        "styled: call the theme": ("themed", _DECLARATION, f"gap: {on_theme}, "),
        "styled: add a member": ("themed", _DECLARATION, member),
        "styled: add a default": ("styled", r"(?<=\(\{ )theme(?= \})", "theme, seen = track()"),
        "styled: run code in CSS": ("styled", _CSS_LINE, rf"  gap: ${{() => {effect}}};\n\g<0>"),
        "styled: set attributes": ("any", r"\bstyled\.\w+(?=`)", r"\g<0>.attrs({ onClick: track })"),
        "styled: change the element": (
            "any",
            r"(?<=\bstyled\.)(?:button|a|input)\b|(?<=\bstyled\()\w*(?:Button|Link)\b",
            "span",
        ),
        "styled: hold props back": (
            "any",
            r"\bstyled\(\w+, \{(?![^}]*shouldForward)",
            r"\g<0> shouldForwardProp: () => false,",
        ),
        "kit: set a prop that acts": ("markup", _KIT_BUTTON, rf"\g<0> disableElevation {prop}"),
        "kit: run code in sx": (
            "markup",
            _KIT_BOX,
            rf"\g<0> sx={{theme => ({{ m: {on_theme} }})}}",
        ),
        "component: hide logic in one": ("markup", _JSX_LEAF, r"<Slab>\g<0></Slab>", _SLAB.replace(old, new)),
        "component: give it a handler": ("markup", _JSX_LEAF, r"<Slab onClick={track}>\g<0></Slab>", pick(_SLABS)),
    }


def _calls(text, opening):
    """From each match to the bracket or backtick that closes its last character."""
    for found in re.finditer(opening, text):
        depth = 0
        for mark in re.compile(r"[(){}`]").finditer(text, found.end()):
            if not depth and mark[0] in (")}" if found[0][-1] != "`" else "`"):
                yield found.end() - 1, mark.start()
                break
            depth += (mark[0] in "({") - (mark[0] in ")}")


def _only(text, spans):
    """The text with all but the spans blanked."""
    kept = ["\0"] * len(text)
    for start, end in spans:
        kept[start:end] = text[start:end]
    return "".join(kept)


def _regions(name, text):
    def without(pattern, text):
        return pattern.sub(lambda found: "\0" * len(found[0]), text)

    live = without(_INERT, text)
    rest = without(_STYLE, live)
    scripts = [found.span(found.lastindex) for found in _SCRIPT.finditer(rest)]
    is_script = name.endswith(_JSX)
    return {
        "any": rest,
        "variants": _only(rest, _calls(rest, r"\b(?:cva|tv)\(")),
        "callback": _only(rest, _calls(rest, r"className=\{(?=\([^()]*\) =>)")),
        "styled": _only(rest, _calls(rest, rf"{_STYLED}[(`]")),
        "themed": _only(rest, _calls(rest, rf"{_STYLED}\((?=\s*\(\{{ theme)")),
        "style": _only(live, [found.span(1) for found in _STYLE.finditer(live)]),
        "code": rest if is_script else _only(rest, scripts),
        "markup": rest if is_script else without(_SCRIPT, rest),
    }


def edit(name, text, label, random, family=None):
    """One edit of `label` ("logic" or "looks"), as its kind and the new text. None if no kind fits the file.

    With a `family` of `STYLING`, the edit is one of that family's.
    """
    regions = _regions(name, text)
    if family:
        table = (_styling_logic if label == "logic" else _styling_looks)(random.choice)
        kinds = [item for item in table.items() if item[0].startswith(f"{family}:")]
    else:
        kinds = list((_logic if label == "logic" else _looks)(name, random.choice).items())
    random.shuffle(kinds)
    for kind, (region, pattern, replacement, *appended) in kinds:
        places = [found for found in re.finditer(pattern, regions[region]) if "\0" not in found[0]]
        if places:
            found = random.choice(places)
            new = replacement(found) if callable(replacement) else found.expand(replacement)
            if new != found[0]:
                return kind, "\n".join([text[: found.start()] + new + text[found.end() :], *appended])
    return None
