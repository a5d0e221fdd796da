"""This package steps agents through worlds: one run, its past, and many runs at once."""
