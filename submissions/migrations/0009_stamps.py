from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0008_deployment"),
    ]

    operations = [
        migrations.CreateModel(
            name="Stamp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scope", models.CharField(db_index=True, max_length=50)),
                ("token", models.CharField(max_length=36)),
            ],
        ),
        migrations.AddIndex("score", models.Index(fields=["edition", "-value"], name="best_scores")),
    ]
