"""The widgets, dialogs and keys, which know nothing of reinforcement learning."""
