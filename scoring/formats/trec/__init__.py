"""The files of a retrieval task: queries, judgements and runs, as TREC and BEIR write them."""
