import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from scoring import File
from submissions.models import Agreement, Bakeoff, Copy, Team
from submissions.models.caching import triggers
from submissions.models.stored_file import store
from tests.bakeoffs import DAYS, START

FIRST = ("submissions", "0001_initial")


@pytest.mark.django_db(transaction=True)
def test_a_database_from_before_the_organizers_pages_opens_whole(stranger, monkeypatch):
    executor = MigrationExecutor(connection)
    # The data migration has no way back, but on empty tables it needs none.
    [fill] = executor.loader.get_migration("submissions", "0003_fill_organizing").operations
    monkeypatch.setattr(fill, "reverse_code", fill.noop)
    triggers.remove()  # As the command `migrate` does.
    executor.migrate([FIRST])
    old = executor.loader.project_state(FIRST).apps

    def make(model, **fields):
        return old.get_model("submissions", model).objects.create(**fields)

    bakeoff = make("Bakeoff", slug="old", tracks=["closed"], **dict.fromkeys(DAYS, START))
    corpus = make("Corpus", bakeoff=bakeoff, task="ws", slug="news", licence="For research.")
    edition = make(
        "Edition", corpus=corpus, split="test", encoding="gb18030", scorer_version=1, columns=[], units=1
    )
    for role in ("training", "local-input"):
        make("EditionFile", edition=edition, role=role, **store(File("a.txt", "春天\n".encode("gb18030"))))
    teams = [make("Team", bakeoff=bakeoff, name=name, name_key=name) for name in "ab"]
    make("Membership", team=teams[1], bakeoff=bakeoff, user_id=stranger.user.pk)
    make("Entry", team=teams[1], corpus=corpus, track="closed", licence_accepted_at=START)

    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    assert Bakeoff.objects.get().is_published
    assert [team.number for team in Team.objects.all()] == [1, 2]
    assert len({team.invitation for team in Team.objects.all()}) == 2
    assert stranger.user.memberships.get().is_contact
    assert Agreement.objects.values_list("team__name", "licence").get() == ("b", "For research.")
    assert [copy.read().data for copy in Copy.objects.all()] == [
        "春天\n".encode(),
        "春天\n".encode("gb18030"),
    ]
