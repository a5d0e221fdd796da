"""A slow step, played in phases: choose, move, read the future value, and update.

The run has made the whole step already. The phases only hold back parts of what it did.
"""

import re
from dataclasses import replace

from playground.agents.pseudocode import Phase
from playground.agents.records import NONE
from playground.core.wording import number
from playground.presenters.data import Board, Light, Moment, Spans, StepStage
from playground.presenters.roles import Role

SHARES = {Phase.CHOOSE: 0.12, Phase.MOVE: 0.22, Phase.READ: 0.3, Phase.UPDATE: 0.36}  # of the time


def staged(before: Moment, after: Moment, progress: float) -> Moment:
    """Return what to show of the step between two moments, when this share of it has played."""
    phases = after.pseudocode.phases if after.pseudocode else Phase.NEVER
    shares = {phase: share for phase, share in SHARES.items() if phase in phases}
    time = progress * (sum(shares.values()) if Phase.MOVE not in phases else 1)
    for phase, share in shares.items():
        if time < share:
            return _in_phase(before, after, phase, time / share)
        time -= share
    return after


def _in_phase(before: Moment, after: Moment, phase: Phase, progress: float) -> Moment:
    was, board, card = before.board, after.board, after.card
    lights, move = board.lights, board.move
    if phase in Phase.CHOOSE | Phase.MOVE:
        lights = [light for light in lights if light.colour != Role.FUTURE]
    if move:
        moved = {Phase.CHOOSE: 0.0, Phase.MOVE: progress}.get(phase, 1.0)
        move = move._replace(progress=moved)
    shown = replace(was, agent=board.agent, move=move, trail=board.trail, lights=lights)
    if phase != Phase.UPDATE:
        rows = card.blanks or [(label, _unworked(spans)) for label, spans in card.rows]
        card = replace(card, rows=rows)
    verdict = before.verdict.without_prompt()
    source = board if phase == Phase.UPDATE else was
    numbers = [(light, _texts(source, light)) for light in board.lights]
    return Moment(shown, card, verdict, after.pseudocode, StepStage(phase, progress, numbers))


def _unworked(spans: Spans) -> Spans:
    """Return a row up to its result, which becomes a question mark."""
    for place, (text, role) in enumerate(spans):
        if found := re.search(" [=≈→] ", text):
            return [*spans[:place], (f"{text[: found.end()]}?", role)]
    return spans


def _texts(board: Board, light: Light) -> set[str]:
    """Return the ways in which a card may write the number that the board has at a light."""
    if board.q is not None and light.action != NONE:
        value = board.q[light.state, light.action]
    elif board.values is not None:
        value = board.values[light.state]
    else:
        return set()
    return {number(float(value), decimals) for decimals in (2, 3)}
