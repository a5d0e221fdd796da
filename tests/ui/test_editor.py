import errno
import os

import numpy as np
import pygame
import pytest

from playground.levels.reader import read_level
from playground.worlds.load import load_world

HAND_WRITTEN = "# my level\nname: Mine  # keep me\ngrid: |\n  S..\n  ..G\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.yaml").write_text(HAND_WRITTEN)
    return tmp_path / "mine.yaml"


def solved(user):
    user.send([])
    preview = user.app.navigation.screen.page.preview
    user.until(lambda: preview.fresh)
    return preview.value


@pytest.mark.slow
def test_from_a_blank_grid_to_a_saved_level_that_an_agent_learns(user, home):
    user.click("New level")
    user.drag(user.cell(0, 3), user.cell(4, 3))
    user.click("Cliff", "Rectangle")
    user.drag(user.cell(1, 5), user.cell(2, 6))
    user.click("Name and rules…")
    user.type("Name", "../<b>Mine</b>")
    user.type("Discount γ", "1")
    user.click("Done")
    assert solved(user).board.values[0] == -3  # 13 moves, and one more that pays 10
    user.press("ctrl+s", "return", "e", "n")
    assert user.simulation.steps == 1
    [saved] = (home / "levels").iterdir()
    assert read_level(saved).grid[:3] == ("S..#......", "...#.CC...", "...#.CC...")
    user.press("escape")
    user.waits_to_see("Your levels")
    user.click("../<b>Mine</b>")
    assert user.simulation.world.name == load_world(saved.stem).name == "../<b>Mine</b>"


def test_the_keyboard_paints_and_everything_undoes(user, file):
    user.open(file)
    user.press(
        "e", "right", "5", "space", "6", "down", "shift+left", "7", "f", "up", "right", "space"
    )
    assert user.document.level.grid == ("SI.", "HHG")
    user.type("Rows", "3")
    user.press(*["ctrl+z"] * 4)
    assert not user.document.dirty
    user.press("ctrl+y")
    assert user.document.level.grid == ("SC.", "..G")


@pytest.mark.slow
def test_a_tile_of_ones_own(user, file):
    user.open(file)
    user.press("e")
    user.click("New tile…", "Add")
    user.type("Reward", "5")
    user.click("Then", "jump", "Jump to", "S", "Done")
    user.drag(user.cell(0, 1))
    assert solved(user).board.values[0] == pytest.approx(5 / (1 - 0.9))


def test_problems_are_shown_in_place_and_keep_the_agent_out(user, file):
    user.open(file)
    user.press("e")
    user.drag(user.cell(0, 1), user.cell(1, 1))
    assert solved(user).cells == ((1, 2),)
    user.drag(user.cell(0, 0))
    assert "no start" in solved(user).message
    user.press("e")
    assert user.workspace.screen == "edit"


@pytest.mark.parametrize("keep", [True, False])
def test_the_agent_may_keep_what_it_learned(user, keep):
    user.open("cliff-walk")
    user.press("right", "e")
    user.drag(user.cell(2, 5))
    if not keep:
        user.click("The agent keeps what it learned")
    user.press("e")
    assert user.simulation.world.level.grid[2][5] == "#"
    assert user.simulation.q[36, 1] == (-50 if keep else 0)


def test_a_random_maze_can_be_solved(user):
    user.click("New level", "Random maze or lake…", "Maze")
    assert "#" in user.document.level.grid[1]
    assert "The start is worth" in solved(user).message


@pytest.mark.slow
def test_a_smaller_fine_makes_the_car_go_fast_when_warm(user, home):
    user.open("racing-car-lecture")
    user.press("e")
    assert solved(user).board.q[1].argmax() == 0
    user.press("right")
    user.type("fast 1 reward", "20")
    assert solved(user).board.q[1].argmax() == 1
    user.click("Save")
    user.press("return")
    [copy] = (home / "levels").iterdir()
    assert read_level(copy).states["warm"]["fast"][0].reward == 20
    assert load_world("racing-car-lecture").table.reward.min() == -10


def test_leaving_asks_and_saving_keeps_comments(user, file):
    user.open(file)
    user.press("e", "right", "space")
    user.send([pygame.Event(pygame.QUIT)])
    user.click("Cancel")
    assert user.app.running
    user.press("escape")
    user.click("Save")
    assert user.waits_to_see("Cliffs and mazes")
    assert "# my level\n" in file.read_text()
    assert "name: Mine  # keep me\ngrid: |\n  S#.\n" in file.read_text()


