"""The library does not know which split it checks, so its messages name neither."""

import gettext
import re
from pathlib import Path

import pytest

import scoring

TEST_INPUT = re.compile("test input|测试输入|測試輸入")


def test_a_practice_refusal_does_not_speak_of_the_test(ann):
    page = ann.upload("别的 文本\n", round="practice")
    assert "line 1 of the input has" in page.text


@pytest.mark.no_database
@pytest.mark.parametrize("locale", ["zh_Hans", "zh_Hant"])
def test_no_message_of_the_library_names_the_test_input(locale):
    folder = Path(scoring.__file__).with_name("locale")
    catalogue = gettext.translation("django", folder, [locale])._catalog
    assert [pair for pair in catalogue.items() if TEST_INPUT.search(str(pair))] == []
