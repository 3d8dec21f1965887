"""Word sense disambiguation: which sense of a word a text means.

`passage_reader.py` finds a text's words and the senses that each may have, and `disambiguator.py`
gives each sense a probability. `context.py` does the same for a word that the text may lack.
"""
