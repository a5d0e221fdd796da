"""All that a screen, a command or a script can do with a level and an agent. No pygame."""
