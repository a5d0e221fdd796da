"""The terms that explain themselves on screen. They are read from the manual's glossary."""

import re
from functools import cache, lru_cache

from playground.files.paths import bundled


@cache
def meanings() -> dict[str, str]:
    """By each way of writing a term. Words are in lower case, and symbols as they are."""
    rows = (bundled("assets") / "glossary.md").read_text("utf-8").splitlines()
    found = {}
    for row in [row for row in rows if row.startswith("| ")][1:]:
        term, others, meaning = (cell.strip() for cell in row.strip("|").split("|"))
        for form in filter(None, (term, *others.split("; "))):
            found[_key(form)] = f"{term}: {meaning}"
    return found


@lru_cache(1024)
def terms_in(text: str) -> list[tuple[int, int, str]]:
    """Where each starts and ends, and what it means."""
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
