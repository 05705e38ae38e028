"""What is stored, what can happen, what can be asked for, and what is allowed."""
