"""Numbers in text, with the signs, currencies and units that give them their meaning."""

import re

_SIGNS = "$¢£¤¥֏؋৳฿៛\u20a0-\u20c0﷼\uff04￡￥円元"
_CODES = (
    "USD|EUR|GBP|JPY|CNY|RMB|INR|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|BRL|MXN|ARS|CLP|COP|ZAR|NGN|KES"
    "|EGP|AED|SAR|ILS|KRW|SGD|HKD|TWD|THB|IDR|MYR|VND|PKR|BTC|ETH|kr|zł|Kč|Ft|Rs|Rp|RM|lei|\u0440\u0443\u0431"
    "|(?i:dollars?|euros?|pounds?|rupees?|yen|cents?)"
)
_CURRENCY = rf"(?:\b(?:US|CA?|AU?|NZ|HK|MX|NT|[RS]))?[{_SIGNS}]|(?<![^\W\d])(?:{_CODES})(?![^\W\d])"
_UNIT = r"[kKMB]|[mk]?g|lbs?|oz|[mck]?m|mi|ft|m?[lL]|[KMGT]i?B|[KMG]bps|ms|min|°[CF]?"
_PERIOD = re.compile(
    r"(?:/|\bper )\s*(?:(?P<hour>hour|hr?)|(?P<day>day)|(?P<week>week|wk)|(?P<month>month|mo)|(?P<year>year|yr))\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(rf"(?:(?<!\S)[-\u2212])?[{_SIGNS}]?\d(?:[\d.,:]*\d)?%?")


def numbers(text: str) -> list[str]:
    return _NUMBER.findall(text)


def currencies(text: str) -> list[str]:
    return re.findall(_CURRENCY, text)


def units(text: str) -> list[str]:
    """The currencies, units and periods in a text. They count with no number too, as that may be a binding."""
    periods = [f"per {found.lastgroup}" for found in _PERIOD.finditer(text)]
    return [
        *currencies(text),
        *re.findall("%", text),
        *re.findall(rf"(?:\d ?|^(?=\S+$))({_UNIT})(?![\w'])", text),
        *periods,
    ]
