"""The checker against right answers, and against answers with one mistake each."""

import re

import pytest

import playground
from playground.teaching.grading.rules import RULES
from tests.teaching.grading import random_answers, right_agents, right_functions
from tests.teaching.grading import wrong_answers as sources
from tests.teaching.grading.submissions import changed

# The seeds of random solutions that each need one of the checker's safeguards.
HARD_SEEDS = [31, 47, 64, 91, 121, 157, 161, 165, 197, 265, 459]
HARD_SEEDS += [10137, 10157, 10215, 10492, 30037, 30509, 40323]
RIGHT = [(cls.rule, cls) for cls in right_agents.RIGHT] + right_functions.RIGHT
WRONG = [(rule, source, *case) for rule, source, cases in sources.WRONG for case in cases]


def first_of_each_rule_is_quick(cases, name):
    firsts = {case[0]: case for case in reversed(cases)}
    return [
        pytest.param(case, id=name(case), marks=() if case is firsts[case[0]] else pytest.mark.slow)
        for case in cases
    ]


def report_on(source, rule, *swaps):
    """Check code that has no file, as that of a notebook's cell has none."""
    names = {"__name__": "answer"}
    exec(compile(changed(source, *swaps), "answer.py", "exec"), names)
    return playground.check(names["Answer"], rule)


def test_every_rule_has_right_answers_and_wrong_ones():
    assert {case[0] for case in RIGHT} == {case[0] for case in WRONG} == RULES.keys()


@pytest.mark.parametrize("case", first_of_each_rule_is_quick(RIGHT, lambda case: case[1].__name__))
def test_a_right_answer_scores_1_however_it_is_written(case):
    rule, answer = case
    report = playground.check(answer, rule)
    assert (report.review, report.findings, report.score) == ("", [], 1)


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "source"), [case[:2] for case in sources.WRONG], ids=lambda _: "")
def test_the_answers_are_right_before_their_mistakes(rule, source):
    assert report_on(source, rule).score == 1


@pytest.mark.parametrize("case", first_of_each_rule_is_quick(WRONG, lambda c: f"{c[0]}: {c[3]}"))
def test_one_mistake_gives_its_one_finding_and_its_score(case):
    rule, source, old, new, name, score, *words = case
    report = report_on(source, rule, (old, new))
    [finding] = report.findings
    assert (finding.name, report.score) == (name, score)
    assert all(each in finding.detail for each in words), finding.detail


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(10), *HARD_SEEDS])
def test_a_solution_in_a_random_style_gets_its_true_mark(seed):
    answer = random_answers.random_answer(seed)
    report = random_answers.report_on(answer)
    assert random_answers.outcome(answer, report) == "true", report


OWN_GAMMA = (", gamma, epsilon):", ", epsilon):\n    gamma = 0.99")
OWN_EPSILON = (", epsilon):\n    q", "):\n    epsilon = 0.1\n    q")
BY_EPISODE = ("< epsilon", "< epsilon / (episode + 1)")
FAST_ALPHA = ("+= alpha", "+= alpha / (episode + 1)")
FORGETS_ONE = (sources.EXPLORE, "random.randrange(len(values) - 1)")
SKIPS_BEST = (
    sources.EXPLORE,
    "sorted(range(len(values)), key=values.__getitem__)[random.randrange(len(values) - 1)]",
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("swaps", "findings"),
    [
        ([OWN_GAMMA, FAST_ALPHA], []),
        ([OWN_GAMMA, FAST_ALPHA, ("gamma * ", "")], ["discount"]),
        ([OWN_GAMMA, FAST_ALPHA, ("(r + ", "(gamma * r + ")], ["discount"]),
        ([BY_EPISODE, FORGETS_ONE], ["exploration"]),
        ([BY_EPISODE, SKIPS_BEST], ["exploration"]),
        ([OWN_EPSILON, ("< epsilon", "< max(epsilon, 0.2)")], []),
        ([OWN_EPSILON, SKIPS_BEST], ["exploration"]),
    ],
    ids=lambda _: "",
)
def test_a_schedule_or_a_setting_of_its_own_hides_no_mistake(swaps, findings):
    report = report_on(sources.FUNCTION, "sarsa", *swaps)
    assert (report.review, [each.name for each in report.findings]) == ("", findings)


