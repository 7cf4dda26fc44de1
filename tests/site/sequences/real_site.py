"""Takes the model's steps on the real site, by its forms, its API and its `load` command.

Each step says whether the site carried it out. The record is asked only for what a user would know, such as
whose run it is.
"""

from io import StringIO

from django.core.management import CommandError, call_command

from submissions.domain.datasets import scorers
from submissions.models import Bakeoff, Edition, Entry, Revision, Team
from tests import bakeoffs
from tests.site.forms import schedule_form, upload
from tests.site.sequences.model.record import (
    DEVELOPMENT_TRUTH,
    FIRST_TRUTH,
    QUOTAS,
    RESOURCES,
    TEAMS,
    TRACKS,
    other,
)
from tests.site.sequences.users import User, Visitor
from tests.site.steps import work

LINES = {
    "spring": ("我们 喜欢 春天 。\n", "我们 喜欢 春 天 。\n"),
    "river": ("大江 流向 东海 ！\n", "大江 流向 东 海 ！\n"),
    "rain": ("今晚 要下 小雨 ？\n", "今晚 要下 小 雨 ？\n"),
}
CORPUS_PAGE = "organize/corpora/ws/news/"
SEED = "the-same-in-every-game"


def content(file):
    whole, split = LINES[file.text]
    return split * file.split + whole * (bakeoffs.SENTENCES - file.split)


def moment(name, at):
    return {name: f"{at:%Y-%m-%dT%H:%M}" if at else "", f"{name}_zone": "UTC"}


