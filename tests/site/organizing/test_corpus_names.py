"""What the paths of many corpora's files say of each."""

import pytest

from submissions.domain.organizing.many import names

pytestmark = pytest.mark.no_database

TRUTH, TRAINING, INPUT, DEVELOPMENT = "test-truth", "test-training", "test-source", "development-truth"
SETS = [
    {"pcm_test.tsv": ("pcm", TRUTH), "pcm_train.tsv": ("pcm", TRAINING), "SW_Test.TSV": ("sw", TRUTH)},
    {"test/ha.csv": ("ha", TRUTH), "test/yo.csv": ("yo", TRUTH)},
    {"v1/ha/dev.jsonl": ("ha", DEVELOPMENT), "v1/yo/test.jsonl": ("yo", TRUTH), "v1/README.md": ("", "")},
    {"wmt.en-de.ref": ("en-de", TRUTH), "wmt.en-de.src": ("en-de", INPUT), "wmt.en-fr.ref": ("en-fr", TRUTH)},
    {"news-de_en.ref.txt": ("de_en", TRUTH), "news-fr_en.ref.txt": ("fr_en", TRUTH)},
    {"en-de.ref": ("en-de", TRUTH), "en-de.src": ("en-de", INPUT)},
    {"en_ewt-ud-test.conllu": ("en_ewt", TRUTH), "de_gsd-ud-dev.conllu": ("de_gsd", DEVELOPMENT)},
    {"hausa/ha_test.tsv": ("ha", TRUTH), "yoruba/yo_test.tsv": ("yo", TRUTH)},
    {"ha.zip/test.tsv": ("ha", TRUTH), "yo.tar.gz/test.tsv": ("yo", TRUTH)},
    {"pt_test.tsv": ("pt", TRUTH), "pt-br_test.tsv": ("pt-br", TRUTH), "de_test.tsv": ("de", TRUTH)},
    {"test_data/ha_train.tsv": ("ha", TRAINING), "test_data/yo_test.tsv": ("yo", TRUTH)},
    {
        "test/ha_with_labels.csv": ("ha", TRUTH),
        "test/yo_with_labels.csv": ("yo", TRUTH),
        "train/ha.csv": ("ha", TRAINING),
    },
    {"afrisenti/pcm_test.tsv": ("pcm", TRUTH)},
    # What is in doubt.
    {"ha.csv": ("ha", ""), "yo.csv": ("yo", "")},
    {"data/test.csv": ("", TRUTH), "data/train.csv": ("", TRAINING)},
    {"ha_test.tsv": ("ha", ""), "ha_test_gold.tsv": ("ha", TRUTH)},
    {"ha_test.tsv": ("ha", TRUTH), "ha_test_old.tsv": ("ha", ""), "yo_test.tsv": ("yo", TRUTH)},
    {"ha_test.tsv": ("ha", TRUTH), "runs/test_ha.tsv": ("ha", ""), "ha_labels.txt": ("ha", "")},
    {
        "ha_train_dev.tsv": ("ha", ""),
        "yo_test_without_labels.tsv": ("yo", ""),
        "yo_dev.tsv": ("yo", DEVELOPMENT),
    }
    | {"ha_dev.tsv": ("ha", DEVELOPMENT)},
    {"en-de.train.src": ("en-de", ""), "en-de.train.ref": ("en-de", "")},
    {"中文_test.txt": ("", TRUTH), "en_test.txt": ("en", TRUTH)},
]


@pytest.mark.parametrize("expected", SETS, ids=lambda paths: next(iter(paths)))
def test_a_path_gives_its_corpus_and_purpose_or_leaves_them_open(expected):
    told = names.read(list(expected), [])
    assert {path: (each.slug, each.purpose) for path, each in zip(expected, told, strict=True)} == expected


def test_one_file_finds_the_corpus_that_it_mends():
    assert names.read(["final/en_ewt-ud-test.conllu"], ["en_ewt", "en"])[0].slug == "en_ewt"


@pytest.mark.parametrize(
    ("slug", "language", "title"),
    [
        ("pcm", "pcm", "Nigerian Pidgin"),
        ("en-de", "de", "English to German"),
        ("amh", "am", "Amharic (amh)"),
        ("pt-br", "pt-BR", "Brazilian Portuguese (pt-br)"),
    ],
)
def test_a_code_gives_the_language_and_the_title(slug, language, title):
    assert (names.language_of(slug), names.title_of(slug)) == (language, title)
