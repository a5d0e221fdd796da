import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.agents.records import NONE
from playground.core.errors import PlaygroundError
from playground.teaching.worksheets.experience import MOST_BYTES, MOST_STEPS, parse_experience
from playground.worlds.load import load_world

GRID, CAR = load_world("four-by-three"), load_world("racing-car-lecture")
UP, RIGHT = 0, 1
HEADER = "state,action,reward,next_state\n"
CLEAN = HEADER + '"0,2",right,-0.04,"0,3"\n"0,3",up,1,"0,3"\n"2,0",up,-0.04,"2,1"\n'


def steps(text, world=GRID):
    data = text if isinstance(text, bytes) else text.encode()
    return [step[:6] for step in parse_experience(data, "f.csv", world)[0]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,,\r\n\r\n",
        CLEAN.replace("\n", "\r").rstrip(),
        "Week 3,,,\n\n" + CLEAN,
        "sep=;\nState;Action;Reward;Next state\n0,2;Right;-0,04;0,3\n0,3;UP;1,00;end\n"
        "2,0;up;−0,04;2,1\n",
        "s\ta\tr\ts′\n(0, 2)\tright\t-4e-2\t(0, 3)\n0 3\tup\t+1\t\n[2,0]\t up \t-1/25\t2 1\n",
        "note,nextState,reward,action,state\ncafé,0 3,-.04,right,0 2\n,0 3,1,up,0 3\n"
        '"two\nlines",2 1,-0.04,up,2 0\n'.encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_steps(text):
    assert steps(text) == [
        (2, RIGHT, -0.04, 3, UP, False),
        (3, UP, 1, 3, NONE, True),
        (8, UP, -0.04, 9, NONE, False),
    ]


def test_the_next_action_comes_from_its_column_or_else_from_a_step_that_follows_on():
    text = (
        "s,a,r,s',a'\ncool,slow,1,cool,fast\ncool,slow,1,cool\ncool,fast,2,warm\ncool,slow,1,cool"
    )
    assert [step[4] for step in steps(text, CAR)] == [1, 1, NONE, NONE]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('"2,0",up,-0.04,"0,0"', "'up' in '2,0' leads to '1,0' or .*, not to '0,0'"),
        ('"2,0",up,-1,"1,0"', "pays −0.04 on the way there, not −1"),
        ('"2,0",up,-0.04,', "the next_state is empty"),
        ('"2,0",up,-0.04,end', "not to 'end'"),
        ('"1,1",up,-0.04,"0,1"', "no agent acts in '1,1'"),
        ('"2,0",rigth,-0.04,"2,1"', "did you mean 'right'"),
        ('"3,0",up,-0.04,"2,0"', 'from "0,0" to "2,3"'),
        ("2,up,-0.04,1", "takes that for a number"),
        ("2,0,up,-0.04,1,0", "in quotes"),
        ('"2,0",up,,"1,0"', "the reward is empty"),
        ('"2,0",up,nan,"1,0"', "reward must be a number"),
        ('"2,0",up,"1,000","1,0"', "thousands separator"),
    ],
)
def test_a_step_that_the_level_cannot_produce_is_located(row, message):
    with pytest.raises(PlaygroundError, match=rf"^f\.csv:7: .*{message}"):
        steps(f"A title\n{CLEAN}\n{row}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1: the header has no column state"),
        ("Title\nstate,action,next_state\n", "2: the header has no column reward"),
        (HEADER, "1: there are no steps"),
        ("state," + HEADER, "1: there are two columns state"),
        (CLEAN.encode("utf-16"), "1: .*save the file as CSV UTF-8"),
        (f"{HEADER}cöol,slow,1,cool".encode("cp1252"), "2: .*save the file as CSV UTF-8"),
        (HEADER + "cool,slow,1,cool\n" * (MOST_STEPS + 1), "202: .* at most 200 steps"),
        (HEADER + "\n" * MOST_BYTES, "1: the file is over the limit of 200 kB"),
        (HEADER + "x" * 150_000, "2: field larger"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_used_says_why(text, message):
    with pytest.raises(PlaygroundError, match=rf"^f\.csv:{message}"):
        steps(text, CAR)


PIECES = st.sampled_from([*'",;\t\n\r\0 -/e.٣', "0,3", "up", "end", "1e999", "1/0", HEADER])
EDITS = st.tuples(
    st.integers(0, len(CLEAN)), st.integers(0, 6), PIECES.map(str.encode) | st.binary(max_size=4)
)


@pytest.mark.slow
@settings(max_examples=500)
@given(st.just(CLEAN.encode()) | st.binary(), st.lists(EDITS, max_size=4))
def test_any_input_loads_or_gets_a_located_error(data, edits):
    for place, length, piece in edits:
        data = data[:place] + piece + data[place + length :]
    try:
        found = steps(data)
    except PlaygroundError as error:
        line = re.match(r"f\.csv:(\d+): \S", str(error))
        assert line and 1 <= int(line[1]) <= max(1, len(data.splitlines()))
        return
    table = GRID.table
    for state, action, reward, next_state, _, terminated in found:
        assert (reward, next_state, terminated) in [
            (table.reward[row], table.next_state[row], table.terminated[row])
            for row in table.outcomes(state, action)
        ]
