from django.db import models

EVERYTHING_ELSE = "site"
# A stamp with this scope exists while all the triggers do. Without it, a write may have renewed no stamp.
WATCHING = "triggers"


class Stamp(models.Model):
    """A random token that the database replaces whenever something in its scope changes.

    The runs and scores of one corpus and round are a scope, named by the corpus's id and the round: "12 post".
    Everything else is one more scope.
    """

    scope = models.CharField(max_length=50, db_index=True)
    token = models.CharField(max_length=36)

    def __str__(self) -> str:
        return self.scope
