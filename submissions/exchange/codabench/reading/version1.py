"""CodaLab's format, which Codabench calls 1.5. A phase has its one task's keys, and no end of its own."""

from dataclasses import replace

from submissions.exchange.codabench.reading.bundle import Bundle, Column, Phase, Task, runs_code
from submissions.exchange.codabench.reading.definition import Keys
from submissions.models import Counts

USUAL_DAILY, USUAL_TOTAL = 999, 100
TERMS = "terms"


def read(top: Keys) -> Bundle:
    listed = [keys for _, keys in top.members("phases", "phase")]
    listed.sort(key=lambda keys: keys.number("phasenumber", 0))
    # A parent only hands a submission on to the phases that run in parallel below it.
    phase_keys = [keys for keys in listed if not keys.flag("is_parallel_parent")]
    counts = Counts.LATEST if top.flag("force_submission_to_leaderboard") else Counts.PRIMARY
    phases = [_phase(keys, counts) for keys in phase_keys]
    end = top.date("end_date")
    last_start = max(filter(None, (phase.start for phase in phases)), default=None)
    for place, phase in enumerate(phases):
        is_last = phase.start == last_start if phase.start else place == len(phases) - 1
        if is_last and not phase.never_ends:
            phases[place] = replace(phase, end=end)

    html = top.mapping("html")
    titles = {name: name.replace("_", " ") for name in html.values if name != TERMS}
    return Bundle(
        title=top.text("title"),
        description=top.text("description"),
        terms=html.text(TERMS),
        pages=[(title[:1].upper() + title[1:], html.text(name)) for name, title in titles.items()],
        phases=phases,
        columns=_columns(top.mapping("leaderboard")),
        approves_by_hand=top.flag("has_registration"),
        docker_image=top.text("competition_docker_image"),
        is_anonymous=top.flag("anonymous_leaderboard"),
        unused_keys=[
            *top.unused("start_date", "allow_teams", "show_datasets_from_yaml"),
            *(key for keys in phase_keys for key in keys.unused("color", "parent_phasenumber")),
        ],
    )


def _phase(keys: Keys, counts: Counts) -> Phase:
    name = keys.text("label") or keys.place.capitalize()
    if keys.values.get("ingestion_program") and not keys.flag("is_scoring_only"):
        raise runs_code("phase", name, "has an ingestion program")
    if not keys.flag("is_scoring_only", default=True):
        raise runs_code("phase", name, "takes code submissions, since is_scoring_only is false")
    task = Task(name, "", keys.text("scoring_program"), keys.text("reference_data"), keys.text("input_data"))
    hides_results = keys.text("leaderboard_management_mode") == "hide_results"
    return Phase(
        name=name,
        description=keys.text("description"),
        tasks=[task],
        start=keys.date("start_date"),
        end=None,
        daily=keys.number("max_submissions_per_day", USUAL_DAILY),
        total=keys.number("max_submissions", USUAL_TOTAL),
        seconds=keys.number("execution_time_limit", 0),
        counts=Counts.BEST if keys.flag("force_best_submission_to_leaderboard") else counts,
        hides_scores=any([hides_results, keys.flag("hide_output"), keys.flag("hide_score_output")]),
        hides_table=False,
        public_data=keys.text("public_data"),
        starting_kit=keys.text("starting_kit"),
        never_ends=keys.flag("phase_never_ends"),
    )


def _columns(leaderboard: Keys) -> list[Column]:
    if len(leaderboard.members("leaderboards", "leaderboard")) > 1:
        leaderboard.notes.append(
            "A corpus has one table, which has the columns of all the bundle's leaderboards."
        )
    ranked = []
    for place, (key, keys) in enumerate(leaderboard.members("columns", "column"), 1):
        board_rank = keys.mapping("leaderboard").number("rank", 1)
        ranked.append(((board_rank, keys.number("rank", place), place), key, keys))
    ranked.sort()
    primary = max(ranked, key=lambda column: column[2].number("selection_default", 0), default=None)
    return [
        Column(
            key=key.strip(),
            title=keys.text("label"),
            lower_is_better=keys.text("sort").lower() == "asc",
            is_primary=primary is not None and key == primary[1],
            is_hidden=keys.flag("hidden"),
            is_computed=bool(keys.raw("computed")),
        )
        for _, key, keys in ranked
    ]
