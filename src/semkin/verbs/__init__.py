"""The six verbs, written once, and what concepts, words and sets supply to them.

Start at `base.py` for the verbs, and at `comparison.py` for what a kind of item supplies.
"""
