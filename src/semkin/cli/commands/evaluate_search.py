"""The part of `semkin evaluate` that scores search on judged queries."""

import argparse

from semkin.cli.evaluation_output import write_results
from semkin.cli.flags import encoder_options, flag_of
from semkin.cli.messages import say
from semkin.cli.taxonomy_flags import chosen_taxonomy
from semkin.errors import InputError

# The flags that `semkin evaluate` refuses without --corpus, and then those that it refuses with it.
OWN_FLAGS = ("judgments", "id", "top_k")
_RATING_FLAGS = ("measure", "param", "method", "kind", "fit", "by_pos", "plot", "tune", "tune_on")


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("search (FILE then holds queries)")
    group.add_argument("--corpus", metavar="SOURCE", help="an index, or the texts to search")
    group.add_argument(
        "--judgments",
        metavar="FILE",
        help="a table of query id, text id and grade, or TREC's qrels "
        "(default: each query's JSON field named relevant)",
    )
    group.add_argument("--id", metavar="COLUMN", help="the column that names the corpus's texts")
    group.add_argument("-k", "--top-k", type=int, metavar="K", help="nDCG's depth (default: 10)")


def run(args: argparse.Namespace) -> None:
    from semkin.cli import text_flags
    from semkin.documents.space import DocumentSpace
    from semkin.evaluation import evaluate_search, read_judgments

    if len(args.files) != 1:
        raise InputError("--corpus goes with one file of queries: evaluate QUERIES --corpus SOURCE")
    for name in _RATING_FLAGS:
        if value := getattr(args, name):
            flag = flag_of(value if name == "kind" else name)  # --words and the like set `kind`.
            raise InputError(f"{flag} is for ratings of pairs, and not for --corpus")
    judged = read_judgments(args.files[0], args.judgments)
    for note in judged.notes:
        say(note)
    if text_flags.is_index(args.corpus):
        if args.lang is not None:
            raise InputError(f"the index in {args.corpus} has its own language; leave out --lang")
        space = DocumentSpace.load(args.corpus, **encoder_options(args))
    else:
        corpus = text_flags.read_texts(args, args.corpus)
        space = DocumentSpace(
            taxonomy=chosen_taxonomy(args), lang=args.lang, **encoder_options(args)
        )
        space.fit(corpus.texts, corpus.ids)
    k = 10 if args.top_k is None else args.top_k
    found = evaluate_search(space, judged.queries, judged.judgments, k, workers=args.workers)
    details = {name: getattr(found, name) for name in ("queries", "unjudged", "missing")}
    write_results(args, str(found), found.rows(), {"results": found.rows(), **details})
