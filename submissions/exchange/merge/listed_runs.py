"""The runs that a manifest lists. One that was loaded before is left as it is, whatever has happened to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from scoring import File
from submissions.domain.rules import audit_log, participation
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, scoring_queue
from submissions.domain.teams import registration
from submissions.exchange.manifest import Manifest, Read, RunSection
from submissions.exchange.merge.history import History
from submissions.models import Bakeoff, Corpus, Entry, Round, Run, State, Team
from submissions.models.runs.run import RunQuerySet
from submissions.models.stored_file import digest


@dataclass(frozen=True)
class Listing:
    """A run of the manifest, with what the site has of it already."""

    section: RunSection
    team: Team | None
    entry: Entry | None
    run: Run | None


def find_all(bakeoff: Bakeoff, manifest: Manifest, read: Read, history: History) -> list[Listing]:
    imports = dict(bakeoff.log.filter(text__startswith="Imported the ").values_list("text", "team"))
    teams = _teams_by_listed_name(bakeoff, manifest, read, history, imports)
    listings = []
    for section in manifest.runs:
        team = teams.get(registration.name_key(section.team))
        if team is None:
            listings.append(Listing(section, team=None, entry=None, run=None))
            continue
        place = {"corpus__task": section.task, "corpus__slug": section.corpus, "track": section.track}
        run = _find_run(team, section, read, history, is_logged=_logged_as(section) in imports)
        listings.append(Listing(section, team, team.entries.filter(**place).first(), run))
    return listings


def conflicts(listings: list[Listing]) -> Iterator[str]:
    """A new run must neither bring back an entry that was given up, nor replace an upload."""
    for listing in listings:
        section = listing.section
        if listing.run or listing.entry is None:
            continue
        same_id = listing.entry.runs.live().filter(round=section.round, label=section.id)
        if listing.entry.has_left:
            yield f"{section.file}: the entry of {listing.entry} was given up, and the manifest adds a run to it."
        elif uploaded := same_id.exclude(uploaded_by=None).first():
            yield f"{section.file}: it would replace the {uploaded}, which was uploaded. Give it another id."


def admit_once(actor: Viewer, listing: Listing, corpus: Corpus, file: File, history: History) -> Run:
    section = listing.section
    if listing.run:
        run = listing.run
        failed_by_fault = Run.objects.filter(pk=run.pk, state=State.FAILED, is_misfit=False, is_void=False)
        scoring_queue.start_over(failed_by_fault)
    else:
        team = listing.team or registration.imported_team(actor.bakeoff, section.team)
        run = _admit(actor, registration.ensure_entry(team, corpus, section.track), section, file)
    history.teams[registration.name_key(section.team)] = run.entry.team.number
    history.runs[_run_key(run.entry.team, section)] = run.sha256
    return run


def run_name(team: str, corpus: str, track: str, round: str, label: str) -> str:
    return f"{round} run {label} of {team} in {corpus}, {track} track"


def log_text(name: str) -> str:
    """Where a bakeoff has no history of its loads, this line tells that a run was loaded, and for which team."""
    return f"Imported the {name} from a manifest."


def _run_key(team: Team, section: RunSection) -> str:
    return f"{team.number} {section.corpus_name}/{section.track} {section.round} {section.id}"


def _logged_as(section: RunSection) -> str:
    return log_text(run_name(section.team, section.corpus_name, section.track, section.round, section.id))


def _teams_by_listed_name(
    bakeoff: Bakeoff, manifest: Manifest, read: Read, history: History, imports: Mapping[str, int | None]
) -> dict[str, Team]:
    """A team may have been renamed since it was loaded, and another may have taken its name."""
    by_id = bakeoff.teams.in_bulk()
    teams = {team.name_key: team for team in by_id.values()}
    for section in manifest.runs:
        name_key = registration.name_key(section.team)
        if name_key in history.teams or _logged_as(section) not in imports:
            continue
        if team_id := imports[_logged_as(section)]:
            teams[name_key] = by_id[team_id]
        elif name_key not in teams:  # A restored log points to no team, so the file must tell.
            same_file = _with_same_file(bakeoff, section, digest(read(section.file)))
            if run := same_file.first():
                teams[name_key] = run.entry.team
    by_number = {team.number: team for team in by_id.values()}
    return teams | {key: by_number[number] for key, number in history.teams.items() if number in by_number}


def _find_run(team: Team, section: RunSection, read: Read, history: History, is_logged: bool) -> Run | None:
    sha256 = digest(read(section.file))
    last_loaded = history.runs.get(_run_key(team, section))
    if last_loaded not in (None, sha256):
        return None  # The manifest names another file now, and that is a new run.
    same_file = _with_same_file(team.bakeoff, section, sha256).filter(entry__team=team)
    in_place = same_file.filter(entry__track=section.track, label=section.id).last()
    was_loaded = last_loaded is not None or is_logged
    if in_place is None and was_loaded:
        return same_file.last()  # It has been moved to another track.
    return in_place


def _with_same_file(bakeoff: Bakeoff, section: RunSection, sha256: str) -> RunQuerySet:
    corpus = {"entry__corpus__task": section.task, "entry__corpus__slug": section.corpus}
    runs = participation.runs_of(bakeoff).filter(round=section.round, sha256=sha256, **corpus)
    return runs.select_related("entry__team", "entry__corpus").order_by("pk")


def _admit(actor: Viewer, entry: Entry, section: RunSection, file: File) -> Run:
    entry = registration.lock(entry)
    round = actor.bakeoff.round(section.round)
    run = intake.admit(
        entry,
        round,
        section.id,
        file,
        received_at=section.received or _on_time(round),
        declaration=section.declaration,
        is_automatic=section.automatic,
        in_bulk=True,
        is_by_organizers=True,
    )
    name = run_name(entry.team.name, str(entry.corpus), entry.track, run.round, run.label)
    audit_log.record(actor, log_text(name), team=entry.team)
    return run


def _on_time(round: Round) -> datetime:
    """The moment nearest to now at which a round is open to every team."""
    now = timezone.now()
    return max(round.opens_at, min(now, round.closes_at or now))
