"""The author's words as verbatim notes, and the amendments that change a request."""
