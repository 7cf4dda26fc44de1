"""From the teams' own scores, through a correction and rulings, to the public tables."""

import re

import pytest
from playwright.sync_api import expect

from tests.system.replay.evaluation import crowd_teams_emerging_run
from tests.system.replay.figures import METRICS, RowKey
from tests.system.replay.world import HOME, PKU_TABLE


def teams_get_their_scores(world):
    ann = world.ann
    inbox = world.inbox
    world.set_clock("05-18T23:59:59")
    ann.open(f"{HOME}team/")
    ann.does_not_see("F 0.")
    assert not [mail for mail in inbox.messages if re.search(r"F 0\.\d", mail.get_content())]

    world.set_clock("05-19T00:00:00")
    f1 = world.figures.printed_f1("ner/emerging", world.wnut / "runs/uh_ritual")
    assert f"F {f1}" in inbox.wait(world.mate.email, "Your scores")
    assert "Named entities" not in inbox.wait(world.bo.email, "Your scores")
    ann.page.reload()
    ann.sees(f"F {f1}")
    assert ann.status(PKU_TABLE) == 404
    assert world.public.status(PKU_TABLE) == 404
    assert world.chair.status(PKU_TABLE) == 200


def the_chair_corrects_the_truth(world):
    world.set_clock("05-20T00:00:00")
    ann = world.ann
    chair = world.chair
    corrected_f1 = world.figures.printed_f1("ws/pku", world.sighan_run("pku_test_result_WS_C_a.utf8"))
    world.organize("Corpora", "Peking University (2005)")
    chair.send("Check and preview", {"Test truth": world.sighan / "pku/truth.utf8"})
    chair.sees("Closed track, evaluation round: 37 of 37 scores would change", corrected_f1)
    chair.finds_it_readable("preview")
    ann.page.reload()
    ann.does_not_see(corrected_f1)

    chair.send("Apply it all", {"Public correction note": "的 was joined to the word before it."})
    assert f"Run a (primary): F {corrected_f1}" in world.inbox.wait(ann.email, "Correction to")
    ann.page.reload()
    ann.sees(corrected_f1)


def the_chair_rules_on_three_runs(world):
    _rule(world, "crowd0", "Peking", "Disqualify it", "Disqualify the run", {"reason": "Edited by hand."})

    _rule(world, "crowd1", "Peking", "Move it", "Move the run", {"reason": "It used a lexicon."})
    world.figures.move(RowKey("ws/pku", "closed", world.in_tables["crowd1"], "b"), "open")

    fields = {"Mapping": "group=corporation", "reason": "Asked."}
    _rule(world, "crowd2", "Emerging", "extra row", "Add the extra", fields)
    row = RowKey("ner/emerging", "open", world.in_tables["crowd2"], "a")
    run = crowd_teams_emerging_run(world, 2)
    world.figures.add_mapped(row, world.wnut / "truth.conll", run, {"group": "corporation"})
    world.chair.sees("With group read as corporation: F 0.")
    world.chair.finds_it_readable("organizer-run")


def _rule(world, team, corpus_title, summary, button, fields):
    """The chair sends one of the forms on the page of a team's run, and the team is told the reason."""
    world.organize(team)
    world.chair.page.get_by_role("row", name=corpus_title).get_by_role("link", name="Run").click()
    world.chair.unfold(summary)
    world.chair.send(button, fields)
    assert fields["reason"] in world.inbox.wait(f"{team}@example.org", "About evaluation run")


def the_results_become_public(world):
    public = world.public
    world.set_clock("05-21T23:59:59")
    assert public.status(PKU_TABLE) == 404
    world.set_clock("05-22T00:00:00")
    public.open(PKU_TABLE)
    public.sees("的 was joined", "Disqualified by the organizers", "It came by e-mail.")
    public.sees(world.in_tables["crowd33"])
    public.does_not_see("Alder", "Birch", "crowd")
    expect(public.page.locator(".standings tbody tr").last).to_contain_text("disqualified")
    public.finds_it_readable("results")
    public.open(f"{HOME}results/ws/cityu/closed/")
    public.sees(f"{world.in_tables['Birch']} declared earlier use")
    public.open(f"{HOME}corpora/ner/emerging/")
    public.finds_it_readable("corpus")


def every_row_has_the_figures_of_its_own_file(world):
    shown = {}
    for corpus in world.figures.corpora:
        for track in ("closed", "open"):
            for row in world.table_rows(f"{corpus}/{track}"):
                key = RowKey(corpus, track, row["team"], row["run"], is_mapped=bool(row["mapping"]))
                assert key not in shown
                shown[key] = {metric: row["metrics"][metric] for metric in METRICS}

    assert shown.keys() == world.figures.of_rows.keys()
    for key, figures in world.figures.of_rows.items():
        assert shown[key] == pytest.approx(figures, abs=1e-6), key
    # Of the 144 runs, the one missing is Birch's on the corpus that it had used before.
    assert sum(not key.is_mapped for key in shown) == 143
