import argparse
import os
import platform
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.library import (
    board_simulation,
    commands,
    custom_scorers,
    jackknife_simulation,
    labels_and_transcripts,
    live_shares,
    metric_simulation,
    numbers,
    reading,
    records,
    simulation,
    spans_and_lists,
    tags_and_trees,
    texts,
    words_and_names,
)
from benchmarks.scale import classes, ranking, rescoring, results_day, scaling
from benchmarks.site import archives, custom_uploads, drill, exchange, live, overview, pages, uploads
from benchmarks.tools.timing import Setup, processor_time
from tests.needs import REAL_DATA

BENCHMARKS = {
    "ws": words_and_names.segmentation,
    "ner": words_and_names.entities,
    "mt": texts.translation,
    "sum": texts.summarization,
    "classes": classes.classes,
    "multilabel": labels_and_transcripts.label_sets,
    "transcript": labels_and_transcripts.transcripts,
    "number": numbers.numbers,
    "spans": spans_and_lists.spans,
    "retrieval": spans_and_lists.retrieval,
    "wspos": tags_and_trees.words_and_tags,
    "parse": tags_and_trees.parsing,
    "reading": reading.reading,
    "custom": custom_scorers.custom_scorers,
    "records": records.records,
    "parts": live_shares.parts,
    "commands": commands.commands,
    "rescoring": rescoring.rescoring,
    "scaling": scaling.scaling,
    "worker": scaling.worker,
    "site": overview.overview,
    "pages": pages.pages,
    "live": live.live,
    "latency": uploads.latency,
    "custom_uploads": custom_uploads.custom_uploads,
    "rush": uploads.rush,
    "fairness": uploads.fairness,
    "results_day": results_day.results_day,
    "static_copy": results_day.static_copy,
    "drill": drill.drill,
    "ranking": ranking.ranking,
    "archives": archives.archives,
    "exchange": exchange.exchange,
    "simulation": simulation.simulation,
    "metric_simulation": metric_simulation.metric_simulation,
    "jackknife": jackknife_simulation.simulation,
    "boards": board_simulation.simulation,
    "moves": live_shares.move_simulation,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Prints Markdown tables.")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; by default all")
    parser.add_argument("--data", type=Path, default=REAL_DATA, help="the folder of real corpora")
    parser.add_argument("--sighan-score", type=Path, help="the path of SIGHAN's Perl script `score`")
    parser.add_argument("--conlleval", type=Path, help="the path of conlleval.pl")
    parser.add_argument("--conll2018", type=Path, help="the path of conll18_ud_eval.py, from ufal/conll2018")
    parser.add_argument("--other-python", type=Path, help="for `reading`: the Python of another checkout")
    parser.add_argument(
        "--cpu-time", action="store_true", help="time records, commands, rescoring and scaling by CPU time"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}")
    if not (options.data / "sighan").is_dir():
        parser.error(f"the real corpora are not in {options.data}")
    if options.other_python and not shutil.which(options.other_python):
        parser.error(f"{options.other_python} is no program")

    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    if not options.sighan_score:
        print("Segmentation is timed without a peer. Give --sighan-score to time SIGHAN's script beside it.")
    clock = processor_time if options.cpu_time else time.perf_counter
    for name in options.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            setup = Setup(
                options.data.resolve(),
                Path(scratch),
                options.sighan_score,
                options.conlleval,
                clock,
                options.conll2018,
                options.other_python,
            )
            BENCHMARKS[name](setup)


main()
