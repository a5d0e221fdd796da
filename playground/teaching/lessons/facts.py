"""A scene's figures by name: in a text, and in conditions. Nothing here is evaluated as code."""

import math
import operator
import re
from contextlib import suppress
from numbers import Integral

from playground.core.errors import PlaygroundError
from playground.core.wording import number, shown, suggestion
from playground.files import fields
from playground.presenters.sums import decimals_for
from playground.teaching.lessons.figures import OF, PLAIN, Figures, Named, Value
from playground.teaching.lessons.model import Conditions
from playground.teaching.lessons.scene import Scene

FIGURE = re.compile(r"([^()]*)(?:\((.*)\))?", re.DOTALL)
BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
CONDITION = re.compile(r"(?:(above|below|at least|at most|not)\s+)?(.*)", re.DOTALL)
COMPARISONS = {
    "above": operator.gt,
    "below": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
}
ROUNDING = 0.005  # within which two figures are equal


def figure_name(text: str) -> str:
    return " ".join(text.partition("(")[0].lower().split())


def template_of(words: str) -> str:
    """Braces that hold no figure's name are doubled, and so stay text."""

    def escaped(found: re.Match[str]) -> str:
        is_figure = found[1] and figure_name(found[1]) in OF | PLAIN
        return found[0] if is_figure else found[0].replace("{", "{{").replace("}", "}}")

    return re.sub(r"\{([^{}]*)\}|[{}]", escaped, words)


def worded(value: Value) -> str:
    if isinstance(value, Named):
        return value.text
    if isinstance(value, Integral) or (abs(value) < 1e7 and float(value).is_integer()):
        return f"{int(value):,}".replace("-", "−")
    return number(value, decimals_for(value))


class Facts:
    def __init__(self, scene: Scene | None) -> None:
        self._scene = scene
        self._figures: dict[int, Figures] = {}

    def value(self, figure: str) -> Value:
        """`name`, or `name(of what)`. In a comparison, the agent comes first in the brackets."""
        name, found = figure_name(figure), FIGURE.fullmatch(figure.strip())
        if not found or name not in OF | PLAIN:
            advice = suggestion(name, OF | PLAIN)
            raise PlaygroundError(f"there is no figure {shown(figure)}; {advice}")
        try:
            figures, argument = self._agent((found[2] or "").strip())
            if name in PLAIN and argument:
                raise PlaygroundError("it takes nothing in brackets")
            value = PLAIN[name](figures) if name in PLAIN else OF[name](figures, argument)
            if not isinstance(value, Named) and not math.isfinite(value):
                raise PlaygroundError("it has no finite value here")
        except PlaygroundError as error:
            raise PlaygroundError(f"the figure {shown(figure)} cannot be read: {error}") from None
        return value

    def number(self, text: str) -> float:
        """A number as typed, or a figure that is one."""
        with suppress(ValueError):
            return fields.number(text)
        if isinstance(value := self.value(text), Named):
            raise PlaygroundError(f"{shown(text)} is a name, where a number is needed")
        return float(value)

    def text(self, template: str) -> str:
        """With each {figure} filled in. Double braces stand for single ones."""

        def filled(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0][0]
            if figure_name(found[1]) not in OF | PLAIN:
                advice = suggestion(figure_name(found[1]), OF | PLAIN)
                hint = advice if advice.endswith("?") else "for braces as text, double them"
                raise PlaygroundError(f"there is no figure {shown(found[1])}; {hint}")
            return worded(self.value(found[1]))

        return BRACES.sub(filled, template).strip()

    def failure(self, conditions: Conditions) -> str:
        """The first that does not hold, in words; or nothing."""
        for figure, demands in conditions.items():
            value = self.value(figure)
            for demand in demands:
                if not self._meets(value, demand):
                    failure = f"{figure} is {worded(value)}, and not {demand}"
                    return failure.replace("not not ", "must not be ")
        return ""

    def _meets(self, value: Value, demand: str) -> bool:
        if not isinstance(value, Named) and demand.strip().startswith(("<", ">", "=")):
            raise PlaygroundError(f"write {shown(demand)} in words: {', '.join(COMPARISONS)}")
        found = CONDITION.fullmatch(demand.strip())
        assert found
        word, other = found.groups()
        if isinstance(value, Named):
            if word in COMPARISONS:
                raise PlaygroundError(
                    f"{shown(value.text)} is a name, and cannot be {word} anything"
                )
            return other not in value.names if word else value.names == (other,)
        bound = self.number(other)
        if word in COMPARISONS:
            return bool(COMPARISONS[word](round(value - bound, 9), 0))
        return (abs(value - bound) <= ROUNDING) != (word == "not")

    def _agent(self, argument: str) -> tuple[Figures, str]:
        if self._scene is None:
            raise PlaygroundError("no screen has been opened yet")
        simulations, place = self._scene.simulations, 0
        if self._scene.screen == "compare":
            agent, _, argument = (part.strip() for part in argument.partition(","))
            places = {each.method.name: k for k, each in reversed(list(enumerate(simulations)))}
            places |= {str(k + 1): k for k in range(len(simulations))}
            if agent not in places:
                raise PlaygroundError(f"say whose it is, in brackets; {suggestion(agent, places)}")
            place = places[agent]
        if place not in self._figures:
            self._figures[place] = Figures(simulations[place])
        return self._figures[place], argument