def test_a_full_disk_keeps_the_edits_and_the_file(user, file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    user.open(file)
    user.press("e", "right", "space", "escape")
    monkeypatch.setattr(os, "fsync", full)
    user.click("Save")
    assert "No space left" in user.app.host.notices.text
    assert user.document.dirty
    assert file.read_text() == HAND_WRITTEN


def test_a_changed_file_reloads_and_a_broken_one_leaves_the_level_running(user, file):
    user.open(file)
    file.write_text("grid: [S...G]")
    user.idle(1)
    assert user.simulation.world.shape == (1, 5)
    file.write_text("grid: [S.X.G]")
    user.idle(1)
    user.press("n")
    assert user.simulation.steps == 1
    assert user.sees("unknown tile 'X'")


def test_an_outside_change_never_costs_edits_unasked(user, file):
    user.open(file)
    user.press("e", "right", "space")
    file.write_text("grid: [S...G]")
    user.idle(1)
    user.click("Keep my edits", "Save")
    assert user.dialog == "Overwrite it?"
    user.click("Overwrite")
    assert read_level(file).grid == ("S#.", "..G")


def test_edits_come_back_after_a_crash(user, file):
    user.open(file)
    user.press("e", "space")  # a wall on the start, so that it could not even be saved
    user.document._draft.release()
    user.app.navigation.screen = user.app.navigation.gallery
    user.app.navigation.offer_draft()
    user.open("windy")  # a level that is still loading must not sweep the offer away
    user.press("return")
    assert user.document.level.grid == ("#..", "..G")


def test_a_broken_file_only_spoils_its_own_card(user, home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "bad.yaml").write_bytes(b"\xff\x00grid")
    (home / "levels" / "good.yaml").write_text("grid: [SG]")
    user.click("Levels")
    user.waits_to_see("Your levels")
    user.click("bad.yaml")
    assert "bad.yaml" in user.app.host.notices.text
    user.click("good")
    assert user.simulation.world.shape == (1, 2)


def test_zoom_keeps_the_cell_under_the_mouse_and_dragging_pans(user, tmp_path):
    rows = ["S" + "." * 99, *["." * 100] * 98, "." * 99 + "G"]
    (tmp_path / "big.yaml").write_text(f"grid: {rows}")
    user.open(tmp_path / "big.yaml")
    camera, spot = user.camera, user.cell(50, 50)
    user.hover(spot)
    user.send([pygame.Event(pygame.MOUSEWHEEL, x=0, y=12)])
    assert camera.cell > 54
    assert np.abs(np.subtract(camera.cell_at(spot), 50)).max() <= 1
    before = camera.cell_at(spot)
    user.drag(spot, spot + (camera.cell, 0))
    assert camera.cell_at(spot) == (before[0], before[1] - 1)


def test_a_file_may_turn_from_a_grid_into_a_graph_and_back(user, file):
    user.open(file)
    user.press("e")
    file.write_text("start: a\nstates: {a: {go: [{to: a, reward: 1}]}}")
    user.idle(1)
    assert solved(user).board.values[0] == pytest.approx(10)
    user.press("ctrl+z")
    assert solved(user).board.values[0] == pytest.approx(-1.9)


def test_saving_over_a_broken_file_ends_its_warning(user, file):
    user.open(file)
    file.write_text("grid: [S.X.G]")
    user.idle(1)
    assert user.sees("The file is broken")
    user.press("ctrl+s")
    user.click("Overwrite")
    assert not user.sees("The file is broken")


def test_renaming_a_level_keeps_its_run_and_timeline(user, file):
    user.open(file)
    user.press("n", "n", "n", "e", "l")
    user.type("Name", "Ours")
    user.press("escape", "e", "home")
    assert (user.simulation.steps, user.simulation.timeline.last) == (0, 3)


def test_a_key_and_a_quit_together_ask_only_once(user, file):
    user.open(file)
    user.press("e", "right", "space", "ctrl+q")
    user.send([pygame.Event(pygame.QUIT)])
    user.click("Cancel")
    assert (user.dialog, user.app.running) == (None, True)


def test_ice_is_slippery_and_the_palette_says_so(user):
    user.click("New level")
    assert user.sees("Ice Pays −1, 66.7% slip")
    user.click("Ice")
    user.drag(user.cell(1, 1), user.cell(1, 2))
    world = solved(user).world
    assert user.document.level.grid[1].startswith(".II.")
    assert [each[:2] for each in world.transitions(11, 1)] == pytest.approx(
        np.array([(1 / 3, 12), (1 / 3, 1), (1 / 3, 21)])
    )
    assert world.transitions(10, 1) == [(1, 11, -1, False)]


def test_a_new_level_s_hole_is_shunned_and_an_old_one_s_is_warned_of(user, file):
    user.click("New level", "Hole")
    user.drag(user.cell(0, 1))
    assert "The start is worth" in solved(user).message
    user.document.undo()
    user.open(file)
    user.press("e", "right", "6", "space")
    assert solved(user).message.startswith("The best route ends in a hole.")
    assert solved(user).cells == ((0, 1),)


def test_shrinking_asks_before_it_drops_the_only_goal(user, file):
    user.open(file)
    user.do("Edit")
    user.type("Rows", "1")
    assert user.sees("no goal")
    user.click("Cancel")
    assert not user.document.dirty


def test_a_description_too_long_for_its_box_is_never_cut(user, tmp_path):
    (file := tmp_path / "long.yaml").write_text(f"description: {'x' * 2500}\ngrid: S.G")
    user.open(str(file))
    user.do("Edit")
    user.press("l")
    user.type("Description", "y")
    assert user.document.level.description == "x" * 2500
    assert "edited in its file" in str(user.app.host.errors.pop())
