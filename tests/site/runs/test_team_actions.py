from submissions.domain.results.primary_run import primary_of
from submissions.models import Round, Run


def primary():
    return primary_of(Round.objects.get(slug="evaluation"), Run.objects.live(), {}).label


def test_the_latest_is_primary_until_the_team_chooses(ann):
    first = ann.admit(label="a")
    ann.admit(label="b")
    assert primary() == "b"
    ann.post(f"/b/spring/runs/{first.pk}/primary")
    assert primary() == "a"
    ann.post(f"/b/spring/runs/{first.pk}/withdraw")
    assert primary() == "b"


def test_choices_freeze_at_the_deadline(ann, clock):
    first = ann.admit(label="a")
    second = ann.admit(label="b")
    clock.to("deadline", seconds=1)
    for address in (f"{first.pk}/primary", f"{second.pk}/withdraw"):
        assert "The deadline has passed" in ann.post(f"/b/spring/runs/{address}", follow=True).text
    assert primary() == "b"


def test_nobody_else_chooses_for_a_team(ann, bo, organizer):
    run = ann.admit()
    for person in (bo, organizer):
        assert person.post(f"/b/spring/runs/{run.pk}/withdraw").status_code == 404
    assert ann.get(f"/b/spring/runs/{run.pk}/withdraw").status_code == 405


def test_a_team_changes_a_runs_track_until_its_deadline(ann, bo, clock):
    run = ann.admit()
    edit = f"/b/spring/runs/{run.pk}/edit/"
    assert bo.do(edit, "move", track="open").status_code == 404
    assert "must name its external resources" in ann.do(edit, "move", track="open").text
    ann.do(edit, "declare", declaration="A lexicon.")
    ann.do(edit, "move", track="open")
    clock.to("deadline", seconds=1)
    ann.do(edit, "move", track="closed")
    ann.do(edit, "declare", declaration="Nothing.")
    assert Run.objects.values_list("entry__track", "declaration").get() == ("open", "A lexicon.")


def test_changing_tracks_gains_no_attempt(ann):
    for label in "abcd":
        run = ann.admit(label=label)
        ann.do(f"/b/spring/runs/{run.pk}/edit/", "declare", declaration="None.")
        page = ann.do(f"/b/spring/runs/{run.pk}/edit/", "move", track="open")
    assert "too few attempts left" in page.text
    assert Run.objects.filter(entry__track="open").count() == 3
