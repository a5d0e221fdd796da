"""Typed sums, drawn answers, replies to a failed try, general claims and challenges."""

import pytest

from playground.core.errors import PlaygroundError
from playground.teaching.lessons.answers import readings
from playground.teaching.lessons.avoidable_regret import avoidable_regret
from playground.teaching.lessons.challenges import entry_of, scored
from playground.teaching.lessons.figures import Facts
from playground.teaching.lessons.general_claims import check_general_claims
from playground.teaching.lessons.model import Actions, TaskSolution
from playground.teaching.lessons.progress import answer_key
from playground.teaching.lessons.reader import find_lesson, parse_lesson, read_lesson
from playground.teaching.lessons.scene import performed
from playground.teaching.lessons.staging import Staging
from playground.teaching.lessons.tries import judge_try

HALL = "- open: {level: {grid: [S..G], gamma: 0.5, step_reward: -1}, agent: value-iteration}\n"
YARD = """
- open: {level: {grid: [S.G, ..., ...]}, screen: edit}
  task:
    text: x
    until: {greedy steps: below 9}
    score: {figure: greedy steps, better: higher, par: 6}
    solution: {grid: [S#G, .#., ...]}
"""


def after(stage, **actions):
    return Facts(stage.scene).after(Actions.model_validate(actions))


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1+0.9+0.81", 2.71),
        ("1 + 0,9 + 0,9²", 2.71),
        ("−2^2", -4),
        ("0.5 × [−1 + 0.9(4)]", 1.3),
        ("10 x 50% + 007", 12),
        ("= 3 ÷ 2.", 1.5),
        ("2**-1", 0.5),
        ("1e-3*1,000", 1),
    ],
)
def test_a_sum_is_worked_out(typed, value):
    assert readings(typed)[0] == pytest.approx(value)


@pytest.mark.parametrize(
    "typed",
    [
        *("9**9**9", "9^9^9^9", "1/0", "(-8)^0.5", "1e999", "1e308*10", "1.2.3", "7//2", "()", ""),
        *("__import__('os')", "True", "1 if 1 else 2", "1+", "(" * 99 + "1" + ")" * 98, "-" * 9999),
    ],
    ids=lambda typed: typed[:12],
)
def test_anything_else_is_no_number(typed):
    assert readings(typed) == []


def test_only_a_calculation_gets_another_try(staged):
    ask = "  ask: {text: x, number: 'value(0,0)', %s}"
    guess = staged(HALL + ask % "then: {run: converge}, replies: {above 0: No step pays.}").question
    assert not guess.is_calculation
    assert guess.answer.judge("-1-0.5").right
    assert guess.answer.judge("3").text == "No step pays."
    assert guess.answer.judge("-2").text == "It came out higher, by 0.5."
    assert staged(HALL + ask % "then: {run: converge}, calculation: yes").question.is_calculation
    assert staged(HALL + ask % "hint: x").question.is_calculation


def test_a_route_is_compared_with_the_true_one(staged):
    steps = "- open: {level: {grid: [S.G, ...]}, agent: value-iteration}\n"
    steps += "  ask: {text: x, route: greedy route, then: {run: converge}, within: %d}"
    answer, detour = staged(steps % 0).question.answer, "0,0 1,0 1,1 1,2 0,2"
    assert answer.judge("0,0 0,1 0,2").right
    assert not answer.judge("0,0 0,1").right
    assert not answer.judge("").understood
    assert answer.judge(detour).text.startswith("Yours has 4 steps, and the real one 2.")
    assert staged(steps % 1).question.answer.judge(detour).right


