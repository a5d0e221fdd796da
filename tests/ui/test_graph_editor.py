import pytest

from playground.levels.reader import read_level


def page(user):
    user.settle()
    return user.app.navigation.screen.page


def state_at(user, name):
    view = page(user).editing.view
    return view.camera.position(view.layout.states[view.diagram.states.index(name)])


def action_at(user, state, action):
    view = page(user).editing.view
    return view.camera.box(view.layout.actions[state, action]).center


def add_state(user, point, name):
    user.drag(point)
    user.drag(point)
    user.enter(name)


def plus(user, name):
    user.drag(state_at(user, name))
    return page(user).mouse.handle(page(user).editing.view)


def test_from_nothing_to_a_saved_graph_by_mouse(user, home):
    user.click("New graph")
    user.waits_to_see("The graph has no states")
    add_state(user, (200, 400), "in")
    add_state(user, (600, 400), "out")
    user.waits_to_see("No state has an action")
    user.drag(plus(user, "in"), state_at(user, "out"))
    user.enter("bet")
    user.drag(action_at(user, 0, 0), state_at(user, "in"))
    user.type("bet 1 p", "1/3")
    user.type("bet 2 reward", "6")
    user.waits_to_see("The start is worth 10.")  # v = 2/3 (6 + 0.9 v)
    user.press("ctrl+s")
    user.enter("My bet")
    level = read_level(home / "levels" / "My-bet.yaml")
    assert (level.name, level.start, level.states["in"]["bet"][1].p) == ("My bet", ("in",), 2 / 3)
    user.press("e", "n")
    assert user.simulation.steps == 1


def test_from_nothing_by_keyboard(user):
    user.press("ctrl+shift+n")
    for name in ("here", "there"):
        user.press("n")
        user.enter(name)
    user.press("left", "a")
    user.enter("go")
    user.press("f2", "tab", "tab", "tab", "tab", "tab")
    user.enter("7")
    user.waits_to_see("The start is worth 7.")
    user.press("right", "delete")
    user.waits_to_see("leads nowhere")
    user.press("ctrl+z")
    user.waits_to_see("The start is worth 7.")


def test_a_moved_state_stays_put_and_so_do_the_others(user):
    user.open("forest")
    user.do("Edit")
    before = {name: state_at(user, name) for name in ("young", "grown", "old")}
    user.drag(before["old"], before["old"] + (0, 70), before["old"] + (0, 150))
    assert state_at(user, "young").distance_to(before["young"]) < 2
    assert state_at(user, "old").distance_to(before["old"] + (0, 150)) < 15
    user.press("ctrl+z")
    assert not user.document.dirty


def test_an_arrow_can_be_sent_elsewhere_even_to_a_new_state(user):
    user.open("racing-car-lecture")
    user.do("Edit")
    view = page(user).editing.view
    label = view.camera.box(view.layout.arrows[1, 1, 2].label).center
    user.drag(label, (500, 620))
    assert user.document.level.states["warm"]["fast"][0].to == "s1"
    user.waits_to_see("The exit 'overheated' cannot be reached")


@pytest.mark.parametrize("later", [False, True])
def test_a_half_made_graph_is_kept_as_a_draft(user, later):
    user.press("ctrl+shift+n", "n")
    user.enter("lonely")
    user.press("ctrl+s")
    assert "cannot be saved yet" in user.app.host.notices.text
    user.press("escape")
    user.click("Keep as a draft")
    user.waits_to_see("Drafts")
    if later:
        user.click("Drafts", "Later")
    user.click("Drafts", "Bring them back")
    assert list(user.document.level.states) == ["lonely"]


@pytest.mark.slow
def test_a_graph_too_large_to_draw_is_edited_through_its_table(user):
    user.open("gambler")
    user.do("Edit")
    user.waits_to_see("The start is worth 0.4.")
    user.waits_to_see("then its Q-values")
    user.type("1 1 reward", "100")
    assert user.document.level.states["50"]["1"][0].reward == 100


def test_a_graph_that_was_just_drawn_is_presented_once_it_can_run(user):
    user.click("New graph")
    user.waits_to_see("The graph has no states")
    add_state(user, (200, 400), "in")
    user.click("Present")
    assert "no state has an action" in str(user.app.host.errors).lower()
    assert not user.app.navigation.screen.presenting
    add_state(user, (600, 400), "out")
    user.drag(plus(user, "in"), state_at(user, "out"))
    user.enter("go")
    user.click("Present")
    assert (user.workspace.screen, user.app.navigation.screen.presenting) == ("learn", True)
    user.press("page down")
    assert user.sees("it chose go")


def test_a_large_graph_keeps_its_table_while_it_is_being_mended(user, tmp_path):
    file = tmp_path / "ring.yaml"
    lines = (f"  s{k}: {{go: [{{to: s{(k + 1) % 40}, reward: 1}}]}}" for k in range(40))
    file.write_text("\n".join(["start: s0", "states:", *lines]))
    user.open(file)
    user.do("Edit")
    user.press("left", "left", "delete")
    user.waits_to_see("In state 's37', action 'go' leads nowhere")
    page(user)
    (row,) = [each.rect for each in user.app.gui.written if each.text == "s37"]
    user.drag((row.right + 100, row.centery))
    user.press("o")
    assert user.document.level.states["s37"]["go"][0].to == "s39"
    user.waits_to_see("Optimal values")
    user.press("right", "right", "delete")
    user.waits_to_see("No state is a start")
    assert user.waits_to_see("Each state, then its actions")
