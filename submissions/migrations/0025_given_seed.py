from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0024_exclusions")]

    operations = [
        migrations.AddField(
            model_name="bakeoff", name="is_seed_given", field=models.BooleanField(default=False)
        ),
    ]