class RealSite:
    def __init__(self, folder, listed_runs, shape):
        """The teams register and enter both tracks. Then the operator loads the runs that the manifest lists."""
        self.shape = shape
        self.official = shape.slugs["evaluation"]
        self.manifest = self._write_manifest(folder, [])
        assert self.reload(None)
        self.visitor = Visitor(shape)
        self.organizer = User("organizer", shape)
        Bakeoff.objects.get().organizers.add(self.organizer.person.user)
        self.members = {team: User(team, shape) for team in TEAMS}
        self.team_pages = {}
        for team, member in self.members.items():
            answer = member.script.post(
                "/api/v1/bakeoffs/spring/team", {"name": team}, content_type="application/json"
            )
            self.team_pages[team] = f"organize/teams/{answer.json()['number']}/"
            for track in TRACKS:
                assert self.enter(None, team, track)
        self._write_manifest(folder, listed_runs)
        assert self.reload(None)
        self.start_again()

    def live_lines(self):
        """The one secret that the model is told."""
        live = Edition.objects.filter(part="live").first()
        return frozenset(scorers.scorer(live).chosen_rows.tolist() if live else [])

    def start_again(self):
        self.waiting_files = []  # The address of each in the API.
        self.numbers = self._read_numbers()

    def take(self, record, step):
        is_done = getattr(self, step.name)(record, **step.details)
        work()
        if len(self.numbers) != len(record.runs):
            self.numbers = self._read_numbers()
        return is_done

    def sign_in(self):
        for user in [self.organizer, *self.members.values()]:
            user.sign_in()

    # Teams

    def upload(self, record, team, track, round, id, file):
        form = {"round": self.shape.slugs[round], "label": id, "declaration": RESOURCES, "automatic": "on"}
        return self.members[team].send(
            f"entries/ws/news/{track}/", file=upload("run.txt", content(file)), **form
        )

    def upload_unnamed(self, record, team, file):
        form = {"round": self.official, "declaration": RESOURCES, "automatic": "true"}
        answer = self.members[team].call(
            "post", "uploads", files=upload("mystery.txt", content(file)), **form
        )
        if not (answer and answer["files"][0]["is_waiting"]):
            return False
        self.waiting_files.append(f"uploads/{answer['number']}/files/{answer['files'][0]['number']}")
        return True

    def place(self, record, waiting, track, id):
        """The form offers the upload's resources again, and the team leaves them there."""
        member = self.members[record.waiting_files[waiting].team]
        body = {"entry": f"ws/news/{track}", "id": id, "declaration": RESOURCES}
        answer = member.call("put", self.waiting_files[waiting], **body)
        return bool(answer and answer["files"][0]["run"])

    def leave_out(self, record, waiting):
        member = self.members[record.waiting_files[waiting].team]
        return member.call("delete", self.waiting_files[waiting]) is not None

    def choose_primary(self, record, run):
        return self.members[record.runs[run].team].send(f"runs/{self.numbers[run]}/primary")

    def withdraw(self, record, run):
        return self.members[record.runs[run].team].send(f"runs/{self.numbers[run]}/withdraw")

    def change_track(self, record, run):
        member = self.members[record.runs[run].team]
        return member.send(f"runs/{self.numbers[run]}/edit/", move="", track=self._other_track(run))

    def declare_earlier_use(self, record, team, has_used):
        track = "closed" if record.entries[team, "closed"].is_entered else "open"
        form = {"declare": "", "earlier_use": "For a thesis."} if has_used else {"retract": ""}
        return self.members[team].send(f"entries/ws/news/{track}/terms", **form)

    def give_up(self, record, team, track):
        return self.members[team].send(f"entries/ws/news/{track}/terms", leave="")

    def enter(self, record, team, track):
        return self.members[team].call("put", f"entries/ws/news/{track}") is not None

    # Rulings on a run

    def disqualify(self, record, run):
        return self._rule(record, run, disqualify="")

    def reinstate(self, record, run):
        return self._rule(record, run, reinstate="")

    def move(self, record, run):
        return self._rule(record, run, move="", track=self._other_track(run))

    def set_primary(self, record, run):
        return self._rule(record, run, primary="")

    def void(self, record, run):
        return self._rule(record, run, void="")

    def restore(self, record, run):
        return self._rule(record, run, restore="")

    def queue_again(self, record, run):
        return self._rule(record, run, again="")

    def upload_for(self, record, team, track, id, file, received_at, waive_quota):
        form = {"place": f"ws/news/{track}", "round": self.official, "label": id, "declaration": RESOURCES}
        form |= {"file": upload("run.txt", content(file)), "is_automatic": "on"}
        form |= {"beyond_quota": "on" if waive_quota else "", **moment("received_at", received_at)}
        return self._decide(record, team, upload="", **form)

    # Decisions on a team

    def grant(self, record, team, track):
        return self._decide(record, team, grant="", **self._one_attempt(team, track))

    def take_back(self, record, team, track):
        return self._decide(record, team, take_back="", **self._one_attempt(team, track))

    def extend(self, record, team, until):
        return self._decide(record, team, extend="", round=self.official, **moment("until", until))

    def end_extension(self, record, team):
        return self._decide(record, team, end_extension="", round=self.official)

    def decline(self, record, team):
        return self._decide(record, team, decline="")

    def approve(self, record, team):
        return self._decide(record, team, approve="")

    def exclude(self, record, team):
        return self._tick(team, exclude="", note=record.reason)

    def include(self, record, team):
        return self._tick(team, include="")

    # The whole bakeoff

    def correct(self, record, truth):
        form = {
            "language": "zh-Hans",
            "encoding": "gb18030",
            "test-truth": upload("truth.txt", content(truth)),
        }
        return self.organizer.send(CORPUS_PAGE, propose="", **form) and self._apply(record)

    def undo_correction(self, record):
        return self.organizer.send(CORPUS_PAGE, undo="") and self._apply(record)

    def move_deadline(self, record, to):
        return self.organizer.send("organize/schedule/", save="", **schedule_form() | moment("deadline", to))

    def reload(self, record):
        try:
            call_command("load", self.manifest, stdout=StringIO())
        except CommandError:
            return False
        return True

    def wait(self, record, until):
        self.sign_in()  # The sessions may have ended meanwhile.
        return True

    def _read_numbers(self):
        """The site's number for each of the model's runs."""
        return [run["number"] for run in self.organizer.read("organize/runs")["items"]]

    def _rule(self, record, run, **form):
        return self.organizer.send(f"organize/runs/{self.numbers[run]}/", reason=record.reason, **form)

    def _decide(self, record, team, **form):
        return self.organizer.send(self.team_pages[team], reason=record.reason, **form)

    def _tick(self, team, **form):
        return self.organizer.send("organize/teams/", teams=Team.objects.get(name=team).number, **form)

    def _other_track(self, run):
        entry = self.organizer.read(f"runs/{self.numbers[run]}")["entry"]
        return other(entry.rpartition("/")[2])

    def _one_attempt(self, team, track):
        entry = Entry.objects.get(team__name=team, track=track)
        return {"entries": entry.pk, "round": self.official, "number": 1}

    def _apply(self, record):
        work()
        proposal = Revision.objects.get().pk
        if self.organizer.send(CORPUS_PAGE, apply="", revision=proposal, note=record.reason):
            return True
        assert self.organizer.send(CORPUS_PAGE, drop=proposal)
        return False

    def _write_manifest(self, folder, listed_runs):
        rounds = f'shape = "{self.shape.name}"\nlive_seed = "{SEED}"\n{self.shape.more}[quotas]\n'
        for round, slug in self.shape.slugs.items():
            limits = {"daily": '"unlimited"', "total": '"unlimited"'} | QUOTAS[round]
            rounds += "".join(f"{slug}.{span} = {limit}\n" for span, limit in limits.items())
        runs = [
            {"team": run.team, "track": run.track, "id": run.id, "text": content(run.file)}
            for run in listed_runs
        ]
        manifest = bakeoffs.write_manifest(folder, truth=content(FIRST_TRUTH), runs=runs, more=rounds)
        (folder / "development.txt").write_text(content(DEVELOPMENT_TRUTH))
        return manifest
