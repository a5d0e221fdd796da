"""A process as plain data to be drawn: boards, cards, charts and verdicts. No pygame."""
