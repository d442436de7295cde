"""Hands a request to the native module, and reads its rows."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any

from . import _native
from .errors import DiglotWarning, ModelError, SettingsError
from .types import Encoder, Inputs, Translator

# Settings that are lists, for which one string is split at its commas, as a flag would be.
WORD_LISTS = {"langs", "keep", "drop", "format", "match", "teams"}
PATH_LISTS = {"inputs", "exclude", "decisions"}


def paths(name: str, inputs: Inputs) -> list[str]:
    many = [inputs] if isinstance(inputs, str | os.PathLike) or hasattr(inputs, "read") else inputs
    try:
        return [os.fsdecode(path) for path in many]  # type: ignore[arg-type]
    except TypeError as error:
        raise SettingsError(f"{name} takes paths: {error}") from None


def words(name: str, value: str | Iterable[str]) -> list[str]:
    if isinstance(value, Set) and name in {"langs", "teams"}:
        raise SettingsError(f"the order of {name} matters, so give a list and not a set")
    return value.split(",") if isinstance(value, str) else list(value)


def listed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with every one that is a list made a list."""
    readers = dict.fromkeys(WORD_LISTS, words) | dict.fromkeys(PATH_LISTS, paths)
    return {
        name: readers[name](name, value) if name in readers else value
        for name, value in settings.items()
    }


def texts(name: str, values: Iterable[object]) -> list[str]:
    """The values, all of which must be strings. A data frame has NaN for an empty cell."""
    if isinstance(values, str):
        raise SettingsError(f"{name} takes several strings, and not the one string {values!r}")
    strings = []
    for position, value in enumerate(values):
        if not isinstance(value, str):
            raise SettingsError(f"{name}[{position}] is {value!r}, and not a string")
        strings.append(value)
    return strings


def plain(value: Any) -> object:
    """A path, or a number or array of NumPy's or PyTorch's, as JSON can hold it."""
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def remembering(translate: Translator) -> Callable[[list[str]], list[str]]:
    """With several sites each is aligned twice, and a sentence should be translated only once."""
    known: dict[str, str] = {}

    def cached(sentences: list[str]) -> list[str]:
        if new := [sentence for sentence in sentences if sentence not in known]:
            answers = list(translate(new))
            if len(answers) != len(new):
                raise ModelError(f"the translator got {len(new)} texts and returned {len(answers)}")
            known.update(zip(new, answers, strict=True))
        return [known[sentence] for sentence in sentences]

    return cached


def as_lists(encode: Encoder) -> Callable[[list[str]], list[Any]]:
    def vectors(sentences: list[str]) -> list[Any]:
        answers = [it.tolist() if hasattr(it, "tolist") else it for it in encode(sentences)]
        if not all(isinstance(it, list | tuple) for it in answers):
            raise ModelError("the encoder must return a vector for each text")
        return answers

    return vectors


def run(job: object, given: Mapping[str, Any]) -> Iterator[Any]:
    """The rows of a job, which starts when the first is asked for and stops if they are let go."""
    settings = listed(given)
    hooks = {it: settings[it] for it in ["translate", "encoder"] if callable(settings.get(it))}
    keys = [getattr(hook, "cache_key", None) for hook in hooks.values()]
    config = settings.pop("config", None)
    request = {"job": job, "config": config, "settings": settings | dict.fromkeys(hooks)}
    stream = _native.Stream(
        json.dumps(request, default=plain),
        lambda warning: warnings.warn(warning, DiglotWarning, stacklevel=3),
        remembering(hooks["translate"]) if "translate" in hooks else None,
        as_lists(hooks["encoder"]) if "encoder" in hooks else None,
        None if None in keys else repr(keys),
    )
    try:
        yield from map(json.loads, stream)
    finally:
        stream.close()