@pytest.mark.slow
@pytest.mark.parametrize(
    "swap",
    [
        ("    def choose", "    q[-1] = [0.0] * len(q[-1])\n    def choose"),
        ("random.random() for", "random.random() / 1e6 for"),
    ],
    ids=["zeroed", "tiny"],
)
def test_a_random_table_may_ignore_terminated_if_its_endings_are_worth_nothing(swap):
    swaps = sources.RANDOM_ROWS, ("0 if done else ", ""), swap
    assert report_on(sources.FUNCTION, "sarsa", *swaps).score == 1


@pytest.mark.slow
def test_an_expected_sarsa_may_hold_its_epsilon_before_it_decays():
    swap = "epsilon *= 0.995", "epsilon *= 0.98 if episode > 100 else 1"
    assert report_on(sources.EXPECTED_AND_DECAYING, "expected-sarsa", swap).score == 1


@pytest.mark.slow
def test_a_step_size_that_cannot_be_followed_gets_a_review():
    wavers = ("+= alpha", "+= alpha * random.uniform(0.9, 1)")
    assert "cannot be followed" in report_on(sources.FUNCTION, "sarsa", wavers).review


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "words"), [(20997, "told from its γ"), (40231, "1 − ε")])
def test_a_mistake_that_looks_like_another_setting_of_its_own_gets_a_review(seed, words):
    assert words in random_answers.report_on(random_answers.random_answer(seed)).review


def test_an_example_can_be_checked_by_hand():
    [finding] = report_on(sources.TD, "td", ("gamma * ", "")).findings
    pattern = r"earned (\S+) .* worth (\S+), so .* become (\S+) = 0 .* ended as (\S+)\.$"
    reward, ahead, due, got = map(float, re.search(pattern, finding.detail).groups())
    assert (due, got) == pytest.approx((0.25 * (reward + 0.8 * ahead), 0.25 * (reward + ahead)))


@pytest.mark.slow
def test_two_slips_in_an_update_earn_none_of_it():
    report = report_on(sources.CLASS, "q-learning", ("gamma * ", ""), ("max(row)", "min(row)"))
    assert ([each.name for each in report.findings], report.score) == (
        ["discount", "next value"],
        0.4,
    )


@pytest.mark.slow
def test_a_mistake_in_each_method_gives_two_findings():
    swaps = ("row[a2]", "min(row)"), ("< epsilon", "< 0")
    report = report_on(sources.SARSA_CLASS, "sarsa", *swaps)
    assert [check.name for check in report.findings] == ["next value", "exploration"]
    assert report.score == 0.5


@pytest.mark.slow
def test_an_expected_sarsa_may_take_the_mean_under_its_own_wrong_policy():
    class NeverExploresTheBest(right_agents.ExpectedSarsaByProbabilities):
        def policy(self, state):
            chances = [self.epsilon / (self.n_actions - 1)] * self.n_actions
            chances[self.q[state].argmax()] = 1 - self.epsilon
            return right_agents.np.array(chances)

    report = playground.check(NeverExploresTheBest, "expected-sarsa")
    assert ([each.name for each in report.findings], report.score) == (["ties", "exploration"], 0.7)


KEEPS = changed(
    sources.CLASS,
    ("n_actions):", "n_actions, alpha, gamma, epsilon):"),
    (
        "        self.q =",
        "        self.alpha, self.gamma, self.eps = alpha, gamma, epsilon; self.q =",
    ),
    ("state, epsilon):", "state):"),
    ("< epsilon", "< self.eps"),
    ("truncated, alpha, gamma, epsilon):", "truncated):"),
    ("alpha * (r + gamma", "self.alpha * (r + self.gamma"),
)
FIXES = changed(
    KEEPS, (", alpha, gamma, epsilon)", ")"), ("alpha, gamma, epsilon;", "0.1, 0.9, 0.2;")
)


def test_nothing_is_written_into_an_agent_and_its_settings_lie_between_0_and_1():
    guard = "; assert all(0 < x < 1 for x in (alpha, gamma, epsilon)); self.__class__ = Sealed\n"
    sealed = "class Sealed(Answer):\n    __setattr__ = None\n"
    swap = sources.TABLE + "\n", sources.TABLE + guard
    assert report_on(KEEPS + sealed, "q-learning", swap).score == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "old", "new", "name"),
    [
        (KEEPS, "= alpha, gamma,", "= alpha, alpha,", "discount"),
        (KEEPS, "= alpha, gamma,", "= 0.1, gamma,", "step size"),
        (KEEPS, "gamma, epsilon;", "gamma, gamma;", "exploration"),
        (KEEPS, "- q[s][a])", "- q[s][a]); self.alpha = 0", "step size"),
        (FIXES, "self.gamma * ", "", "discount"),
        (FIXES, "self.alpha * ", "", "step size"),
        (FIXES, "< self.eps", "> self.eps", "exploration"),
    ],
    ids=lambda _: "",
)
def test_it_is_held_to_the_settings_that_it_takes_or_fixes(source, old, new, name):
    assert [each.name for each in report_on(source, "q-learning", (old, new)).findings] == [name]


