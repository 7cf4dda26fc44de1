"""What `login`, `download`, `submit` and `status` do."""

import hashlib
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

from scoring import File, Refusal
from scoring.cli import answers, printing, wording
from scoring.cli.destinations import Round, find_round, require_corpus
from scoring.cli.destinations import find as find_destination
from scoring.cli.site import DamagedOnSite, Login, Site, config_folder
from scoring.refusal import naming

if TYPE_CHECKING:
    from scoring import Checker

LONGEST_WAIT = 600  # Seconds.


def login(url: str, token: str) -> None:
    site = Site(Login(url, token))
    account = site.call("GET", "me")
    Login(site.url, token).save()
    click.echo(f"Signed in to {site.url} as {account['email']}.")


def download(slug: str, corpora: tuple[str, ...], folder: Path, local: bool, accept_licence: bool) -> None:
    site = Site(Login.load())
    base = _base(slug)
    if corpora:
        names = [name.lower() for name in corpora]
    else:
        names = [_corpus_of(entry["entry"]) for entry in site.items(f"{base}/entries")]
    if not names:
        raise Refusal("Your team has entered no corpus.")
    damaged = []
    for name in dict.fromkeys(names):
        path = f"{base}/corpora/{quote(name)}"
        with naming(name):
            corpus = _open_corpus(site, path, accept_licence)
        if corpus["data_link"]:
            click.echo(f"{name}: a third party hands out data at {corpus['data_link']}")
        elif not corpus["files"]:
            click.echo(f"{name}: nothing is released yet.")
        for listing in corpus["files"]:
            if local or listing["encoding"] in ("UTF-8", ""):  # An extra file has none.
                try:
                    _fetch(site, path, listing, folder)
                except DamagedOnSite as damage:
                    damaged.append(f"{listing['name']}: {damage}")
    if damaged:
        raise Refusal("\n".join(damaged))


def submit(
    slug: str,
    files: tuple[Path, ...],
    round_name: str,
    entry: str | None,
    label: str,
    resources: str,
    given_answers: tuple[str, ...],
    automatic: bool,
    wait: bool,
    as_json: bool,
) -> None:
    if not automatic:
        raise Refusal(
            "Add --automatic to affirm that the output is fully automatic, with no editing by hand."
        )
    site = Site(Login.load())
    base = _base(slug)
    details = site.call("GET", base)
    for file in files:
        _require_size(file, details["upload_bytes"])
    rounds = [Round(row["slug"], row["data"], row["corpora"]) for row in details["rounds"]]
    round = find_round(rounds, round_name)
    answer_fields, answer_files = answers.read(given_answers, site.items(f"{base}/questions"))
    entry = entry and entry.lower().strip("/")
    may_fit = partial(_may_fit, site, base, round)
    destinations = [find_destination(site, base, file, entry, label, may_fit) for file in files]
    with_ids = [destination for destination in destinations if destination.id]
    if len(set(with_ids)) < len(with_ids):
        raise Refusal("Two of the files have the same entry and id, so one would replace the other.")
    for file, destination in zip(files, destinations, strict=True):  # All are checked before any is sent.
        require_corpus(rounds, round, _corpus_of(destination.entry), file)
        _check_here(site, base, destination.entry, round, file)

    runs = []
    for file, destination in zip(files, destinations, strict=True):
        # A closed-track run has no external resources, whatever else is in the same command.
        declaration = "" if destination.entry.endswith("/closed") else resources
        fields = {"round": round.slug, "id": destination.id, "declaration": declaration, "automatic": "true"}
        run, is_new = site.upload(
            f"{base}/entries/{quote(destination.entry)}/runs", file, fields | answer_fields, answer_files
        )
        click.echo(_receipt(file, run, is_new), err=as_json)
        runs.append(run)
    if wait:
        runs = [_scored(site, base, run) for run in runs]
    if as_json:
        printing.print_json({"runs": runs})
    else:
        for run in runs:
            printing.print_notices(wording.run_name(run), run["notices"])
            if wait:
                click.echo(f"{wording.run_name(run)}: {wording.outcome(run)}")
    if failure := next((run["failure"] for run in runs if run.get("failure")), None):
        raise Refusal(failure)
    if any(run["state"] == "failed" for run in runs):
        raise Refusal("The site could not score a run. That used no attempt, and the organizers are told.")


def status(slug: str | None, as_json: bool) -> None:
    site = Site(Login.load())
    if slug is None:
        _print_bakeoffs(site, as_json)
    else:
        _print_team(site, _base(slug), as_json)


def _print_bakeoffs(site: Site, as_json: bool) -> None:
    teams = site.call("GET", "me")["teams"]
    bakeoffs = site.items("bakeoffs")
    if as_json:
        printing.print_json({"teams": teams, "bakeoffs": bakeoffs})
        return
    rows = [
        [bakeoff["slug"], teams.get(bakeoff["slug"], "–"), wording.time(bakeoff["deadline"])]
        for bakeoff in bakeoffs
    ]
    printing.print_table([["Bakeoff", "Your team", "Deadline"], *rows])


