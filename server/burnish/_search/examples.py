"""The values that documentation gives as examples, for the search to start from."""

import re
from collections.abc import Iterable

_QUOTED = re.compile(r'"([^"\n]*)"|(?<!\w)\'([^\'\n]*)\'(?!\w)|\{@code ([^"{}\n]+)\}')
_NUMBER = re.compile(r"(?<![\w.])-?\d{1,15}(?:\.\d{1,9})?(?!\w)")
_MOST = 200


def strings_in(texts: Iterable[str]) -> list[str]:
    found = ("".join(groups) for text in texts for groups in _QUOTED.findall(text))
    return list(dict.fromkeys(found))[:_MOST]


def numbers_in(texts: Iterable[str]) -> list[str]:
    found = (number for text in texts for number in _NUMBER.findall(text))
    return list(dict.fromkeys(found))[:_MOST]
