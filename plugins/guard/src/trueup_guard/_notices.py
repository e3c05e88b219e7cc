"""Legal notices. They stay word for word, whether a page shows them or a comment holds them."""

import re
from collections.abc import Iterator

_WORDS = re.compile(
    r"[©®™§]|\(c\) ?\d{4}|\b(?:copyright|rights reserved|trademarks?|licen[cs]ed (?:under|by)|disclaimers?|patent\w*"
    r"|terms (?:of|and|&) (?:use|service|sale|conditions)|(?:terms|conditions|restrictions|t&cs) (?:may )?appl(?:y|ies)"
    r"|(?:privacy|cookies?|refund|returns?) (?:policy|notice|statement)|(?:uses?|accept|allow)(?: \w+)? cookies"
    r"|you (?:\w+ )?(?:agree|consent|accept|acknowledge)|i (?:agree|consent|accept)|legal notice|imprint|gdpr|ccpa"
    r"|(?:in|ex)cl(?:\.|udes?|uding)? (?:vat|tax(?:es)?)|vat (?:no|number|id|included)|warrant(?:y|ies)"
    r"|liab(?:le|ility)"
    r"|(?:financial|legal|medical|investment) advice|at (?:your own )?risk|past performance|affiliate|responsibly"
    r"|registered (?:in|office|charity|company)|regulated by|member fdic|protected by recaptcha|must be (?:over )?\d\d"
    r"|impressum|datenschutz\w*|rechte vorbehalten|agb|mwst|mentions légales|droits réservés|derechos reservados"
    r"|aviso legal|diritti riservati|direitos reservados|rechten voorbehouden)(?!\w)|版权所有|無断転載",
    re.IGNORECASE,
)
_HOLDER = re.compile(r"[.#](?:.*[-_])?(?:legal|disclaimer|copyright|(?:fine|small)-?print|imprint)(?:[-_].*)?", re.I)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|\{#\s.*?(?:#\}|\Z)|(?m:^[ \t]*//[^\n]*)", re.S)
_LICENCE = re.compile(r"©|copyright\W+(?:c\W+)?\d|copyright \(c\)|@licen[cs]e|licen[cs]ed under|SPDX-", re.IGNORECASE)


def is_legal(words: str, owners: set[str]) -> bool:
    """Whether the words are a legal notice. `owners` are the classes and ids around them."""
    return bool(_WORDS.search(words)) or any(map(_HOLDER.fullmatch, owners))


def letters(words: str) -> str:
    """What must stay of a notice. Case, spacing and punctuation are looks."""
    return re.sub(r"[^\w©®™§]", "", words.casefold())


def lost_licences(before: str, after: str) -> Iterator[re.Match[str]]:
    """The comments that state a copyright or a licence, and are gone."""
    if _LICENCE.search(before):
        left = letters(after)
        for comment in _COMMENT.finditer(before):
            if any(_LICENCE.search(line) and letters(line) not in left for line in comment[0].splitlines()):
                yield comment
