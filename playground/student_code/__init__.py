"""This package runs a class that a user wrote as an agent.

`classes` and `instance` call the class, and `local` makes an agent and a run of it. For a file,
`host` holds that run in a `process` of its own, and `remote` mirrors it.
"""
