"""Checks the arguments of the package's Python calls, as argparse does those of the commands."""

import inspect
import io
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import wraps
from numbers import Integral, Real
from typing import Any

from ingaflow.errors import ArgumentError

_PATH = (str, os.PathLike)


def _of(*types: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, types)


def _is_paths(value: Any) -> bool:
    """An open file and a table can be iterated too, but over lines and headers. A generator must not be used up."""
    if isinstance(value, list | tuple | set):
        return all(isinstance(each, _PATH) for each in value)
    is_content = isinstance(value, bytes | io.IOBase) or hasattr(value, "columns")
    return isinstance(value, (*_PATH, Iterable)) and not is_content


def _is_day(value: Any) -> bool:
    return isinstance(value, date | str | Integral) or type(value).__name__ == "datetime64"


def _is_columns(value: Any) -> bool:
    return isinstance(value, Mapping) and all(isinstance(each, str) for pair in value.items() for each in pair)


# What is wanted, its test, and the arguments that want it. A name means the same in every call.
_KINDS: tuple[tuple[str, Callable[[Any], bool], str], ...] = (
    ("a string", _of(str), "text cause effect sector section sign modality kind pair toward basis show season source"),
    ("a string", _of(str), "table method pdf_reader bootstrap contact private_hosts edinet_url"),
    ("a code or a name", _of(str, Integral), "company"),
    ("a date, a year, or a string such as '2016-05'", _is_day, "date_from date_to as_of since"),
    ("a whole number", _of(Integral), "limit depth width window_weeks min_words jobs document_megabytes"),
    ("a number", _of(Real), "threshold delay document_seconds"),
    ("True or False", lambda value: value in (True, False), "direct include_other edinet_all trust_proxy"),
    ("a path", _of(*_PATH), "data model companies feeds"),
    ("a path or a list of paths", _is_paths, "inputs files pages"),
    ("a mapping such as {'text': '本文'}", _is_columns, "columns"),
)
_WANTED = {name: (words, fits) for words, fits, names in _KINDS for name in names.split()}


def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, refusing by name an argument that it does not take or whose type is wrong."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*positional: Any, **named: Any) -> Any:
        try:
            given = signature.bind(*positional, **named).arguments | named
        except TypeError as error:
            raise ArgumentError(f"{function.__name__}(): {error}; it takes {', '.join(signature.parameters)}") from None
        for name, value in given.items():
            if name in _WANTED and not (value is None and _may_be_none(signature.parameters.get(name))):
                words, fits = _WANTED[name]
                if not fits(value):
                    found = f"{type(value).__name__} {reprlib.repr(value)}"
                    raise ArgumentError(f"{function.__name__}(): {name} takes {words}, not the {found}")
        if isinstance(named.get("company"), Integral):
            named["company"] = str(named["company"])
        return function(*positional, **named)

    call.__module__ = __package__  # where pickle finds it
    return call


def _may_be_none(parameter: inspect.Parameter | None) -> bool:
    return parameter is None or parameter.default not in (parameter.empty, ())
