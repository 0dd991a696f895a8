"""Makes a LoRA adapter for the local model. Start at README.md."""