def test_a_curve_is_read_over_time_or_over_a_setting(staged):
    ask = "  ask: {text: x, curve: 'value(0,0)', range: [-3, 0], %s}"
    over_time = staged(HALL + ask % "then: {run: {sweeps: 2}}").question.answer
    assert (over_time.places, over_time.heights) == (("1", "2"), [-1, -1.5])
    assert over_time.judge("-1.2 -1.3").right
    assert (
        over_time.judge("-1 0").text == "The widest gap is at sweep 2: you drew 0, and it was −1.5."
    )
    assert not over_time.judge("-1 nan").understood
    over_gamma = staged(HALL + ask % "across: {gamma: [0, 0.9]}, then: {run: converge}")
    assert over_gamma.question.answer.heights == pytest.approx([-1, -1.9])
    assert {"Run", "gamma"} <= {*over_gamma.controls.commands, *over_gamma.controls.settings}


def test_a_failed_try_gets_its_reply_or_else_a_true_one(staged):
    stage = staged("""
        - open: {level: {grid: [HS.G]}, screen: play}
          controls: Move
          task:
            text: x
            until: {next state: "0,2"}
            solution: {moves: right}
            replies: [{when: {ended: yes}, say: "You fell at step {steps}."}]
        """)
    assert judge_try(after(stage, moves="left"), stage.step.task).text == "You fell at step 1."
    bump = judge_try(after(stage, moves="up"), stage.step.task)
    assert bump.text == "Not yet: the next state is row 0, column 1."
    assert judge_try(after(stage, moves="up"), stage.step.task, ["next state"]).text == "Not yet."
    assert judge_try(after(stage, moves="right"), stage.step.task).met


def test_a_general_claim_must_hold_on_other_seeds(tmp_path):
    def lesson(claim):
        steps = f"steps:\n- open: {{level: bandit}}\n  run: {{steps: 1}}\n- general: {claim}"
        return parse_lesson(steps.encode(), tmp_path / "a.yaml")

    check_general_claims(lesson("{reward: above -9}"))
    with pytest.raises(PlaygroundError, match=r"a.yaml:4: this holds on [1-8] seeds of 10"):
        check_general_claims(lesson("{reward: above 0}"))  # a toss of a coin


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (YARD.replace("par: 6", "par: 7"), ":6: the solution scores 6, and misses par"),
        (YARD.replace("below 9", "below 5"), ":5: the solution does not count"),
        (YARD.replace("S#G, .#., ...", "S#G, .#., ..H"), "only these tiles"),
        (HALL + "  say: A step.\n  terms: steep", ":4: the step never says 'steep'"),
        (HALL + "  hide: valeus", ":3: there is no part 'valeus' to hide; did you mean 'values'"),
        ("- picture: table-size", ":2: there is no picture 'table-size'; did you mean"),
        (HALL + "  ask: {text: x, curve: sweeps, range: [0, 1]}", "needs `across`, or `then`"),
        ("- open: {level: forest}\n  ask: {text: x, route: greedy route}", "drawn on a grid"),
    ],
)
def test_a_fault_is_named_with_its_line(staged, steps, message):
    with pytest.raises(PlaygroundError, match=message):
        staged(steps)


def test_an_edited_level_counts_only_within_the_rules(staged):
    stage = staged(YARD)

    def score(**actions):
        own = performed(stage.scene, Actions.model_validate(actions))
        return scored(stage.scene, stage.step.task, entry_of(stage.scene, own, stage.controls))

    assert score(grid=["S#G", "...", "..."]).score == 4
    with pytest.raises(PlaygroundError, match="keeps fixed"):
        score(rules={"step_reward": "1"})
    with pytest.raises(PlaygroundError, match="keep its size"):
        score(grid=["S......G"])


def test_a_score_ignores_the_run_on_screen(staged):
    stage = staged("""
        - open: {level: {grid: [S..G]}, agent: q-learning}
          controls: [Run, alpha]
          task:
            text: x
            score: {figure: steps, better: lower, par: 999, seeds: 3, run: {episodes: 2}}
            solution: {set: {alpha: 1}}
        """)
    own = after(stage, set={"alpha": "1", "seed": "77"}, run={"episodes": 9}).scene
    entry = entry_of(stage.scene, own, stage.controls)
    assert entry == TaskSolution(set={"alpha": "1.0"})
    tried = scored(stage.scene, stage.step.task, entry)
    assert len(set(tried.figures)) > 1
    assert tried.score == pytest.approx(sum(tried.figures) / 3, abs=0.01)


