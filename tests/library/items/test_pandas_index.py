"""Runs that pandas wrote with its unnamed index."""

from tests.library.helpers import score


def test_a_column_without_a_name_has_the_heading_0():
    truth = "text,label\nIt is so,pos\nNot at all,neg\nOh yes,pos\n"
    assert score("label", truth, ",0\n0,pos\n1,neg\n2,pos\n").metrics["accuracy"] == 1
