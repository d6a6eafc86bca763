"""The manifest of pretrained models, their cards, and the text that calibrates them."""
