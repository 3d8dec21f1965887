"""Building an inverted index from the tokens of many texts, and working out BM25's impacts.

It is a counting sort: `count_terms` sizes the postings of each term, and `post_terms` fills them. A
term's *uses* are how often a text has it. Its *lead* is a bonus for standing among the text's first
words.
"""

import math
from typing import NamedTuple

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, unsigned

# The kinds of term. A stop word has no postings. A minor one, such as `not`, has postings but adds
# nothing to a text's length.
CONTENT, MINOR_STOP_WORD, STOP_WORD = range(3)
LEAD_LENGTH = 16
"""A text's first word has this much lead, the next one less, and so on down to none."""
UNIT = 180
"""The Euclidean length to which a text's vector is scaled, so that its values are whole bytes.

The dot product of two such vectors fits in 15 bits.
"""
MOST_USES = (1 << 16) - 1
_LEAD_BITS = 8
"""A *tally* is one integer with a term's uses in a text, above these bits for its lead."""
_ONE_USE = 1 << _LEAD_BITS
_LEAD_MASK = _ONE_USE - 1


class Texts(NamedTuple):
    """Text `i` has the tokens from `starts[i]` to `starts[i + 1]`.

    A token is the number of a *form*, such as `jammed`, and each form has a term, such as `jam`.
    """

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
    """BM25's parameters. `lead` is how many extra uses a text's first word counts for."""

    k1: float
    b: float
    lead: float
    mean_length: float


@Kernel
def count_terms(
    texts: Texts, first: int, stop: int, last_text: Out, frequencies: Out, uses: Out, lengths: Out
) -> None:
    """Count the terms of the texts from `first` to `stop`.

    For each term, `frequencies` gets how many texts have it, and `uses` how often they do.
    `lengths` gets each text's count of content words. `last_text` is working space, with a -1 for
    each term.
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
    unscaled: Out,
    postings: Written[Postings],
    values: Out,
    vector_lengths: Out,
) -> None:
    """Write the postings of the texts from `first` to `stop`, and each text's vector.

    Args:
        texts: All texts.
        first: The first text to post.
        stop: One past the last.
        lengths: Each text's count of content words.
        weights: Each term's weight.
        saturation: BM25's parameters.
        tallies: Working space, with a 0 for each term before and after.
        unscaled: Working space, with room for the tokens of the longest text.
        postings: Its `starts` say where each term's next posting goes, and are moved on.
        values: Gets the vectors, scaled to the length `UNIT`. A term's weight times its impact
            stands at its first token in the text, and 0 at its other tokens.
        vector_lengths: Gets each vector's length before scaling.
    """
    starts, tokens, term_of_form, kinds = texts
    k1, b, lead, mean_length = saturation
    cursors, posted_texts, posted_uses, posted_leads = postings
    for text in range(first, stop):
        start = starts[text]
        size = starts[text + 1] - start
        # Tally the text's terms.
        lead_here = LEAD_LENGTH
        for place in range(size):
            term = unsigned(term_of_form[unsigned(tokens[unsigned(start + place)])])
            # Add a use unless it is a stop word. Only a content word gets lead, and uses some up.
            kind = kinds[term]
            tallies[term] += (_ONE_USE + lead_here * (kind == CONTENT)) * (kind != STOP_WORD)
            lead_here = max(lead_here - (kind == CONTENT), 0)

        # Post each term at its first token, and clear its tally.
        half_saturation = k1 * (1 - b + b * lengths[text] / mean_length)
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
                posted_uses[entry] = min(tally >> _LEAD_BITS, MOST_USES)
                posted_leads[entry] = tally & _LEAD_MASK
                # BM25's `tf` is the uses plus the lead. At `half_saturation`, the impact is 1/2.
                count = (tally >> _LEAD_BITS) + lead / LEAD_LENGTH * (tally & _LEAD_MASK)
                value = weights[term] * count / (count + half_saturation)
                squares += value * value
            unscaled[unsigned(place)] = value

        vector_lengths[text] = math.sqrt(squares)
        scale = UNIT / max(math.sqrt(squares), 1e-30)
        for place in range(size):
            values[unsigned(start + place)] = int(unscaled[unsigned(place)] * scale)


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
            half_saturation = k1 * (1 - b) + k1 * b / mean_length * lengths[unsigned(texts[entry])]
            impacts[entry] = count / (count + half_saturation)


@Kernel
def count_runs(
    starts: In,
    tokens: In,
    key_of_form: In,
    keys: In,
    candidates: In,
    others: In,
    texts: Out,
    counts: Out,
) -> int:
    """Find the texts in which tokens with these `keys` stand in a row, and return how many do.

    `starts` and `tokens` are as in `Texts`, and `key_of_form` gives each form its key, such as its
    term. Only the texts in both `candidates` and `others`, which are sorted, are read. `texts` gets
    those that have the run, and `counts` how often each does.
    """
    first_key = keys[0]
    text_count = 0
    place = 0
    for text in candidates:
        # Seek the text in `others` by galloping search, since that list may be far longer.
        step = 1
        while step:
            if place + step < len(others) and others[place + step] <= text:
                place += step
                step *= 2
            else:
                step //= 2
        if others[place] != text:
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
            texts[text_count] = text
            counts[text_count] = count
            text_count += 1
    return text_count
