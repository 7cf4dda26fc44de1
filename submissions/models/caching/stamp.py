from django.db import models

BAKEOFF = "bakeoff"
ARRIVALS = "arrivals"
EVERYTHING_ELSE = "site"
UNREAD = "unread"  # No value depends on this scope.
# A stamp with this scope exists while all the triggers do. Without it, a write may have renewed no stamp.
WATCHING = "triggers"


class Stamp(models.Model):
    """A random token that the database replaces whenever something in its scope changes.

    - "12 post arrivals": the uploads to corpus 12 in the round "post", and their way to a first score.
    - "12 post": any other change to those runs, their scores and their answers.
    - "bakeoff 3": all else that belongs to bakeoff 3.
    - "site": what belongs to no bakeoff.
    """

    scope = models.CharField(max_length=50, db_index=True)
    token = models.CharField(max_length=36)

    def __str__(self) -> str:
        return self.scope
