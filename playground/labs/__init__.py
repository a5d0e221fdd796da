"""Small experiments in prediction, each steppable like a run."""
