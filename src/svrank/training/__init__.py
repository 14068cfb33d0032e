"""Training a model from labelled SVs, and measuring one against them."""
