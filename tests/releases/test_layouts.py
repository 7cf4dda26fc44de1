"""Files that release 0.1.0 accepted and this one reads otherwise. An input that teams have stays as it is."""

import json
import zipfile

import pytest

from tests import needs
from tests.releases.sites import RELEASE, succeed
from tests.system.servers import Site

pytestmark = pytest.mark.xdist_group("layouts")  # They share one upgraded site.

LAYOUTS = RELEASE / "layouts"
REFUSED = "released numbers test"
RESCORED = ["released chinese test", "released no-language test"]
CORRECTED = ["dropped", "all-dropped", "no-id", "headerless", "sorted", "telling-ids", "provided"]


def results_of(site, **steps):
    """Take the steps of `trials.py`, all in one of the site's processes."""
    script = f"""
import sys
sys.path.append({str(needs.ROOT)!r})
from tests.releases import trials
trials.print_results(*{list(steps.values())!r})
"""
    return dict(zip(steps, json.loads(succeed(site, "shell", "-v0", "--command", script)), strict=True))


def only(editions, key, beginning="released"):
    return {name: edition[key] for name, edition in editions.items() if name.startswith(beginning)}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("layouts"))
    with zipfile.ZipFile(LAYOUTS / "site.zip") as packed:
        packed.extractall(site.folder)
    # No release can store this as a language, so the manifest must do without it.
    manifest = site.folder / "manifests/released/bakeoff.toml"
    manifest.write_text(manifest.read_text().replace('language = "Elvish"', ""))
    return site


@pytest.fixture(scope="module")
def seen(site):
    corrections = {slug: ["correct", "released", slug, "positive", "negative"] for slug in CORRECTED}
    return results_of(
        site,
        migrated=["command", "migrate"],
        before=["editions"],
        said=["upgrade"],
        after=["editions"],
        said_again=["upgrade"],
        reloaded=["command", "load", "manifests/released"],
        after_reloading=["editions"],
        archived=["command", "archive", "released", "released.zip"],
        archived_too=["command", "archive", "unreleased", "unreleased.zip"],
        failing_pages=["pages_that_fail"],
        uploaded=["upload_again"],
        states=["states", "post"],
        applied=["apply", "released", "columns"],
        **corrections,
        early=["correct", "unreleased", "no-id", "positive", "negative"],
        chosen=["correct", "unreleased", "dropped", "", "", {"release": "text"}],
        corrected=["editions"],
    )


@pytest.mark.takes(seconds=15)
def test_what_teams_were_given_stays_and_is_kept_through_corrections(seen):
    given = {name: text for name, text in only(seen["before"], "input", "").items() if "development" in name}
    given |= only(seen["before"], "input")
    for editions in (seen["after"], seen["corrected"]):
        assert {name: editions[name]["input"] for name in given} == given
    for slug in ["columns", *CORRECTED]:
        name = f"released {slug} test"
        assert seen["corrected"][name]["scores"][0] != seen["after"][name]["scores"][0]


def test_scores_stay_unless_the_organizers_are_told(seen):
    before, after = only(seen["before"], "scores"), only(seen["after"], "scores")
    assert [name for name in before if before[name] != after[name]] == sorted(
        RESCORED, key=list(before).index
    )
    assert after["released other-names test"][1] == 0
    for name in RESCORED:
        assert after[name][0] > before[name][0]
        assert "changed the score of 1 run" in seen["after"][name]["warnings"]
    assert seen["after"]["released chinese test"]["language"] == "zh"
    assert seen["after"]["released en-zh test"]["language"] == "zh"


def test_the_organizers_are_told_what_gives_answers_away(seen):
    for slug in ("sorted", "telling-ids", "provided", "squad", "tagged", "two-tags", "numbered"):
        assert "answers away" in seen["after"][f"released {slug} test"]["leaks"]
    assert "Warning about label/sorted (test): The order of the input gives" in seen["reloaded"]
    assert not seen["after"]["released headerless test"]["leaks"]


def test_teams_upload_again_and_only_refused_data_keeps_them_waiting(seen):
    assert seen["failing_pages"] == []
    assert {slug: state for slug, state in seen["states"].items() if state != "scored"} == {
        "numbers": "received"
    }
    assert seen["after"][REFUSED]["number"] == seen["before"][REFUSED]["number"]
    assert "measurements" in seen["after"][REFUSED]["leaks"]


def test_neither_a_restart_nor_the_same_manifest_changes_anything(seen):
    assert "Could not upgrade label/numbers (test)" in seen["said"]
    assert seen["said_again"] == ""
    assert seen["after_reloading"] == seen["after"]


def test_an_input_that_is_not_released_is_derived_afresh_or_held_back(seen):
    inputs = only(seen["after"], "input", "unreleased")
    assert "pos_" not in inputs["unreleased telling-ids test"]
    assert "5ad" not in inputs["unreleased squad test"]
    assert inputs["unreleased dropped test"] is None
    assert "option release" in seen["after"]["unreleased dropped test"]["leaks"]
    assert seen["corrected"]["unreleased dropped test"]["input"].startswith("id,text\r\n")


@pytest.mark.slow
@pytest.mark.takes(seconds=15)
def test_the_site_serves_and_takes_uploads_before_any_corpus_is_rescored(seen, tmp_path):
    site = Site(tmp_path)
    with zipfile.ZipFile(LAYOUTS / "site.zip") as packed:
        packed.extractall(site.folder)
    meanwhile = results_of(
        site,
        started=["start"],
        editions=["editions"],
        failing_pages=["pages_that_fail"],
        next_corpus=["give_way", "released", "numbered"],
        sent=["send_best_runs"],
        notices=["notices", "post"],
        waiting=["states", "post"],
        upgraded=["upgrade"],
        worked=["work"],
        states=["states", "post"],
        after=["editions"],
    )
    assert meanwhile["editions"] == seen["before"]
    assert meanwhile["failing_pages"] == []
    assert meanwhile["next_corpus"] == ["numbered", 0]
    unchecked = {slug for slug, notices in meanwhile["notices"].items() if "put off" in " ".join(notices)}
    assert set() < unchecked < meanwhile["notices"].keys()
    assert set(meanwhile["waiting"].values()) == {"received"}
    assert meanwhile["states"] == seen["states"]
    for key in ("input", "options", "language", "is_waiting"):
        assert only(meanwhile["after"], key) == only(seen["after"], key)


@pytest.mark.parametrize("is_old", [True, False])
def test_an_archive_loads_as_the_site_was_upgraded(site, seen, tmp_path, is_old):
    folder = LAYOUTS if is_old else site.folder
    results = results_of(
        Site(tmp_path),
        first=["command", "load", str(folder / "released.zip")],
        second=["command", "load", str(folder / "unreleased.zip")],
        editions=["editions"],
        failing_pages=["pages_that_fail"],
    )
    loaded = results["editions"]
    assert results["failing_pages"] == []
    for key in ("input", "language", "is_waiting"):
        assert only(loaded, key, "") == only(seen["after"], key, "")
    assert only(loaded, "scores") == only(seen["after"], "scores") | {REFUSED: []}
