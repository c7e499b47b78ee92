"""Rewrites strings, which is the one change that plain C cannot make.

A compiler pools all strings of a file's tables in one section, so a linker would keep the names
and sentences of every operator. Each name becomes an object of its own, and each sentence is
wrapped in a macro of base/config.h. No line is added or removed.
"""

from __future__ import annotations

import re

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_MORE = rf"(?:[\s\\]+(?:{_STRING}|[A-Z_]+))*"
# A table, or a macro that gives it rows.
_TABLE = re.compile(
    r'^(?:static )?const [^(=;]+=(?s:.*?);$|^#define [\w(), ]+[\s\\]+\{[\s\\]*"(?:.*\\\n)*.*',
    re.MULTILINE,
)
_SENTENCE = re.compile(
    rf"//.*|(?P<key>\.(?:help|symptom|summary|evidence|choices) =[\s\\]+)"
    rf"(?P<prose>(?:{_STRING}|\w+){_MORE})"
    rf"|(?P<text>{_STRING}{_MORE})"
)
_NAME = re.compile(rf"//.*|#(?:line|include) .*|'\\?.'|(?P<string>{_STRING}(?:\s+{_STRING})*)")


def _wrapped(part: re.Match[str]) -> str:
    if part["prose"]:
        return f"{part['key']}PROSE({part['prose']})"
    return f"SUMMARY({part[0]})" if part["text"] and " " in part[0] else part[0]


class Names:
    """The objects that hold the names."""

    def __init__(self) -> None:
        self.objects: dict[str, str] = {}

    def object_for(self, string: str) -> str:
        name = "name_" + re.sub(r"\W", "_", string.strip('"'))
        while self.objects.setdefault(name, string) != string:
            name += "_"
        return name

    def definitions(self) -> list[str]:
        return [f"static const char {name}[] = {text};" for name, text in self.objects.items()]

    def _named(self, part: re.Match[str]) -> str:
        is_name = part["string"] and not re.search(r"[ {]", part[0])
        return self.object_for(part[0]) if is_name else part[0]

    def rewrite(self, source: str) -> str:
        source = _TABLE.sub(lambda table: _SENTENCE.sub(_wrapped, table[0]), source)
        return _NAME.sub(self._named, source)
