"""The terms that explain themselves on screen. They are read from the manual's glossary."""

import re
from functools import cache, lru_cache

from playground.files.paths import bundled


def glossary() -> dict[str, str]:
    """Return the meaning of each term."""
    return {term: meaning for term, _, meaning in _rows()}


@cache
def meanings() -> dict[str, str]:
    """Return the meanings by each way of writing a term. Words, not symbols, are in lower case."""
    return {
        _key(form): f"{term}: {meaning}"
        for term, others, meaning in _rows()
        for form in filter(None, (term, *others.split("; ")))
    }


def _rows() -> list[list[str]]:
    """Return the cells of the glossary's table: a term, its other forms and its meaning."""
    lines = (bundled("assets") / "glossary.md").read_text("utf-8").splitlines()
    rows = [line.strip("|").split("|") for line in lines if line.startswith("| ")]
    return [[cell.strip() for cell in row] for row in rows[1:]]


@lru_cache(1024)
def terms_in(text: str) -> list[tuple[int, int, str]]:
    """Return the start, the end and the meaning of each glossary term in a text."""
    return [(*found.span(), meanings()[_key(found[1])]) for found in _pattern().finditer(text)]


@cache
def _pattern() -> re.Pattern[str]:
    forms = sorted(meanings(), key=len, reverse=True)
    either = "|".join(f"(?i:{re.escape(f)})" if _is_word(f) else re.escape(f) for f in forms)
    return re.compile(rf"(?<![\w'’])({either})(?:(?<=\w\w)s)?(?!\w)")


def _is_word(form: str) -> bool:
    return len(form) > 2 and form.isascii()


def _key(form: str) -> str:
    return form.lower() if _is_word(form) else form
