"""The organizers' long lists come in pages."""

import re

from benchmarks.site.crowd import TEN_RUNS
from submissions.models import Approval


def test_each_table_of_a_preview_has_its_own_pages(crowd, client):
    crowd.add(4, TEN_RUNS)
    client.force_login(crowd.organizer)

    def shown(**query):
        response = client.get("/b/crowd/organize/corpora/ws/news/", query)
        [(*_, tables)] = response.context["paged_previews"]
        return response.text, [[change.new.name for change in page] for *_, page in tables]

    text, first = shown()
    assert 'href="?table=test-1&amp;page=2#test-1"' in text
    later = [shown(table="test-1", page=page)[1] for page in (2, 3)]
    names = first[0] + later[0][0] + later[1][0]
    assert len(set(names)) == 7 * 7  # Seven teams have seven runs each in that table.
    assert later[0][1:] == first[1:]


def test_teams_that_await_approval_come_first_and_have_pages_too(crowd, client):
    crowd.add(57, [])
    crowd.bakeoff.teams.filter(number__gt=5).update(approval=Approval.PENDING)
    client.force_login(crowd.organizer)
    first, second = (client.get("/b/crowd/organize/teams/", {"page": page}) for page in (1, 2))
    listed = [*first.context["page"], *second.context["page"]]
    assert [team.number for team in listed] == [*range(6, 61), *range(1, 6)]
    assert first.text.count('name="approve"') == 50
    assert second.text.count('name="approve"') == 5
    link = re.search(r'href="([^"]*/teams/6/)"', first.text)[1]
    assert client.get(link).context["team"].number == 6