@pytest.mark.parametrize(
    ("rule", "source", "old", "new", "message"),
    [
        ("sarsa", sources.CLASS, "self.q[state]", "self.q[state[0]]", "py:10: TypeError"),
        ("sarsa", sources.CLASS, "n_actions for _ in range(n_states)", "n_states] * [1", "py:7: "),
        ("sarsa", sources.CLASS, "n_actions for", "n_states for", "py:7: self.q must hold"),
        ("sarsa", sources.CLASS, "r, s2, done", "r, done", "py:16: let learn take next_state"),
        ("sarsa", sources.FUNCTION, "env.reset()[0]", "env.start", "py:13: AttributeError"),
        ("sarsa", sources.FUNCTION, "return q", "return [r.index(max(r)) for r in q]", "return Q"),
        ("sarsa", sources.FUNCTION, "num_episodes,", "num_episodes, lake,", "py:4: Answer cannot"),
        ("td", sources.TD, "    v = ", "    Answer.v = v = vars(Answer).get('v') or ", "keeps its"),
        ("td", sources.TD, "over = env.reset()[0], False", "over = 0, True", "episodes of `env`"),
        ("policy-evaluation", sources.EVALUATION, "range(nS)", "range(1, nS)", "leaves V(0) at 0"),
        ("policy-evaluation", sources.EVALUATION, "range(nS)", "range(nS - 1)", "leaves V(15) at"),
        ("td", sources.CLASS, "", "", "py:6: write TD(0) as a function"),
        ("value-iteration", sources.VALUE_ITERATION, "return V, ", "return ", "must return V"),
    ],
    ids=lambda _: "",
)
def test_code_that_does_not_fit_gets_a_review_with_its_line(rule, source, old, new, message):
    report = report_on(source, rule, (old, new))
    assert (report.status, report.score, report.passed) == ("review", None, False)
    assert message in report.review


@pytest.mark.slow
@pytest.mark.parametrize(
    "swaps",
    [
        [("n_actions):", "n_actions, method='q'):")],
        [
            ("state, epsilon", "state, epsilon, training=False"),
            ("< epsilon", "< epsilon * training"),
        ],
    ],
)
def test_code_that_may_only_need_another_default_gets_a_review(swaps):
    assert "the default" in report_on(sources.CLASS, "sarsa", *swaps).review


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_fast_schedule_with_a_fixed_seed_gets_no_finding(seed):
    seeds = "    q = [", f"    random.seed({seed})\n    q = ["
    decays = "< epsilon", "< max(0.1, epsilon / (episode + 1))"
    assert report_on(sources.FUNCTION, "sarsa", seeds, decays).score == 1


@pytest.mark.slow
def test_code_that_samples_a_real_gymnasium_space_gets_the_same_report_each_time():
    swaps = (
        ("import random", "import random, gymnasium; SPACE = gymnasium.spaces.Discrete(4)"),
        (sources.EXPLORE, "SPACE.sample() % 3"),
    )
    first, second = (report_on(sources.FUNCTION, "sarsa", *swaps) for _ in range(2))
    assert first == second
    assert [each.name for each in first.findings] == ["exploration"]


@pytest.mark.slow
def test_code_may_spawn_its_generators_from_a_seed():
    spawns = "rng = np.random.default_rng(np.random.SeedSequence(entropy=7).spawn(2)[1])"
    swaps = (
        ("    q = [", f"    import numpy as np; {spawns}\n    q = ["),
        ("random.random", "rng.random"),
    )
    assert report_on(sources.FUNCTION, "sarsa", *swaps).score == 1


def test_a_report_shows_itself_as_text_and_what_the_code_prints_does_not_show(capsys):
    raises = "print('x'); raise NotImplementedError('<b>')"
    report = report_on(sources.TD, "td", ("return v", raises))
    assert repr(report).endswith("1 finding as td. Score: 0 of 1.")
    assert "&lt;b&gt;" in report._repr_html_() and "Score: 0 of 1" in report._repr_html_()
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(("answer", "rule"), [(print, "sarza"), ("agent.py", "sarsa")])
def test_a_wrong_request_is_an_error(answer, rule):
    with pytest.raises(playground.PlaygroundError):
        playground.check(answer, rule)
