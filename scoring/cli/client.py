"""What `login`, `download`, `submit` and `status` do."""

import hashlib
import time
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from scoring import Checker, File, Refusal, make_task
from scoring.cli import output
from scoring.cli.site import Login, Site, own_folder
from scoring.refusal import naming
from scoring.tasks import task_names

LONGEST_WAIT = 600


def login(url: str, token: str) -> None:
    site = Site(Login(url, token))
    account = site.call("GET", "me")
    Login(site.url, token).save()
    click.echo(f"Signed in to {site.url} as {account['email']}.")


def download(slug: str, corpora: tuple[str, ...], folder: Path, local: bool, accept_licence: bool) -> None:
    site, base = Site(Login.load()), _base(slug)
    entered = (
        entry["entry"].rpartition("/")[0] for entry in ([] if corpora else site.items(f"{base}/entries"))
    )
    names = list(dict.fromkeys([*map(str.lower, corpora), *entered]))
    if not names:
        raise Refusal("Your team has entered no corpus.")
    for name in names:
        path = f"{base}/corpora/{quote(name)}"
        with naming(name):
            corpus = site.call("GET", path)
            if not corpus["licence_accepted"] and corpus["obstacle"]:
                if not accept_licence:
                    raise Refusal(
                        f"Add --accept-licence if your team accepts this licence.\n\n{corpus['licence']}"
                    )
                corpus = site.call("PUT", f"{path}/licence", json={"version": corpus["licence_version"]})
            if corpus["obstacle"]:
                raise Refusal(corpus["obstacle"])
        if corpus["data_link"]:
            click.echo(f"{name}: a third party hands out data at {corpus['data_link']}")
        elif not corpus["files"]:
            click.echo(f"{name}: nothing is released yet.")
        for about in (own for own in corpus["files"] if local or own["encoding"] == "UTF-8"):
            target = folder / Path(about["name"]).name
            is_new = site.download(f"{path}/files/{about['key']}", about, target)
            click.echo(
                f"{target}: {'fetched' if is_new else 'up to date'}, SHA-256 {about['sha256'][:12]} verified"
            )


def submit(
    slug: str,
    files: tuple[Path, ...],
    round: str,
    entry: str | None,
    label: str,
    resources: str,
    automatic: bool,
    wait: bool,
    as_json: bool,
) -> None:
    if not automatic:
        raise Refusal(
            "Add --automatic to affirm that the output is fully automatic, with no editing by hand."
        )
    site, base = Site(Login.load()), _base(slug)
    places = [_place(site, base, file, entry and entry.lower().strip("/"), label) for file in files]
    named = [place for place in places if place[1]]
    if len(set(named)) < len(named):
        raise Refusal("Two of the files have the same entry and id, so one would replace the other.")
    for file, (own, _) in zip(files, places, strict=True):  # All are checked before any is sent.
        _check_here(site, base, own, round, file)

    runs = []
    for file, (own, own_label) in zip(files, places, strict=True):
        # A closed-track run has no external resources, whatever else is in the same command.
        declaration = "" if own.endswith("/closed") else resources
        fields = {"round": round, "id": own_label, "declaration": declaration, "automatic": "true"}
        run, is_new = site.upload(f"{base}/entries/{quote(own)}/runs", file, fields)
        if run["sha256"] != hashlib.sha256(file.read_bytes()).hexdigest():
            raise Refusal(f"Run {run['id']} is not {file} as it is now. Was the file still being written?")
        state = "received" if is_new else "received before, so no further attempt is used,"
        click.echo(
            f"{file}: {state} as {_name(run)} at {_time(run['received_at'])}, SHA-256 {run['sha256'][:12]}",
            err=as_json,
        )
        runs.append(run)
    runs = [_scored(site, base, run) for run in runs] if wait else runs
    if as_json:
        output.print_json({"runs": runs})
    for run in [] if as_json else runs:
        output.print_notices(_name(run), run["notices"])
        if wait:
            click.echo(f"{_name(run)}: {_outcome(run)}")
    if any(run["state"] == "failed" for run in runs):
        raise Refusal("The site could not score a run. That used no attempt, and the organizers are told.")


