"""Parse a large JSON document without shutting out the thread that watches the clock.

Python's fast parser holds the interpreter until it returns, or calls back. So it is given the
document a member at a time, and calls back after each object.
"""

import json
import re
from collections.abc import Callable
from json.decoder import JSONArray, JSONObject  # type: ignore[attr-defined]
from typing import Any

from cpsolve.formats.request import Request

_LIST_OF_LISTS = re.compile(r"\[\s*\[")


class Members(dict[str, Any]):
    """A document's outermost object. `pairs` keeps every value of a key that is given twice."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pair for pair in pairs)  # a generator lets other threads run
        self.pairs = pairs


def parse(request: Request) -> Any:
    try:
        return json.loads(request.data, cls=_Piecewise)
    except json.JSONDecodeError as error:
        remedy = (
            "give one document, not one on each line" if error.msg == "Extra data" else "correct it"
        )
        raise request.error(
            f"this is not valid JSON: {error.msg} at column {error.colno}; {remedy}", error.lineno
        ) from None
    except RecursionError:
        raise request.error("it is nested too deeply; no map needs more than ten levels") from None
    except ValueError as error:
        raise request.error(f"this is not valid JSON: {error}") from None


class _Piecewise(json.JSONDecoder):
    scan_once: Callable[[str, int], Any]
    """From a text and an offset to the value there, and the offset after it."""

    def __init__(self) -> None:
        super().__init__(object_hook=lambda members: members)
        self._at_once, self.scan_once = self.scan_once, self._document

    def _document(self, text: str, at: int) -> Any:
        if text.startswith("{", at):
            return JSONObject((text, at + 1), True, self._member, None, Members)
        return self._member(text, at)

    def _member(self, text: str, at: int) -> Any:
        if _LIST_OF_LISTS.match(text, at):
            return JSONArray((text, at + 1), self._at_once)
        return self._at_once(text, at)
