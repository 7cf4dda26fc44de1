"""What organizers do on the pages of a team and of a run."""

from submissions.models import Run
from tests.bakeoffs import run_text
from tests.site.forms import upload
from tests.site.steps import table, work


def team_page(participant):
    return f"/b/spring/organize/teams/{participant.team.number}/"


def rule(organizer, run, action, **fields):
    return organizer.do(f"/b/spring/organize/runs/{run.pk}/", action, reason="We decided.", **fields)


def upload_for(organizer, participant, text=None, received_at="", **fields):
    """Returns the latest run, which is this one unless it was refused."""
    form = {"place": "ws/news/closed", "round": "evaluation", "is_automatic": "on", "reason": "By mail."}
    form |= {
        "file": upload("run.txt", text or run_text()),
        "received_at": received_at,
        "received_at_zone": "UTC",
    }
    organizer.do(team_page(participant), "upload", **form | fields)
    work()
    return Run.objects.order_by("pk").last()


def standing(track="closed", round="evaluation"):
    """A public table, without the notes that tell its history."""
    return [(row["name"], row["primary"], row["rank"], row["metrics"]["f1"]) for row in table(track, round)]
