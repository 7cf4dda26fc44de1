from submissions.domain.primary import primary_of
from submissions.models import Run


def primary():
    return primary_of(Run.objects.live()).label


def test_the_latest_is_primary_until_the_team_chooses(ann):
    first = ann.admit(label="a")
    ann.admit(label="b")
    assert primary() == "b"
    ann.post(f"/b/spring/runs/{first.pk}/primary")
    assert primary() == "a"
    ann.post(f"/b/spring/runs/{first.pk}/withdraw")
    assert primary() == "b"


def test_choices_freeze_at_the_deadline(ann, clock):
    first, second = ann.admit(label="a"), ann.admit(label="b")
    clock.to("deadline", seconds=1)
    for address in (f"{first.pk}/primary", f"{second.pk}/withdraw"):
        assert "The deadline has passed" in ann.post(f"/b/spring/runs/{address}", follow=True).text
    assert primary() == "b"


def test_nobody_else_chooses_for_a_team(ann, bo, organizer):
    run = ann.admit()
    assert [person.post(f"/b/spring/runs/{run.pk}/withdraw").status_code for person in (bo, organizer)] == [
        404,
        404,
    ]
    assert ann.get(f"/b/spring/runs/{run.pk}/withdraw").status_code == 405
