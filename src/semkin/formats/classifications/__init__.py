"""Classifications: hierarchies that come as tables, outlines, JSON or YAML, and not as ontologies.

`hierarchy_tables.py` tells a file's shape, and hands it to the module that reads that shape.
"""
