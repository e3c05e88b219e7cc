"""Strips the classes and styles from a server template's tag, in any language. The rest is compared as text."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from trueup_guard._allowlists.web import STYLED_PART
from trueup_guard._hiding import hiding_in, standing_hiding

_STRING = r"""(?:"(?:#\{[^{}]*+\}|[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_TOKEN = re.compile(rf"{_STRING}|[$@]?\w++(?:[?!](?!=))?|=>|->|[=!]==?|&&|\|\||\+=|\S", re.S)
_DELIMITED = re.compile(
    r"(\{\{[-~]?|\{%-?|\{!!|<%=?-?|<\?=|<\?php\s+echo\b)(.*?)([-~]?\}\}|-?%[}>]|!!\}|;?\s*\?>)", re.S
)
_CLASS_ASSIGNMENT = re.compile(
    r"(?:\{%-?\s*(?:set|assign)|@php|<%-?)\s+(\$?(?:\w*[cC]lasses|css_class))\s*=(?!=)([^;]*?);?\s*(?:-?%[}>]|@endphp)",
    re.S,
)
_INTERPOLATION = re.compile(r"#\{([^{}]*)\}|\{\{(.*?)\}\}|(\{%.*?%\}|\{?\$\w[^\s}]*\}?|%\(?\w)", re.S)
_STYLE_KEY = re.compile(
    rf"""["']?(?:(?:{STYLED_PART}_)?(?:class|style)|class_|(?:\w+_)?classes|variant|size|colou?r)["']?"""
)
_CLASS_HELPERS = {"class", "@class", "@style", "class_names", "token_list", "add_class", "add_error_class", "cn"}
_CLASS_FILTERS = {"add_class", "addclass", "add_error_class", "add_label_class"}
_TAKES_DATA = re.compile(
    r"\w*(?:path|url|url_for|route|where|find(?:_by)?|filter|query|create|update|get|params|data|vals)|t|_|__|trans"
)
"""Calls and keys whose `class` is a field of the app's, such as a ticket's."""
_CLASSES = "\0"
"""The token that stands for a string of classes. It is followed by how those hide an element."""
_OUTPUT_TAGS = {"render_field", "include", "component", "call"}
_OPENERS, _CLOSERS = {"(", "[", "{"}, {")", "]", "}"}
_ENDS_ARGUMENT = {",", "do", ";", "only", *_CLOSERS}
_COMPARISONS = {"==", "===", "!=", "!==", "in", "is", "eq", "ne", "<", ">", "=", "~"}
_GLUE = {"[", "]", "(", ")", ",", "+", ".", "~", *_CLASS_HELPERS}
_FILE = r"""(?P<quote>["'])(?P<file>[\w@./-]+)(?P=quote)"""
_ASSETS = [
    re.compile(pattern)
    for pattern in (
        rf"\{{%-?\s*static\s+{_FILE}\s*-?%\}}",
        rf"""\{{\{{-?\s*url_for\(\s*["']\w*\.?static["'],\s*(?:filename|path)\s*=\s*{_FILE}\s*\)\s*-?\}}\}}""",
        rf"(?:\{{\{{|<%=|<\?=)\s*(?:static|mix|(?:Vite::|secure_)?asset|(?:asset|image)_(?:path|url))[( ]\s*{_FILE}"
        r"\s*\)?\s*(?:\}\}|%>|\?>)",
        rf"\{{\{{-?\s*{_FILE}\s*\|\s*(?:asset_url|relative_url|relURL|url)\s*-?\}}\}}",
    )
]
_LITERAL_ARGUMENTS = rf"(?:\s|[(),:]|=>|\d+|[\w-]+:|(?![\"'][^\"']*(?:#\{{|//|\?)){_STRING})*+"
_DECORATION = re.compile(
    r"\{%-?\s*load(?:\s+(?:static|staticfiles|widget_tweaks))+\s*-?%\}"
    rf"|(?:<%=|\{{\{{)\s*(?:(?:\w+_)?icon|image_tag|inline_svg_tag)\b(?!.*\b(?:data|id|on\w+)\b){_LITERAL_ARGUMENTS}"
    r"(?:%>|\}\})",
    re.S,
)
_COMMENT = re.compile(r"(?:<%#(?!\s*locals:)|\{#\s|\{\{(?:--|!|-?\s*/\*))[^<{]*")
"""Matches a template comment with no markup or tag in it, as another template language would run those."""
_STYLESHEET_TAG = re.compile(
    rf"<%=\s*stylesheet_link_tag\b{_LITERAL_ARGUMENTS}%>"
    r"""|\{\{\s*["'][\w./-]+["']\s*\|\s*asset_url\s*\|\s*stylesheet_tag\s*\}\}"""
    r"""|@vite\(\s*["'][\w./-]+\.s?css["']\s*\)"""
)


@frozen
class Reduced:
    code: str
    """The tag's code without its looks. Empty if the tag was all looks."""
    classes: str = ""
    """The strings that were taken out."""


def static_file(tag: str) -> str | None:
    """The project's file that a tag such as `{% static "a.css" %}` gives the address of."""
    return next((found["file"] for pattern in _ASSETS if (found := pattern.fullmatch(tag))), None)


def links_stylesheet(tag: str) -> bool:
    return bool(_STYLESHEET_TAG.fullmatch(tag))


def reduced(tag: str, switches: set[str], *, gives_classes: bool) -> Reduced | None:
    """The tag without its looks, or `None` if it has none. With `gives_classes`, it is in a `class` or `style`."""
    if _COMMENT.fullmatch(tag):
        return Reduced("")
    if _DECORATION.fullmatch(tag):
        return Reduced("", " ".join(re.findall(_STRING, tag)))
    reader = _Reader(switches)
    if tag.startswith(("@class", "@style")):
        return Reduced(" ".join(reader.value(_TOKEN.findall(tag))), " ".join(reader.classes))
    if assignment := _CLASS_ASSIGNMENT.fullmatch(tag):
        return Reduced(" ".join([assignment[1], *reader.value(_tokens(assignment[2]))]), " ".join(reader.classes))
    if not (found := _DELIMITED.fullmatch(tag)):
        return None
    tokens = _tokens(found[2])
    is_output = found[1].rstrip("-") not in {"{%", "<%"}
    if is_output and gives_classes:
        kept = reader.value(tokens)
    elif is_output or _OUTPUT_TAGS.intersection(tokens[:1]):
        kept = reader.arguments(tokens)
    else:
        return None
    return Reduced(" ".join([found[1], *kept]) if kept else "", " ".join(reader.classes))


def _tokens(code: str) -> list[str]:
    """Tokenises code, with Ruby's `%w[a b]` and the filter `attr:"class:a"` turned into plainer equivalents."""
    code = re.sub(r"""%w\[([^\]"]*)\]""", r'["\1"]', code)
    return _TOKEN.findall(re.sub(r"""\|\s*(?:append_)?attr:(["'])class:""", r"|add_class:\1", code))


class _Reader:
    def __init__(self, switches: set[str]) -> None:
        self._switches = switches
        self.classes: list[str] = []

    def arguments(self, tokens: Sequence[str]) -> list[str]:
        """The tokens without the arguments that are only classes, nor the commas and brackets that held those."""
        kept: list[str] = []
        callers: list[str] = []
        index = 0
        while index < len(tokens):
            start = None if any(map(_TAKES_DATA.fullmatch, callers)) else _value_start(tokens, index)
            if start is None:
                callers = _callers_after(callers, tokens, index)
                kept.append(tokens[index])
                index += 1
                continue
            end = _value_end(tokens, start)
            if value := self.value(tokens[start:end]):
                kept += [*tokens[index:start], *value]
            else:
                end += _drop_separator(kept, tokens[end : end + 1])
            index = end
        return kept

    def value(self, tokens: Sequence[str]) -> list[str]:
        """What chooses among the classes of an expression. Empty if it is only strings."""
        if _calls_method_of_literal(tokens):
            return list(tokens)
        kept: list[str] = []
        callers: list[str] = []
        start = len(self.classes)
        for index, token in enumerate(tokens):
            callers = _callers_after(callers, tokens, index)
            if _is_string(token) and _is_class(tokens, index, callers):
                kept += self._string(token[1:-1])
            else:
                kept.append(token)
        if not all(token in _GLUE or token.startswith(_CLASSES) for token in kept):
            return _without_fixed_strings([*kept, standing_hiding(" ".join(self.classes[start:]))])
        return [hiding] if (hiding := standing_hiding(" ".join(self.classes[start:]))) else []

    def _string(self, text: str) -> Iterator[str]:
        self.classes.append(words := _INTERPOLATION.sub(" ", text))
        yield _CLASSES + hiding_in(words, self._switches)
        for ruby, mustache, other in _INTERPOLATION.findall(text):
            yield from ["#", other] if other else ["#", *self.value(_TOKEN.findall(ruby or mustache))]


def _without_fixed_strings(tokens: list[str]) -> list[str]:
    """Drops the items of a list that no condition chooses, so that they may come and go."""
    kept: list[str] = []
    for token in filter(None, tokens):
        is_item = len(kept) > 1 and kept[-1].startswith(_CLASSES) and kept[-2] in {"[", "(", ","}
        if is_item and token in {",", "]", ")"}:
            kept.pop()
            if token == ",":
                continue
        if token in {"]", ")"} and kept[-1:] == [","]:
            kept.pop()
        kept.append(token)
    return kept


def _calls_method_of_literal(tokens: Sequence[str]) -> bool:
    """Whether a method is called on a literal, as in `["a", "b"].include?(kind)`, whose strings are no classes."""
    return any(
        (owner == "]" or _is_string(owner)) and dot == "." and name[0].isalpha() and name not in {"join", "compact"}
        for owner, dot, name in zip(tokens, tokens[1:], tokens[2:], strict=False)
    )


def _is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "\"'"


def _is_class(tokens: Sequence[str], index: int, callers: Sequence[str]) -> bool:
    """Whether a string is classes: it is not compared, and is passed to nothing but a class helper."""
    before, after = "".join(tokens[index - 1 : index]), "".join(tokens[index + 1 : index + 2])
    earlier = tokens[max(index - 3, 0) : index]
    is_filter_argument = before == ":" and earlier[:1] == ["|"] and earlier[1] not in {"yesno", "default"}
    follows_call = bool(re.match(r"[$@]?\w", before)) and before not in {"else", "or", "and"}
    return not (
        {before, after} & (_COMPARISONS - {"~"})
        or is_filter_argument
        or follows_call
        or after == "|"
        or any(caller and caller not in _CLASS_HELPERS for caller in callers)
    )


def _callers_after(callers: list[str], tokens: Sequence[str], index: int) -> list[str]:
    """For each open bracket, the name before it: a function, a key, or what is indexed."""
    if tokens[index] in _CLOSERS:
        return callers[:-1]
    if tokens[index] not in _OPENERS:
        return callers
    earlier = tokens[max(index - 2, 0) : index]
    is_keyed = len(earlier) == 2 and earlier[1] in {":", "=>", "="} and tokens[index] != "("
    key = earlier[0].strip("\"'") if is_keyed else ""
    name = key if _TAKES_DATA.fullmatch(key) else "".join(earlier[-1:])
    return [*callers, name if re.match(r"[$@]?\w|[\])]", name) and name not in {"else", "if", "or", "and"} else ""]


def _value_start(tokens: Sequence[str], index: int) -> int | None:
    """Where the classes start, if an argument or a filter that gives some starts at `index`."""
    token, following = tokens[index], list(tokens[index + 1 : index + 3])
    if token == "|" and following[:1] and following[0] in _CLASS_FILTERS and following[1:] in ([":"], ["("]):
        return index + 2 + (following[1] == ":")
    if token == "->" and following == ["class", "("]:
        return index + 2
    if token == ":" and following[1:] == ["=>"] and _STYLE_KEY.fullmatch(following[0]):
        return index + 3
    is_key = _STYLE_KEY.fullmatch(token) and tokens[index - 1 : index] not in (["."], ["->"], ["?"], [":"])
    return index + 2 if is_key and index and following[:1] in ([":"], ["="], ["=>"], ["+="]) else None


def _value_end(tokens: Sequence[str], start: int) -> int:
    depth = 0
    for index in range(start, len(tokens)):
        token = tokens[index]
        is_next_argument = index > start and tokens[index + 1 : index + 2] in (["="], ["+="])
        if not depth and (token in _ENDS_ARGUMENT or token in {"|", "->"} or is_next_argument):
            return index
        depth += (token in _OPENERS) - (token in _CLOSERS)
    return len(tokens)


def _drop_separator(kept: list[str], following: Sequence[str]) -> int:
    """Removes the comma or brackets of an argument that is gone. Returns how many following tokens go with it."""
    if kept[-1:] == [","]:
        kept.pop()
    elif following == [","]:
        return 1
    elif kept[-1:] == ["("] and following == [")"]:
        kept.pop()
        return 1
    return 0
