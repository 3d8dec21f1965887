"""Reading ontologies and thesauri: OBO, OBO Graphs, OWL and SKOS.

Each format's reader fills in an `Ontology`, whose rules in `ontology.py` are the same for all.
"""
