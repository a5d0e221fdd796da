"""An algorithm as plain data to be drawn: boards, cards, charts and verdicts. No pygame."""
