from itertools import combinations

import pytest

from playground.agents.records import Transition
from playground.core.errors import PlaygroundError
from playground.levels.model import GraphLevel
from playground.teaching.worksheets.pages import PAPERS, printed
from playground.teaching.worksheets.worksheet import make_worksheet
from playground.worlds.load import load_world


def texts(made, key):
    return [[each.text for each in page.written] for page in printed(made, "a4", key).pages]


def loop_named(name):
    states = {name: {"$go$": [{"to": name, "reward": 123456.789}]}}
    return load_world(GraphLevel.model_validate({"name": "Loop", "start": name, "states": states}))


def test_only_the_key_has_the_answers():
    steps = [Transition(36, 0, -1.0, 24)]
    made = make_worksheet(load_world("cliff-walk"), "q-learning", {"initial_q": 7}, steps)
    (sheet,), (key,) = texts(made, key=False), texts(made, key=True)
    answers = {"5.93", "6.465"}  # −1 + 0.99 × 7, and half way there from 7
    assert answers <= set(key) and "Key" in key
    assert not any(answer in text for answer in answers for text in sheet)
    assert {"Name", "S", "γ = 0.99,  α = 0.5.  Every value starts at 7."} <= set(sheet)


def test_a_long_table_goes_on_under_its_header_and_each_variant_begins_a_page():
    pages = texts(make_worksheet(load_world("cliff-walk"), "td", {}, 25, variants=2), key=False)
    footers = [f"Seed 0, sheet {sheet}, page {page} of 2" for sheet in (1, 2) for page in (1, 2)]
    assert [next(text for text in page if "Seed" in text) for page in pages] == footers
    assert all("Target" in page for page in pages)
    assert {str(step) for step in range(1, 26)} <= {*pages[0], *pages[1]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "agent", "paper"),
    [
        ("four-by-three", "policy-iteration", "letter"),
        ("windy", "double-q", "a4"),
        ("gym:FrozenLake-v1", "value-iteration", "a4"),
    ],
)
@pytest.mark.parametrize("key", [False, True])
def test_no_text_is_cut_off_or_printed_over_another(level, agent, paper, key):
    made = make_worksheet(load_world(level), agent, {}, 3, random_values=True)
    width, height = PAPERS[paper]
    for page in printed(made, paper, key).pages:
        boxes = [each.rect for each in page.written]
        assert all(each.whole for each in page.written)
        assert all(box.left > 20 and box.right < width - 20 for box in boxes)
        assert all(box.top > 20 and box.bottom < height - 20 for box in boxes)
        assert not any(one.colliderect(other) for one, other in combinations(boxes, 2))


def test_long_names_wrap_and_numbers_stay_whole():
    world = loop_named("a state with a very long name " * 2 + "!")
    made = make_worksheet(world, "sarsa", {"initial_q": 0}, 1)
    assert {"$go$", "123456.789", "61728.3945"} <= {t for page in texts(made, True) for t in page}


def test_a_row_that_no_page_can_hold_is_refused():
    outcomes = [{"to": "a", "p": 0.01, "reward": reward} for reward in range(100)]
    level = GraphLevel.model_validate({"name": "A", "start": "a", "states": {"a": {"b": outcomes}}})
    with pytest.raises(PlaygroundError, match="taller than a page"):
        texts(make_worksheet(load_world(level), "value-iteration", {}, 1), key=False)


def test_variants_of_different_lengths_get_the_same_number_of_pages():
    long, short = (make_worksheet(load_world("cliff-walk"), "td", {}, steps) for steps in (25, 1))
    long.sheets.extend(short.sheets)
    pages = texts(long, key=False)
    assert len(pages) == 4 and "Seed 0, sheet 2, page 2 of 2" in pages[3]
    assert "State" in pages[3] or "Step" in pages[3]  # and so it is not blank


@pytest.mark.slow
def test_variants_fit_one_page_and_the_key_opens_with_a_line_for_each():
    made = make_worksheet(load_world("cliff-walk"), "q-learning", {}, 6, variants=3)
    made = made._replace(title="Quiz $2$", instructions="No calculators.\n<b>Pens</b> only.")
    pages = texts(made, key=False)
    assert len(pages) == 3
    assert all({"Quiz $2$", "No calculators.", "<b>Pens</b> only."} <= set(p) for p in pages)
    first = texts(made, key=True)[0]
    answers = [row[-1] for sheet in made.sheets for row in sheet.blocks[-1].rows]
    assert first[first.index("Step 6") + 1 :] == [
        text for n in range(3) for text in (str(n + 1), *answers[6 * n : 6 * n + 6])
    ]
