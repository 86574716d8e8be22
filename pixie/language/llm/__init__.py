"""The work of a language model: short batched prompts, and checks on all that comes back."""