def status(slug: str | None, as_json: bool) -> None:
    site = Site(Login.load())
    if slug is None:
        teams, bakeoffs = site.call("GET", "me")["teams"], site.items("bakeoffs")
        rows = [
            [own["slug"], teams.get(own["slug"], "–"), _time(own["schedule"]["deadline"])] for own in bakeoffs
        ]
        if as_json:
            return output.print_json({"teams": teams, "bakeoffs": bakeoffs})
        return output.print_table([["Bakeoff", "Your team", "Deadline"], *rows])

    base = _base(slug)
    team, entries, runs = (
        site.call("GET", f"{base}/team"),
        site.items(f"{base}/entries"),
        site.items(f"{base}/runs"),
    )
    del team["invitation"]  # People paste their status into messages.
    if as_json:
        return output.print_json({"team": team, "entries": entries, "runs": runs})
    click.echo(f"{team['name']} ({team['approval']}). Deadline: {_time(team['deadline'])}\n")
    for entry in entries:
        click.echo(
            f"{entry['entry']}: {'; '.join(map(_attempts, entry['attempts'].items())) or 'no round is open'}"
        )
        for run in (run for run in reversed(runs) if run["entry"] == entry["entry"] and run["is_live"]):
            flags = ", primary" * run["is_primary"] + ", disqualified" * run["is_disqualified"]
            click.echo(f"  {run['round']} run {run['id']}{flags}: {_outcome(run)}")
    return None


def _base(slug: str) -> str:
    return f"bakeoffs/{quote(slug.lower(), safe='')}"


def _place(site: Site, base: str, file: Path, entry: str | None, label: str) -> tuple[str, str]:
    """The entry and the id."""
    named = site.call("GET", f"{base}/place", params={"file_name": file.name[-200:]})
    with naming(str(file)):
        if entry and named["entry"] not in (None, entry):
            raise Refusal(f"Its name says {named['entry']}, and --entry says {entry}.")
        if not (entry or named["entry"]):
            raise Refusal(f"{named['doubt']} Give --entry TASK/CORPUS/TRACK.")
    return entry or named["entry"], label.lower() or named["id"]


def _check_here(site: Site, base: str, entry: str, round: str, file: Path) -> None:
    """Against the released input, with the site's own options."""
    path, split = (
        f"{base}/corpora/{quote(entry.rpartition('/')[0])}",
        "development" if round == "practice" else "test",
    )
    with naming(entry):
        corpus = site.call("GET", path)
    about = next((own for own in corpus["files"] if own["key"] == f"{split}-input"), None)
    if about is None or corpus["task"] not in task_names():
        click.echo(
            f"{file} cannot be checked here, without its task or its input. The site will check it.", err=True
        )
        return
    kept, settings = own_folder() / "inputs" / Path(about["sha256"]).name, corpus["splits"][split]
    site.download(f"{path}/files/{about['key']}", about, kept)
    task = make_task(corpus["task"], settings["language"], settings["options"])
    Checker(task, File.read(kept, about["name"]), settings["encoding"] or None).check(File.read(file))


def _scored(site: Site, base: str, run: dict[str, Any]) -> dict[str, Any]:
    started = time.monotonic()
    while run["state"] not in ("scored", "failed"):
        if (waited := time.monotonic() - started) > LONGEST_WAIT:
            raise Refusal(f"The {_name(run)} is safe, but is not scored yet. `bakeoff status` will show it.")
        time.sleep(min(3, 0.05 + waited / 4))
        run = site.call("GET", f"{base}/runs/{run['number']}")
    return run


def _name(run: dict[str, Any]) -> str:
    return f"{run['round']} run {run['id']} of {run['entry']}"


def _outcome(run: dict[str, Any]) -> str:
    if not (score := run["score"]):
        return "scored, and the score is held back" if run["state"] == "scored" else run["state"]
    key = score["ranking"]
    value, bounds = score["metrics"][key], score["intervals"].get(key)
    interval = f", 95% interval {bounds[0]:.4f}–{bounds[1]:.4f}" if bounds else ""
    return f"{key} is undefined" if value is None else f"{key} {value:.4f}{interval}"


def _attempts(pair: tuple[str, dict[str, Any]]) -> str:
    round, attempts = pair
    more = f" (one more at {_time(attempts['next_at'])})" if attempts["next_at"] else ""
    return f"{round}, no limit" if attempts["left"] is None else f"{round}, {attempts['left']} left{more}"


def _time(text: str) -> str:
    return f"{datetime.fromisoformat(text).astimezone():%Y-%m-%d %H:%M:%S %Z}"
