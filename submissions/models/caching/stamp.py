from django.db import models

EVERYTHING_ELSE = "site"
WATCHING = "triggers"  # This stamp exists while all the triggers do. Without it, the others prove nothing.


class Stamp(models.Model):
    """A random token that the database replaces whenever something in its scope changes.

    The runs and scores of one corpus and round are a scope, named as "12 post". All other rows are one more.
    """

    scope = models.CharField(max_length=50, db_index=True)
    token = models.CharField(max_length=36)

    def __str__(self) -> str:
        return self.scope
