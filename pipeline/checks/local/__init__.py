"""The two small models that run on this machine."""
