from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0026_custom_scorers"),
    ]

    operations = [
        migrations.AddField(
            model_name="score",
            name="rated_sha256",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="copy",
            name="role",
            field=models.CharField(
                choices=[
                    ("truth", "Truth"),
                    ("training", "Training"),
                    ("documents", "Documents"),
                    ("source", "Source"),
                    ("ratings", "Ratings"),
                    ("input", "Input"),
                    ("sample", "Sample"),
                    ("keys", "Keys"),
                    ("scorer", "Scorer"),
                    ("requirements", "Requirements"),
                    ("trial", "Trial"),
                    ("choice", "Choice"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="editionfile",
            name="role",
            field=models.CharField(
                choices=[
                    ("truth", "Truth"),
                    ("training", "Training"),
                    ("documents", "Documents"),
                    ("source", "Source"),
                    ("ratings", "Ratings"),
                    ("input", "Input"),
                    ("sample", "Sample"),
                    ("keys", "Keys"),
                    ("scorer", "Scorer"),
                    ("requirements", "Requirements"),
                    ("trial", "Trial"),
                    ("choice", "Choice"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="revisionfile",
            name="role",
            field=models.CharField(
                choices=[
                    ("truth", "Truth"),
                    ("training", "Training"),
                    ("documents", "Documents"),
                    ("source", "Source"),
                    ("ratings", "Ratings"),
                    ("input", "Input"),
                    ("sample", "Sample"),
                    ("keys", "Keys"),
                    ("scorer", "Scorer"),
                    ("requirements", "Requirements"),
                    ("trial", "Trial"),
                    ("choice", "Choice"),
                ],
                max_length=20,
            ),
        ),
    ]
