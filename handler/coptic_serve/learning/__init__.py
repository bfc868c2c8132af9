"""Training and scoring, for the recipe, `finetune` and `evaluate`."""
