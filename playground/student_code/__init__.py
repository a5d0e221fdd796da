"""Running a class that a user wrote as an agent."""
