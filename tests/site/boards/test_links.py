from tests.site.browser import parse


def links_on(page):
    return {link.text: link["href"] for link in parse(page.text).select(".across a")}


def test_the_front_page_leads_to_the_boards_once_they_are_public(three, client, clock):
    home = three({}).get_absolute_url()
    assert links_on(client.get(home))["All texts"] == f"{home}boards/all/closed/"
    assert [client.get(address).status_code for address in links_on(client.get(home)).values()] == [200, 200]
    clock.to("results_public", seconds=-1)
    assert links_on(client.get(home)) == {}
