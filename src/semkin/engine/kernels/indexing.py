"""Turning the tokens of many texts into postings, and postings into BM25's impacts.

Text `i` has the tokens from `starts[i]` to `starts[i + 1]`. A token is the number of a form, and
each form has a term.
"""

import math
from typing import NamedTuple

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, unsigned

# The kinds of term. A minor one is posted, but adds nothing to a text's length.
CONTENT, MINOR_STOP_WORD, STOP_WORD = range(3)
LEAD_LENGTH = 16
"""A text's first word has this much lead, the next one less, and so on down to none."""
UNIT = 180
"""The length of a text's vector of whole numbers. Its square fits in 15 bits."""
MOST_USES = (1 << 16) - 1


class Texts(NamedTuple):
    starts: Array
    tokens: Array
    term_of_form: Array
    kind_of_term: Array


class Postings(NamedTuple):
    """Term `t` has the entries from `starts[t]` to `starts[t + 1]`, one for each of its texts."""

    starts: Array
    texts: Array
    uses: Array
    leads: Array


class Saturation(NamedTuple):
    """BM25's `k1` and `b`, and how many uses more a text's first word counts for."""

    k1: float
    b: float
    lead: float
    mean_length: float


@Kernel
def count_terms(
    texts: Texts, first: int, stop: int, last_text: Out, frequencies: Out, uses: Out, lengths: Out
) -> None:
    """In some texts, count each term's texts and uses, and each text's words.

    `last_text` starts at -1.
    """
    starts, tokens, term_of_form, kinds = texts
    for text in range(first, stop):
        length = 0
        for token in range(unsigned(starts[text]), unsigned(starts[text + 1])):
            term = unsigned(term_of_form[unsigned(tokens[token])])
            frequencies[term] += last_text[term] != text
            last_text[term] = text
            uses[term] += 1
            length += kinds[term] == CONTENT
        lengths[text] = length


@Kernel
def post_terms(
    texts: Texts,
    first: int,
    stop: int,
    lengths: In,
    weights: In,
    saturation: Saturation,
    tallies: Out,
    exact: Out,
    postings: Written[Postings],
    values: Out,
    norms: Out,
) -> None:
    """Post some texts. The `starts` of the postings serve as cursors.

    Each text's vector of weighted impacts goes to `values`, at each term's first token and scaled
    to the length `UNIT`. `norms` gets its length before that. `tallies` has a 0 for each term,
    before and after, and `exact` has room for the longest text.
    """
    starts, tokens, term_of_form, kinds = texts
    k1, b, lead, mean_length = saturation
    cursors, posted_texts, posted_uses, posted_leads = postings
    for text in range(first, stop):
        start = starts[text]
        size = starts[text + 1] - start
        # A tally holds a term's uses above its lead.
        own_lead = LEAD_LENGTH
        for place in range(size):
            term = unsigned(term_of_form[unsigned(tokens[unsigned(start + place)])])
            kind = kinds[term]
            tallies[term] += (256 + own_lead * (kind == CONTENT)) * (kind != STOP_WORD)
            own_lead = max(own_lead - (kind == CONTENT), 0)

        half = k1 * (1 - b + b * lengths[text] / mean_length)
        squares = 0.0
        for place in range(size):
            term = unsigned(term_of_form[unsigned(tokens[unsigned(start + place)])])
            tally = tallies[term]
            value = 0.0
            if tally:
                tallies[term] = 0
                entry = unsigned(cursors[term])
                cursors[term] += 1
                posted_texts[entry] = text
                posted_uses[entry] = min(tally >> 8, MOST_USES)
                posted_leads[entry] = tally & 255
                count = (tally >> 8) + lead / LEAD_LENGTH * (tally & 255)
                value = weights[term] * count / (count + half)
                squares += value * value
            exact[unsigned(place)] = value
        norms[text] = math.sqrt(squares)
        scale = UNIT / max(math.sqrt(squares), 1e-30)
        for place in range(size):
            values[unsigned(start + place)] = int(exact[unsigned(place)] * scale)


@Kernel
def fill_impacts(
    postings: Postings, terms: In, lengths: In, saturation: Saturation, impacts: Out
) -> None:
    """Work out BM25's `tf / (tf + k1·(1 - b + b·length / mean length))` for some terms."""
    starts, texts, uses, leads = postings
    k1, b, lead, mean_length = saturation
    for term in terms:
        for entry in range(unsigned(starts[term]), unsigned(starts[term + 1])):
            count = uses[entry] + lead / LEAD_LENGTH * leads[entry]
            half = k1 * (1 - b) + k1 * b / mean_length * lengths[unsigned(texts[entry])]
            impacts[entry] = count / (count + half)


@Kernel
def count_runs(
    starts: In, tokens: In, key_of_form: In, keys: In, few: In, many: In, texts: Out, counts: Out
) -> int:
    """List the texts that have these keys in a row, and how often. It gives their number.

    Only the texts in both of two rising lists are looked at.
    """
    first_key = keys[0]
    found = 0
    place = 0
    for text in few:
        # Gallop, since the second list may be far longer.
        step = 1
        while step:
            if place + step < len(many) and many[place + step] <= text:
                place += step
                step *= 2
            else:
                step //= 2
        if many[place] != text:
            continue
        count = 0
        for token in range(starts[text], starts[text + 1] - len(keys) + 1):
            if key_of_form[unsigned(tokens[unsigned(token)])] != first_key:
                continue
            length = 1
            while length < len(keys) and key_of_form[tokens[token + length]] == keys[length]:
                length += 1
            count += length == len(keys)
        if count:
            texts[found] = text
            counts[found] = count
            found += 1
    return found