def _print_team(site: Site, base: str, as_json: bool) -> None:
    team = site.call("GET", f"{base}/team")
    entries = site.items(f"{base}/entries")
    runs = site.items(f"{base}/runs")
    missing = site.items(f"{base}/team/answers/missing")
    del team["invitation"]  # It is a secret, and people paste their status into messages.
    if as_json:
        given = site.items(f"{base}/team/answers")
        printing.print_json(
            {"team": team, "entries": entries, "runs": runs, "answers": given, "missing_answers": missing}
        )
        return
    click.echo(f"{team['name']} ({team['approval']}). {wording.deadlines(team)}\n")
    if keys := dict.fromkeys(key for gap in missing for key in gap["questions"]):
        click.echo(
            f"The organizers still need answers to: {', '.join(keys)}. Give them on your team's page.\n"
        )
    for entry in entries:
        attempts = "; ".join(wording.attempts(round, quota) for round, quota in entry["attempts"].items())
        click.echo(f"{entry['entry']}: {attempts or 'no round is open'}")
        for run in reversed(runs):
            if run["entry"] == entry["entry"] and run["is_live"]:
                primary = ", primary" if run["is_primary"] else ""
                disqualified = ", disqualified" if run["is_disqualified"] else ""
                click.echo(f"  {run['round']} run {run['id']}{primary}{disqualified}: {wording.outcome(run)}")


def _base(slug: str) -> str:
    return f"bakeoffs/{quote(slug.lower(), safe='')}"


def _corpus_of(entry: str) -> str:
    """TASK/CORPUS, from TASK/CORPUS/TRACK."""
    return entry.rpartition("/")[0]


def _open_corpus(site: Site, path: str, accept_licence: bool) -> Any:
    """The corpus, if the team may download it."""
    corpus = site.call("GET", path)
    if not corpus["licence_accepted"] and corpus["obstacle"]:
        if not accept_licence:
            raise Refusal(f"Add --accept-licence if your team accepts this licence.\n\n{corpus['licence']}")
        corpus = site.call("PUT", f"{path}/licence", json={"version": corpus["licence_version"]})
    if corpus["obstacle"]:
        raise Refusal(corpus["obstacle"])
    return corpus


def _fetch(site: Site, corpus_path: str, listing: dict[str, Any], folder: Path) -> None:
    target = folder / Path(listing["name"]).name
    is_new = site.download(f"{corpus_path}/files/{listing['key']}", listing, target)
    state = "fetched" if is_new else "up to date"
    click.echo(f"{target}: {state}, SHA-256 {listing['sha256'][:12]} verified")


def _require_size(file: Path, limit: int) -> None:
    if file.stat().st_size > limit:
        raise Refusal(
            f"{file} is larger than the site's limit of {limit // 2**20} MB, so nothing was sent. "
            "Check that it is the right file, or pack it as a zip."
        )


def _receipt(file: Path, run: dict[str, Any], is_new: bool) -> str:
    if run["sha256"] != hashlib.sha256(file.read_bytes()).hexdigest():
        raise Refusal(f"Run {run['id']} is not {file} as it is now. Was the file still being written?")
    state = "received" if is_new else "received before, so no further attempt is used,"
    received_at = wording.time(run["received_at"])
    receipt = f"{file}: {state} as {wording.run_name(run)} at {received_at}, SHA-256 {run['sha256'][:12]}"
    if run.get("replaced"):
        return f"{receipt}. It replaced your earlier run {run['id']}, which no longer counts."
    return receipt


def _may_fit(site: Site, base: str, round: Round, entry: str, file: Path) -> bool:
    """An entry whose input cannot be had here is not ruled out."""
    path = f"{base}/corpora/{quote(_corpus_of(entry))}"
    checker = _checker(site, path, site.call("GET", path), round.data)
    return checker is None or _fits(checker, File.read(file))


def _check_here(site: Site, base: str, entry: str, round: Round, file: Path) -> None:
    """Check a run against the released input, with the site's options and set of answers."""
    path = f"{base}/corpora/{quote(_corpus_of(entry))}"
    with naming(entry):
        corpus = site.call("GET", path)
    checker = _checker(site, path, corpus, round.data)
    if checker is None:
        click.echo(
            f"{file} cannot be checked here, without its task or its input. The site will check it.", err=True
        )
        return
    run = File.read(file)
    try:
        checker.check(run)
    except Refusal:
        other_splits = [split for split in corpus["splits"] if split != round.data]
        if any(_fits(_checker(site, path, corpus, split), run) for split in other_splits):
            # The site's refusal names the right round, and says if that has closed.
            site.upload(f"{base}/entries/{quote(entry)}/checks", file, {"round": round.slug})
        raise


def _checker(site: Site, path: str, corpus: dict[str, Any], split: str) -> "Checker | None":
    from scoring import Checker, make_task  # Only `submit` needs NumPy and the tasks.
    from scoring.tasks import task_names

    listing = next((listing for listing in corpus["files"] if listing["key"] == f"{split}-input"), None)
    if listing is None or corpus["task"] not in task_names():
        return None
    cached_input = config_folder() / "inputs" / Path(listing["sha256"]).name
    try:
        site.download(f"{path}/files/{listing['key']}", listing, cached_input)
    except DamagedOnSite:  # The site still receives runs, so its fault costs no deadline.
        return None
    settings = corpus["splits"][split]
    task = make_task(corpus["task"], settings["language"], settings["options"])
    test_input = File.read(cached_input, listing["name"])
    return Checker(task, test_input, settings["encoding"] or None, settings.get("answers"))


def _fits(checker: "Checker | None", run: File) -> bool:
    if checker is None:
        return False
    try:
        checker.check(run)
    except Refusal:
        return False
    return True


def _scored(site: Site, base: str, run: dict[str, Any]) -> dict[str, Any]:
    started = time.monotonic()
    while run["state"] not in ("scored", "failed"):
        if (waited := time.monotonic() - started) > LONGEST_WAIT:
            raise Refusal(
                f"The {wording.run_name(run)} is safe, but is not scored yet. `bakeoff status` will show it."
            )
        time.sleep(min(3, 0.05 + waited / 4))
        run = site.call("GET", f"{base}/runs/{run['number']}")
    return run
