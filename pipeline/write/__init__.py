"""The model's writer, the plain composer, and citations."""
