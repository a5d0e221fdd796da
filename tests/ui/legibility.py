"""Looking a screen over for text that is clipped, or lies on other text."""

import pygame


def show_on(user, size, density=1, theme="light"):
    user.app.window.set_windowed()  # in Present it would keep the size of the dummy display
    user.app.window.size = size
    surface = pygame.Surface((size[0] * density, size[1] * density))
    user.app.surface = lambda: surface
    user.app.preferences.theme = theme
    user.send([])


def faults(user):
    """What is wrong with the text of the screen, or of the dialog on top."""
    user.app.host.notices.text = ""
    user.settle()
    written = [each for each in user.app.gui.written if each.text.strip()]
    found = [f"clipped: {each.text}" for each in written if not each.whole]
    inks = [each.rect.inflate(-1, 0.75 * each.size - each.rect.height) for each in written]
    for k, ink in enumerate(inks):
        found += (f"{written[k].text} on {written[j].text}" for j in ink.collidelistall(inks[:k]))
    return found
