"""Trying a scorer before it is used. It is for organizers, and so in English."""
