"""What each row of the official tables must show, worked out without Bakeoff's scorer.

The figures of a file come from the data's expected.json, which other programs wrote. Those of a row with mapped
types are counted here, from the entities that seqeval reads.
"""

import json
from typing import NamedTuple

from seqeval.metrics.sequence_labeling import get_entities

METRICS = ("f1", "precision", "recall")


class RowKey(NamedTuple):
    corpus: str
    track: str
    team: str
    run_id: str
    is_mapped: bool = False


class ExpectedFigures:
    def __init__(self, *data_folders):
        self.of_files = {}  # By corpus and path.
        self.of_rows = {}
        for folder in data_folders:
            for corpus, files in json.loads((folder / "expected.json").read_text()).items():
                for name, figures in files.items():
                    self.of_files[corpus, folder / name] = figures

    @property
    def corpora(self):
        return {corpus for corpus, _ in self.of_files}

    def printed_f1(self, corpus, path):
        return f"{self.of_files[corpus, path]['f1']:.4f}"

    def add(self, row, path):
        """Record that this row is of a run made from this file."""
        assert row not in self.of_rows
        figures = self.of_files[row.corpus, path]
        self.of_rows[row] = {metric: figures[metric] for metric in METRICS}

    def move(self, row, track):
        self.of_rows[row._replace(track=track)] = self.of_rows.pop(row)

    def add_mapped(self, row, truth_path, run_path, mapping):
        true_entities = _entities(truth_path, mapping)
        run_entities = _entities(run_path, mapping)
        correct = len(true_entities & run_entities)
        self.of_rows[row._replace(is_mapped=True)] = {
            "f1": 2 * correct / (len(true_entities) + len(run_entities)),
            "precision": correct / len(run_entities),
            "recall": correct / len(true_entities),
        }


def _entities(path, mapping):
    tags = []
    for line in path.read_text().splitlines():
        fields = line.split()
        tags.append(fields[-1] if fields else "O")  # No entity runs past the end of a sentence.
    return {(mapping.get(kind, kind), start, end) for kind, start, end in get_entities(tags)}
