"""A plain model of the rules, as docs/organizers.md and docs/participants.md state them.

It imports nothing from the site. `record.py` has the facts, `teams.py` and `organizers.py` have the steps that
change them, and `views.py` says what each role should see.
"""
