"""How each step of an author runs through the stages."""
