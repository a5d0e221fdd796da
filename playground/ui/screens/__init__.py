"""The screens. They hold layout and keys, and a Workspace holds the rest."""
