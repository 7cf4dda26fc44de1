"""Apart from the rows' changes, since PostgreSQL alters no table that has deferred checks pending."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0003_fill_organizing")]
    operations = [
        migrations.RemoveField("entry", "licence_accepted_at"),
        migrations.AddConstraint(
            "team", models.UniqueConstraint(fields=("bakeoff", "number"), name="team_number")
        ),
    ]
