"""Small helpers for messages."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`counted(3234, "region")` is "3,234 regions"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot break a line or drive a terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def quoted(text: str, longest: int = 60) -> str:
    """Quote a piece of the input in a message, cut short if need be."""
    return repr(text if len(text) <= longest else text[:longest] + "...")
