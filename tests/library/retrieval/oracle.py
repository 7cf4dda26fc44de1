"""trec_eval, through ir-measures, under Bakeoff's keys."""

import ir_measures
from ir_measures import AP, RR, P, R, nDCG

CUTOFFS = (1, 5, 10, 20, 100)


def measures(relevant_from=1):
    named = {"map": AP(rel=relevant_from), "mrr": RR(rel=relevant_from)}
    for cutoff in CUTOFFS:
        named[f"ndcg@{cutoff}"] = nDCG @ cutoff
        for key, measure in (("map", AP), ("precision", P), ("recall", R)):
            named[f"{key}@{cutoff}"] = measure(rel=relevant_from) @ cutoff
    return named


def metrics(qrels, run, relevant_from=1):
    named = measures(relevant_from)
    judged, listed = list(ir_measures.read_trec_qrels(qrels)), list(ir_measures.read_trec_run(run))
    figures = ir_measures.pytrec_eval.calc_aggregate(named.values(), judged, listed)
    return {key: figures[measure] for key, measure in named.items()}
