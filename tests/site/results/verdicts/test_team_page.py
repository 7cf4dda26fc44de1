"""A team's public page."""

from submissions.domain.results.teams.listing import address_key
from submissions.models import Bakeoff, Team
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.browser import among, parse, statuses, texts

TEAMS = "/b/spring/teams/"


def links(client, address=TEAMS):
    found = parse(client.get(address).text).select(f'main a[href^="{TEAMS}"]')
    return {link.get_text(strip=True): link["href"] for link in found}


def test_it_has_every_public_result_and_no_other(ann, bo, organizer, clock, client):
    ann.submit(DEVELOPMENT, "practice")
    ann.submit(run_text(40), label="a")
    counted = ann.submit(run_text(2), label="b")
    bo.submit()
    address = links(organizer)["Team ann"]
    assert statuses(address, client, ann, organizer) == [404, 404, 200]
    assert "Only organizers" in organizer.get(address).text

    clock.to("results_public")
    ann.submit(round="post")
    assert links(client)["Team ann"] == address
    assert links(client, counted.get_absolute_url()) == {"All results of Team ann": address}
    for reader in (client, ann, organizer):
        page = reader.get(address)
        assert texts(page, ".team-results tbody td:nth-child(2)") == [
            "2 of 2 could rank 1–2",
            "Not ranked: another run of the team counts",
            "1 of 1",
        ]
        assert texts(page, ".team-results .run") == ["run b", "run a"]
        assert texts(page, ".team-results td a") == ["0.9876", "0.7692", "1.0000"]


def test_no_address_ties_a_site_number_to_a_hidden_name(finished, client, clock):
    finished({"Zelkova": 0}, more="anonymous = true")
    Team.objects.update(affiliation="Secret Lab", description="Secret system")
    by_name = f"{TEAMS}{address_key(Team.objects.get(), shows_names=True)}/"
    by_number = TEAMS + "site-1/"
    assert links(client) == {"Site 1": by_number}
    assert among(client.get(by_number).text.lower(), "site 1", "zelkova", "secret") == ["site 1"]
    assert client.get(by_name).status_code == 404

    Bakeoff.objects.update(anonymous_until=clock.now)
    assert links(client) == {"Zelkova": by_name}
    assert texts(client.get(by_number), "h1") == ["Zelkova"]

    Bakeoff.objects.update(anonymous=False, anonymous_until=None)
    assert client.get(by_number).status_code == 404
    assert among(client.get(by_name).text, "Site 1", "Secret Lab", "Secret system") == [
        "Secret Lab",
        "Secret system",
    ]


def test_teams_are_listed_in_the_natural_order_and_each_has_its_own_address(finished, client):
    names = ["Site 10", "site 2", "a/b", "a?b", "北大", "清华"]
    finished(dict.fromkeys(names, 0))
    in_order = ["a/b", "a?b", "site 2", "Site 10", "北大", "清华"]
    addresses = links(client)
    assert list(addresses) == texts(client.get("/b/spring/results/"), ".standings tbody th") == in_order
    assert [texts(client.get(address), "h1")[0] for address in addresses.values()] == in_order
