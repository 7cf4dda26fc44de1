"""What pages and commands call the things that tasks count."""

from collections.abc import Iterable

from scoring.messages import gettext as _
from scoring.messages import gettext_noop

# What rows and resampled units are called.
UNIT_PLURALS = {
    gettext_noop("sentence"): gettext_noop("sentences"),
    gettext_noop("segment"): gettext_noop("segments"),
    gettext_noop("question"): gettext_noop("questions"),
    gettext_noop("item"): gettext_noop("items"),
    gettext_noop("document"): gettext_noop("documents"),
    gettext_noop("topic"): gettext_noop("topics"),
    gettext_noop("group"): gettext_noop("groups"),
}
STATISTIC_LABELS = {
    "articles": gettext_noop("Articles"),
    "characters": gettext_noop("Characters"),
    "classes": gettext_noop("Classes"),
    "entities": gettext_noop("Entities"),
    "items": gettext_noop("Items"),
    "items_in_training": gettext_noop("Items also found in training data"),
    "items_without_spans": gettext_noop("Items without spans"),
    "judged_queries": gettext_noop("Judged queries"),
    "judgements": gettext_noop("Judgements"),
    "labels_per_item": gettext_noop("Labels per item"),
    "mean": gettext_noop("Mean"),
    "multiword_tokens": gettext_noop("Multiword tokens"),
    "oov_rate": gettext_noop("OOV rate"),
    "paragraphs": gettext_noop("Paragraphs"),
    "questions": gettext_noop("Questions"),
    "questions_in_training": gettext_noop("Questions also found in training data"),
    "relation_types": gettext_noop("Relation types"),
    "relevant_documents": gettext_noop("Relevant documents"),
    "segments": gettext_noop("Segments"),
    "segments_in_training": gettext_noop("Segments also found in training data"),
    "sentences": gettext_noop("Sentences"),
    "sentences_in_training": gettext_noop("Sentences also found in training data"),
    "spans": gettext_noop("Spans"),
    "standard_deviation": gettext_noop("Standard deviation"),
    "tag_types": gettext_noop("Tag types"),
    "unanswerable_questions": gettext_noop("Unanswerable questions"),
    "unlabelled_items": gettext_noop("Items without labels"),
    "word_types": gettext_noop("Word types"),
    "words": gettext_noop("Words"),
}


def spell_statistics(statistics: Iterable[tuple[str, float]]) -> list[tuple[str, str]]:
    def label(key: str) -> str:
        if key in STATISTIC_LABELS:
            return _(STATISTIC_LABELS[key])
        match key.replace("_", " ").split(" ", 1):
            case ["entities", kind]:
                return _("Entities {type}").format(type=kind)
            case ["spans", kind]:
                return _("Spans {type}").format(type=kind)
            case ["items", kind]:
                return _("Items {label}").format(label=kind)
        return key[0].upper() + key[1:].replace("_", " ")

    return [
        (label(key), f"{value:,}" if isinstance(value, int) else f"{value:.4f}") for key, value in statistics
    ]
