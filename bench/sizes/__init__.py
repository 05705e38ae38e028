"""Time and memory of each feature through each interface, at its usual size and ten times that."""
