"""Pure functions on Coptic text. Training and serving both read through them."""
