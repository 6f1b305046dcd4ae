"""Turns the docstrings, which are written for `help()`, into Markdown for the API reference."""

import re
from typing import Any

import griffe

_OPTION = re.compile(r"(?m)^([a-z_]+(?:, [a-z_]+)*): ")
_EXAMPLE = re.compile(r"(?ms)^>>> .*?(?=\n\n|\Z)")


class AsMarkdown(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            obj.docstring.value = "\n\n".join(map(_paragraph, obj.docstring.value.split("\n\n")))


def _paragraph(text: str) -> str:
    if _OPTION.match(text):
        return _OPTION.sub(r"- `\1`: ", text)
    return _EXAMPLE.sub("\n```pycon\n\\g<0>\n```", text)
