"""A generator of working models for each operator, in a module per family."""
