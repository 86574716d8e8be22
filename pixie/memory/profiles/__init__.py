"""The five profiles of each actor: their material, and their wording without a model."""