def test_a_score_may_limit_the_number_of_changes(staged):
    stage = staged("""
        - open: {level: {grid: [SG]}, agent: q-learning}
          controls: [alpha, initial_q]
          task:
            text: x
            score: {figure: steps, better: lower, par: 1, seeds: 1, run: {steps: 1}, changes: 1}
            solution: {set: {alpha: 1}}
        """)
    with pytest.raises(PlaygroundError, match=r"only 1 change may be made.*: alpha, initial q"):
        scored(stage.scene, stage.step.task, TaskSolution(set={"alpha": "1", "initial_q": "2"}))


def test_avoidable_regret_marks_the_choices_and_not_the_luck():
    assert avoidable_regret([(0, -3), (1, -9)], arms=2, length=2) == 0
    # On the last pull only the posterior means count: 3 / 2 against 0.
    assert avoidable_regret([(0, 3), (1, 9)], arms=2, length=2) == pytest.approx(1.5)
    # With two pulls left, the bonus is 0.276 times the spread of the next move of the mean, since
    # x + E max(x + Z, 0) is 0 at x = -0.276. That spread is 1 / √2 if untried, and then 1 / √6.
    gap = 0.276 * (2**-0.5 - 6**-0.5)
    assert avoidable_regret([(0, 0), (0, 5)], arms=2, length=3) == pytest.approx(gap, abs=0.001)


def test_avoidable_regret_is_read_from_the_pulls_that_were_made(staged):
    stage = staged("- open: {level: bandit, screen: play, settings: {arms: 2, arm_mean: 50}}")
    first = after(stage, moves="arm 1").number("reward") - 50
    game = after(stage, moves=["arm 1", "arm 2" if first > 0 else "arm 1"])
    assert game.number("avoidable regret(2)") == pytest.approx(abs(first) / 2)
    with pytest.raises(PlaygroundError, match="of 2 to 200 pulls"):
        game.number("avoidable regret(1)")


def test_dyna_s_first_task_is_not_met_by_leaving_the_start_and_coming_back():
    stage = Staging(read_lesson(find_lesson("planning"))).stage(0)
    facts = after(stage, moves=["right"] * 6 + ["left"] * 40)
    assert facts.number("value(0,0)") > 0
    assert judge_try(facts, stage.step.task).text.startswith("You have left S.")


def test_the_next_two_screens_are_worked_out_ahead(tmp_path, monkeypatch):
    steps = "steps:\n" + HALL + "- say: One.\n- say: Two.\n" + HALL * 3
    staging, asked = Staging(parse_lesson(steps.encode(), tmp_path / "a.yaml")), []
    monkeypatch.setattr(staging, "stage", asked.append)
    staging.look_ahead(0)
    assert asked == [1, 3, 4]


@pytest.mark.slow
def test_the_manual_s_challenge_meets_its_par(staged):
    manual = (find_lesson("1").parents[2] / "docs" / "writing-lessons.md").read_text("utf-8")
    example = manual.split("title: The cliff, quickly\nsteps:\n")[1].split("```")[0]
    assert staged(example).task.score.figure == "episodes"


def test_an_answer_follows_its_step_but_not_a_changed_question(tmp_path):
    def key(steps, index):
        (tmp_path / "a.yaml").write_text("steps:\n" + HALL + steps)
        return answer_key(read_lesson(tmp_path / "a.yaml"), index)

    ask = "- ask: {text: x, number: steps}\n"
    assert key(ask, 1) == key("- say: New.\n" + ask + "  say: Other words.", 2)
    assert key(ask, 1) == key(ask.replace("x,", "x, hint: Count., explain: So it is.,"), 1)
    assert len({key(ask, 1), key(ask + ask, 2), key(ask.replace("steps", "sweeps"), 1)}) == 3
