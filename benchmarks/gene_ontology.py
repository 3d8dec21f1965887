"""semkin beside GOSemSim, rrvgo and GO3 on the Gene Ontology, and the cost of `cluster`.

FOLDER holds go.obo.gz and human.gaf.gz. For `agree` it also holds gosemsim-lin.csv and
gosemsim-resnik.csv, which are GOSemSim's matrices of genes (BP, BMA, without IEA), and
enriched.tsv, with the columns term and rrvgo_group (Rel, threshold 0.7).
Needs pandas, scikit-learn and, for `matrix`, GO3.
"""

import gzip
import random
import resource
import tempfile
from pathlib import Path

import numpy as np
from arguments import run
from timing import THREADS, best_time, report

import semkin
from semkin.measures import Lin, Relevance, ResnikScaled

ROWS = "annotation-rows"
ALL_RELATIONS = "is_a,part_of,regulates,positively_regulates,negatively_regulates"


def load(folder, relations=ALL_RELATIONS, exclude_evidence="IEA,ND"):
    return semkin.load(
        folder / "go.obo.gz",
        relations=relations,
        annotations=folder / "human.gaf.gz",
        annotation_columns="symbol",
        annotation_aspect="BP",
        exclude_evidence=exclude_evidence,
    )


def agree(folder):
    """Correlate genes' scores with GOSemSim's, and compare clusters of terms with rrvgo's."""
    import pandas as pd
    from sklearn.metrics import adjusted_rand_score

    go = load(folder)
    for name, measure in [("lin", Lin(ROWS)), ("resnik", ResnikScaled(ROWS)), ("lin", Lin())]:
        theirs = pd.read_csv(folder / f"gosemsim-{name}.csv", index_col=0)
        for fewest in (2, 1):
            genes = [gene for gene in theirs if len(go.annotations.get(gene, [])) >= fewest]
            ours = go.concepts.sets.matrix(genes, measure=measure, combine="bma")
            pairs = np.triu_indices(len(genes), 1)
            r = np.corrcoef(ours[pairs], theirs.loc[genes, genes].to_numpy()[pairs])[0, 1]
            print(f"{measure}, {len(genes)} genes with {fewest} terms or more: r = {r:.4f}")
    enriched = pd.read_csv(folder / "enriched.tsv", sep="\t")
    for measure in (Relevance(ROWS), Relevance()):
        clustering = go.concepts.cluster(enriched.term, threshold=0.3, measure=measure)
        index = adjusted_rand_score(enriched.rrvgo_group, clustering.labels)
        print(
            f"{measure}, {len(enriched)} terms in {clustering.k} groups: adjusted Rand {index:.3f}"
        )


def matrix(folder):
    import go3

    go3.set_num_threads(THREADS)
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("go.obo", "human.gaf"):
            Path(scratch, name).write_bytes(gzip.decompress((folder / f"{name}.gz").read_bytes()))
        go3.load_go_terms(f"{scratch}/go.obo")
        counter = go3.build_term_counter(go3.load_gaf(f"{scratch}/human.gaf"))
    go = load(folder, "is_a,part_of", "ND")
    genes = random.Random(0).sample(list(go.annotations), 500)
    theirs = best_time(
        lambda: go3.gene_distance_matrix(genes, "BP", "lin", "bma", counter), 2, False
    )
    ours = best_time(lambda: go.concepts.sets.matrix(genes, measure="lin", combine="bma"), 3)
    report("500 × 500 genes, Lin and BMA", ours, "GO3", theirs, 2)


def cluster(folder):
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    go = load(folder)
    terms = random.Random(0).sample(go.concepts.descendants("GO:0008150"), 10_000)
    cuts = {"complete": {"threshold": 0.3}, "ward": {"k": 50}}

    def by_verb(method):
        return best_time(lambda: go.concepts.cluster(terms, measure="lin", **cuts[method]), 3)

    def by_hand(method):
        def work():
            linkage(squareform(1 - go.concepts.matrix(terms, measure="lin"), checks=False), method)

        return best_time(work, 3, False)

    ours = {method: by_verb(method) for method in cuts}
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
    for method, cut in cuts.items():
        report(f"10,000 terms, {cut}", ours[method], "matrix and linkage", by_hand(method), 1)


if __name__ == "__main__":
    run(__doc__, agree, matrix, cluster)
