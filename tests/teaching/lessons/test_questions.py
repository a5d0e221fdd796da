import re
from random import Random

import pytest

from playground.teaching.lessons.answers import NumberAnswer, readings
from playground.teaching.lessons.reader import find_lesson, read_lesson
from playground.teaching.lessons.staging import Staging

ARITHMETIC = str.maketrans("−×[]", "-*()")
CHAIN = """
- open:
    agent: AGENT
    settings: {alpha: 0.5, initial_q: 2}
    level:
      gamma: 0.9
      start: a
      states:
        a: {go: [{to: b, reward: 1}]}
        b: {good: [{to: end, reward: 8}], bad: [{to: end, reward: -4}]}
        end: {}
"""


@pytest.mark.parametrize(
    "typed", ["-1,5", "−1.50", "-3/2", " – 1.5 ", "= -1.5.", "-150%", "-1.504"]
)
def test_numbers_as_people_type_them(typed):
    assert NumberAnswer(-1.5, -1.5).judge(typed).right


@pytest.mark.parametrize("typed", ["", "x", "1.5", "-1.51", "1/0", "nan", "-1..5", "-15"])
def test_other_numbers_are_wrong(typed):
    assert not NumberAnswer(-1.5, -1.5).judge(typed).right


def test_a_comma_may_separate_thousands():
    assert readings("1,600") == [1600, 1.6]


def test_working_from_the_rounded_numbers_on_screen_is_right_too():
    assert NumberAnswer(-3.446, -3.4552).judge("-3.46").right


def update_question(staged, moves, move):
    ask = f"- moves: {moves}\n  ask: {{text: '?', number: new value, then: {{moves: {move}}}}}"
    return staged(CHAIN.replace("AGENT", "q-learning") + ask).question


@pytest.mark.parametrize(
    ("number", "reply"),
    [  # by now Q(a) is 3.95, and Q(b) is 5 and -1, so the target is 1 + 0.9 x 5
        (3.95 + 0.5 * (5.5 - 3.95), ""),
        (3.95 + 0.5 * (1 + 5 - 3.95), "left out γ"),
        (3.95 + 0.5 * (1 - 0.9 - 3.95), "highest"),
        (3.95 + 0.5 * (1 - 3.95), "left out the future"),
        (5.5, "That is the target"),
        (0.5 * (5.5 - 3.95), "That is the change"),
        (3.95 + 0.5 * 5.5, "α multiplies the gap"),
        (-4.725, "sign"),
    ],
)
def test_the_usual_mistakes_in_a_q_learning_update(staged, number, reply):
    judged = update_question(staged, "[go, good, go, bad]", "go").answer.judge(f"{number:.3f}")
    assert (judged.right, reply in judged.text) == (not reply, True)


def test_a_future_value_after_the_end(staged):
    answer = update_question(staged, "[go]", "good").answer
    assert answer.judge("5").right
    assert "ends the episode" in answer.judge(str(2 + 0.5 * (8 + 0.9 * 2 - 2))).text


def test_a_max_where_sarsa_has_none():
    question = Staging(read_lesson(find_lesson("sarsa"))).stage(1).question
    ((values, _),) = question.mask.blanks.rows[1][1]
    best = max(float(word) for word in values.replace("−", "-").split()[1::2])
    assert question.answer.judge(str(-1 + 0.99 * -50)).right
    assert "You took the max" in question.answer.judge(f"{-1 + 0.99 * best:.2f}").text


@pytest.mark.parametrize(
    ("number", "reply"),
    [(3.35, ""), (3.5, "left out γ"), (6.7, "probability"), (2.8, "max"), (3.15, "only the next")],
)
def test_the_usual_mistakes_in_a_backup(number, reply):
    answer = Staging(read_lesson(find_lesson("value-iteration"))).stage(2).question.answer
    judged = answer.judge(str(number))
    assert (judged.right, reply in judged.text) == (not reply, True)


@pytest.mark.parametrize(("name", "index"), [("q-learning", 5), ("value-iteration", 2)])
def test_another_one_is_fresh_and_can_be_worked_out_from_its_card(name, index):
    staging, rng = Staging(read_lesson(find_lesson(name))), Random(0)
    stage = staging.stage(index)
    for _ in range(8):
        before, stage = stage.scene.run.steps, staging.another(stage, rng)
        assert stage.scene.run.steps != before
        lines = ["".join(text for text, _ in spans) for _, spans in stage.question.mask.blanks.rows]
        sums = [line.removesuffix(" = ?").translate(ARITHMETIC) for line in lines]
        if name == "value-iteration":
            by_hand = max(map(eval, sums))
        else:
            error = eval(sums[1].replace("target", f"({sums[0]})"))
            by_hand = eval(re.sub("(TD|target) error", f"({error})", sums[2]))
        assert stage.question.answer.judge(f"{by_hand:.3f}").right
