"""Hands a request to the native module, and reads its rows."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import _native
from .errors import DiglotWarning, ModelError
from .types import Encoder, Inputs, Translator

# Settings that are lists, for which one string is split at its commas, as a flag would be.
WORD_LISTS = {"langs", "keep", "drop", "format", "match", "teams"}
PATH_LISTS = {"inputs", "exclude", "decisions"}


def paths(inputs: Inputs) -> list[str]:
    many = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return [os.fspath(path) for path in many]


def listed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with every one that is a list made a list."""
    words = {
        name: value.split(",") if isinstance(value, str) else list(value)
        for name, value in settings.items()
        if name in WORD_LISTS
    }
    return {**settings, **words, **{it: paths(settings[it]) for it in PATH_LISTS & set(settings)}}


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
    def plain(texts: list[str]) -> list[Any]:
        return [it.tolist() if hasattr(it, "tolist") else it for it in encode(texts)]

    return plain


def run(job: object, given: Mapping[str, Any]) -> Iterator[Any]:
    """The rows of a job, which starts when the first is asked for and stops if they are let go."""
    settings = listed(given)
    hooks = {it: settings[it] for it in ["translate", "encoder"] if callable(settings.get(it))}
    keys = [getattr(hook, "cache_key", None) for hook in hooks.values()]
    config = settings.pop("config", None)
    request = {"job": job, "config": config, "settings": settings | dict.fromkeys(hooks)}
    stream = _native.Stream(
        json.dumps(request, default=os.fspath),
        lambda warning: warnings.warn(warning, DiglotWarning, stacklevel=3),
        remembering(hooks["translate"]) if "translate" in hooks else None,
        as_lists(hooks["encoder"]) if "encoder" in hooks else None,
        None if None in keys else repr(keys),
    )
    try:
        yield from map(json.loads, stream)
    finally:
        stream.close()
