"""Conceptual scaling: turning the columns of a many-valued table into attributes."""
