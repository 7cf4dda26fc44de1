"""Addresses in the tests' bakeoff that several files use."""

DATA = "/b/spring/data/ws/news/"
MEMBERS = "/b/spring/team/members/"
DETAILS = "/b/spring/team/details/"
ORGANIZE = "/b/spring/organize/"
RESULTS = "/b/spring/results/ws/news/closed/"
RESULTS_API = "/api/v1/bakeoffs/spring/results/ws/news/closed"
TRAINING = DATA + "training"


def without_run_addresses(table):
    """A table's JSON without its runs' numbers and addresses, which each site gives anew."""
    for row in table.get("runs", []):
        del row["number"], row["url"]
    return table
