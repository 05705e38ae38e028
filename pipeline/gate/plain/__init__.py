"""Reading without a model: by shape, by the documented forms, and else by asking."""
