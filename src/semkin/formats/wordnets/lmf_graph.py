"""Turning the lexicons of a WN-LMF file into a taxonomy, or into words for another one.

WN-LMF is the Global WordNet Association's XML format, which `lmf.py` parses. A lexicon with is-a
links becomes a `Source`. One without them lends its words to another wordnet's synsets, which it
names by their ids in the interlingual index (`ili`).

Here a `Lexicon` is a whole wordnet as the file has it: *entries*, which are its words, synsets,
senses that each join an entry to a synset, and relations between synsets or senses. Each is held
under its id in the file, often called `name` below. A synset's *position* is its concept's number,
and its *group* its part of speech. Its *offset* is the eight digits that number it in WordNet.

A concept's own *name* is another thing, such as `dog.n.01`. An *alias* is any further id by which
it can be looked up. `notes` collects remarks for the user on what was skipped or dropped.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from semkin.errors import FileError
from semkin.formats.notes import tally
from semkin.formats.wordnets.lmf import Lexicon, Sense, Synset
from semkin.formats.wordnets.omw import ExternalLexicon, clean_lemma, stem_of
from semkin.taxonomy.lexicon.language_codes import ENGLISH, language_code
from semkin.taxonomy.source import INSTANCE_OF, IS_A, WORDNET_GROUPS, Links, Senses, Source

_LinkSets = dict[str, set[tuple[int, int]]]
"""For each relation, the numbers at the start and at the end of each link."""

_UPWARD = ("hypernym", "instance_hypernym")
_DOWNWARD = ("hyponym", "instance_hyponym")
_PARTS = ("location", "member", "part", "portion", "substance")
_SAME_NAME = ("also", "antonym", "attribute", "derivation", "participle", "pertainym", "similar")
# Our name for each of WN-LMF's relations. A backward one is stored with its ends swapped.
_FORWARD = {
    **{name: name for name in (*_SAME_NAME, "meronym")},
    **{f"mero_{part}": "meronym" for part in _PARTS},
    **{f"anto_{kind}": "antonym" for kind in ("gradable", "simple", "converse")},
    "causes": "cause", "entails": "entailment", "exemplifies": "usage",
    "domain_topic": "topic", "domain_region": "region",
}  # fmt: skip
_BACKWARD = {
    **{f"holo_{part}": "meronym" for part in _PARTS},
    "holonym": "meronym", "is_caused_by": "cause", "is_entailed_by": "entailment",
    "has_domain_topic": "topic", "has_domain_region": "region", "is_exemplified_by": "usage",
}  # fmt: skip
# Finer names for some of those links, which are stored beside them.
_KINDS = ("member", "part", "substance")
_FORWARD_KINDS = {
    INSTANCE_OF: INSTANCE_OF,
    **{f"mero_{kind}": f"{kind}_meronym" for kind in _KINDS},
}
_BACKWARD_KINDS = {
    "instance_hyponym": INSTANCE_OF,
    **{f"holo_{kind}": f"{kind}_meronym" for kind in _KINDS},
}
_MEMBERS_IN_ORDER = 100
"""Only so many of a synset's `members` keep their order, since each sense searches that list."""
_NAME = re.compile(r".+\.[nvars]\.\d+")
_OFFSET = re.compile(r"(?<!\d)(\d{8})-[nvars]\Z")
# The Open English WordNet writes each sense key into the sense's id.
_KEY_IN_ID = re.compile(r"[a-z]+-(.+)__(\d\.\d\d\.\d\d\..*)")
# An id may not have these characters, so it writes `-ap-` for an apostrophe, and so on.
_KEY_ESCAPES = {
    "ap": "'", "sl": "/", "ex": "!", "cm": ",", "cl": ":", "cn": ":", "pl": "+", "sp": "_",
    "lb": "(", "rb": ")",
}  # fmt: skip
_KEY_ESCAPE = re.compile(f"-({'|'.join(_KEY_ESCAPES)})-")


def has_hierarchy(lexicon: Lexicon) -> bool:
    return any(kind in _UPWARD or kind in _DOWNWARD for _, kind, _ in lexicon.relations)


def graph_lexicon(lexicons: Sequence[Lexicon]) -> Lexicon | None:
    """The lexicon to make the taxonomy from. None if all of them can only lend their words."""
    # A lexicon that `requires` another borrows its structure from that one.
    free = [lexicon for lexicon in lexicons if not lexicon.requires]
    # One with is-a links is preferred. One without them serves only if it is in English, or has
    # no interlingual ids by which to lend its words.
    flat = [
        lexicon
        for lexicon in free
        if language_code(lexicon.language) == ENGLISH
        or not any(synset.ili for synset in lexicon.synsets.values())
    ]
    return next(iter([*filter(has_hierarchy, free), *flat]), None)


def with_borrowed_synsets(lexicons: list[Lexicon]) -> list[Lexicon]:
    """Resolve the senses that name a synset of another lexicon in the same file.

    Their lexicon extends that one if both are in one language, and else gets a copy of the synset.
    The lexicons are changed in place.
    """
    if len(lexicons) < 2:
        return lexicons
    lenders = {name: lexicon for lexicon in lexicons for name in lexicon.synsets}
    for lexicon in (lexicon for lexicon in lexicons if not lexicon.extends):
        for name in sorted({sense.synset for sense in lexicon.senses} - lexicon.synsets.keys()):
            if (lender := lenders.get(name)) is None:
                continue
            if language_code(lender.language) == language_code(lexicon.language):
                lexicon.extends = lender.id
            else:
                # Words are lent by `ili`. If the synset has none, its id in the file stands in.
                synset = lender.synsets[name]
                lexicon.synsets[name] = replace(synset, ili=synset.ili or name)
                lexicon.requires = True
    return lexicons


def with_extensions(lexicons: Sequence[Lexicon]) -> tuple[list[Lexicon], list[Lexicon]]:
    """Each lexicon with its extensions folded in, and the extensions whose base is not here."""
    bases = [lexicon for lexicon in lexicons if not lexicon.extends]
    waiting = [lexicon for lexicon in lexicons if lexicon.extends]
    # For each lexicon's id, the position of the base that holds it.
    home = {lexicon.id: index for index, lexicon in enumerate(bases)}
    while ready := [lexicon for lexicon in waiting if lexicon.extends in home]:
        waiting = [lexicon for lexicon in waiting if lexicon.extends not in home]
        for extension in ready:
            index = home[extension.id] = home[extension.extends]
            base = bases[index]
            bases[index] = replace(
                base,
                entries=base.entries | extension.entries,
                synsets=base.synsets | extension.synsets,
                forms=base.forms + extension.forms,
                senses=base.senses + extension.senses,
                relations=base.relations + extension.relations,
            )
    return bases, waiting


def external_lexicon(lexicon: Lexicon) -> ExternalLexicon:
    """The lexicon's words, keyed by interlingual id."""
    linked = {name: synset.ili for name, synset in lexicon.synsets.items() if synset.ili}
    senses, _ = _senses(_with_stems(lexicon), dict(zip(linked, range(len(linked)), strict=True)))
    unlinked = lexicon.synsets.keys() - linked.keys()
    notes = tally(f"{lexicon.title}: synsets with no interlingual id, skipped", unlinked)
    if has_hierarchy(lexicon):
        notes.append(f"{lexicon.title}: its own is-a links are not used")
    return ExternalLexicon(lexicon.title, lexicon.language, list(linked.values()), senses, notes)


def lmf_source(lexicon: Lexicon) -> Source:
    """The taxonomy of a lexicon's nouns, verbs, adjectives and adverbs."""
    lexicon = _with_stems(lexicon)
    pos = _parts_of_speech(lexicon)
    kept = [name for name in pos if _group(pos[name]) in WORDNET_GROUPS]
    if not kept:
        raise FileError.at(lexicon.file, f"{lexicon.id} has no noun, verb, adjective or adverb")
    position = dict(zip(kept, range(len(kept)), strict=True))
    groups = [_group(pos[name]) for name in kept]
    senses, used = _senses(lexicon, position)
    notes = tally("synsets of other parts of speech, skipped", pos.keys() - position.keys())
    # A relation may name a synset or a sense. Both lead to a position, or to None if skipped.
    concept = {sense.id: position.get(sense.synset) for sense in lexicon.senses} | position
    parents = _hierarchy(lexicon, concept, groups, notes)
    links = _links(lexicon, concept, _FORWARD, _BACKWARD)
    # WN-LMF's `similar` joins both adjectives and verbs. Move the verbs' links to `verb_group`,
    # which is WordNet's relation for verbs of like meaning.
    if verb_groups := {link for link in links.get("similar", ()) if groups[link[0]] == "v"}:
        links |= {"similar": links["similar"] - verb_groups, "verb_group": verb_groups}
    senses.links = _word_links(lexicon, position, used)

    ids = _ids(kept, groups)
    synsets = [lexicon.synsets[name] for name in kept]
    # `_ids` returns `kept` itself unless it made ids from offsets. Then the file's become aliases.
    aliases = {} if ids is kept else dict(position)
    aliases |= _interlingual_aliases(synsets, notes)
    aliases.update((key, position[sense.synset]) for sense in used if (key := _sense_key(sense)))
    names, labels = _names(lexicon, senses, used, kept, [pos[name] for name in kept], ids)
    # The file's own names win, if every synset has a distinct one of the form `dog.n.01`.
    stated = [synset.name for synset in synsets]
    if all(map(_NAME.fullmatch, stated)) and len(set(stated)) == len(stated):
        names = stated
    return Source(
        title=lexicon.title,
        ids=ids,
        parents={IS_A: parents},
        names=names,
        labels=labels,
        definitions=[synset.definition for synset in synsets],
        examples=["; ".join(map(_in_quotes, synset.examples)) for synset in synsets],
        groups=groups,
        aliases=aliases,
        senses={lexicon.language: senses},
        links=_as_columns(links),
        link_kinds=_as_columns(_links(lexicon, concept, _FORWARD_KINDS, _BACKWARD_KINDS)),
        lexnames=[synset.lexname for synset in synsets],
        is_wordnet=True,
        cycles="break",
        notes=notes,
    )


def _parts_of_speech(lexicon: Lexicon) -> dict[str, str]:
    """The part of speech of each synset. One that states none takes that of its first word."""
    pos = {name: synset.pos for name, synset in lexicon.synsets.items()}
    for sense in lexicon.senses:
        if pos.get(sense.synset) == "" and sense.entry in lexicon.entries:
            pos[sense.synset] = lexicon.entries[sense.entry].pos
    return pos


def _interlingual_aliases(synsets: list[Synset], notes: list[str]) -> dict[str, int]:
    """The position of the synset of each interlingual id that only one synset claims."""
    uses = Counter(synset.ili for synset in synsets if synset.ili)
    shared = {ili for ili, count in uses.items() if count > 1}
    notes += tally("interlingual ids that several synsets claim, ignored", shared)
    return {synset.ili: number for number, synset in enumerate(synsets) if uses[synset.ili] == 1}


def _in_quotes(example: str) -> str:
    """The example between straight quotes, which mark its ends. Those inside it are curled."""
    curled = re.sub(r'"([^"]*)"', r"“\1”", re.sub(r'^"([^"]*)"$', r"\1", example))
    return '"' + curled.strip('"').replace('"', "”") + '"'


def _group(pos: str) -> str:
    """The part of speech, with a satellite adjective, `s`, as any other adjective."""
    return "a" if pos == "s" else pos


def _ids(names: list[str], groups: list[str]) -> list[str]:
    """Ids such as `n02084071`, if every synset's name ends in an offset; or else the names."""
    offsets = map(_OFFSET.search, names)
    ids = [group + offset[1] for group, offset in zip(groups, offsets, strict=True) if offset]
    return ids if len(set(ids)) == len(names) else names


def _sense_key(sense: Sense) -> str:
    """A sense's key in Princeton's form, such as `dog%1:05:00::`, or nothing."""
    if "%" in sense.key:
        return sense.key
    if not (match := _KEY_IN_ID.fullmatch(sense.id)):
        return ""
    key = f"{match[1]}%{match[2].replace('.', ':')}".lower()
    return _KEY_ESCAPE.sub(lambda escape: _KEY_ESCAPES[escape[1]], key)


def _senses(lexicon: Lexicon, position: dict[str, int]) -> tuple[Senses, list[Sense]]:
    """The senses of the synsets that have a position, and the record that each came from."""
    lemmas = {name: clean_lemma(entry.lemma) for name, entry in lexicon.entries.items()}
    for sense in lexicon.senses:
        if sense.synset not in lexicon.synsets:
            problem = f"the sense {sense.id!r} names a synset that is never defined"
            raise FileError.at(sense.file, problem, sense.line)
        if sense.entry not in lemmas or not lexicon.entries[sense.entry].lemma:
            raise FileError.at(sense.file, f"the sense {sense.id!r} has no lemma", sense.line)
    used = [sense for sense in lexicon.senses if sense.synset in position and lemmas[sense.entry]]
    counts = [sense.count for sense in used]
    senses = Senses(
        words=[lemmas[sense.entry] for sense in used],
        concepts=[position[sense.synset] for sense in used],
        ranks=[sense.rank for sense in used],
        counts=counts if any(counts) else None,
        exceptions=[
            (form, group, lemmas[entry])
            for entry, form in lexicon.forms
            if lemmas.get(entry) and (group := _group(lexicon.entries[entry].pos)) in WORDNET_GROUPS
        ],
    )
    return senses, used


def _with_stems(lexicon: Lexicon) -> Lexicon:
    """Add the stem of each lemma that is written `stem+ending` as a word of its own.

    Chinese and Japanese lemmas are marked so. A new entry or sense has the old id and a `+`.
    """
    stems = {
        name: replace(entry, lemma=stem)
        for name, entry in lexicon.entries.items()
        if "+" in entry.lemma and (stem := stem_of(entry.lemma))
    }
    added = [
        replace(sense, id=f"{sense.id}+", entry=f"{sense.entry}+", key="")
        for sense in lexicon.senses
        if sense.entry in stems
    ]
    entries = lexicon.entries | {f"{name}+": entry for name, entry in stems.items()}
    return replace(lexicon, entries=entries, senses=lexicon.senses + added)


def _hierarchy(
    lexicon: Lexicon, concept: Mapping[str, int | None], groups: list[str], notes: list[str]
) -> Links:
    """The is-a links, from whichever direction the file states."""
    upward = _links(lexicon, concept, dict.fromkeys(_UPWARD, IS_A), {}).get(IS_A, set())
    downward = _links(lexicon, concept, {}, dict.fromkeys(_DOWNWARD, IS_A)).get(IS_A, set())
    dangling = {target for _, _, target in lexicon.relations} - {*concept, *lexicon.synsets}
    # Where the two directions contradict each other, the upward pointer is right.
    stated = upward | {link for link in downward if link[::-1] not in upward}
    is_a = [(one, other) for one, other in stated if groups[one] == groups[other] in ("n", "v")]
    notes += tally("links to ids that are never defined, dropped", dangling)
    if dropped := len(stated) - len(is_a):
        notes.append(f"is-a links that join neither two nouns nor two verbs, dropped ({dropped:,})")
    return _columns(is_a)


def _links(
    lexicon: Lexicon,
    number_of: Mapping[str, int | None],
    forward: Mapping[str, str],
    backward: Mapping[str, str],
) -> _LinkSets:
    """The links between the synsets or senses that `number_of` numbers, by relation.

    `forward` and `backward` map the file's relations to ours, and any other is skipped. A link of
    `backward` has its ends swapped.
    """
    links: _LinkSets = defaultdict(set)
    for owner, kind, target in lexicon.relations:
        if kind in forward or kind in backward:
            start = number_of.get(owner)
            end = number_of.get(target)
            if start is None or end is None:
                continue
            if kind in forward:
                links[forward[kind]].add((start, end))
            else:
                links[backward[kind]].add((end, start))
    return dict(links)


def _word_links(lexicon: Lexicon, position: dict[str, int], used: list[Sense]) -> dict[str, Links]:
    """The links between two senses, by their places in `used`, less those that their synsets have
    as a whole."""
    of_synsets = _links(lexicon, position, _FORWARD, _BACKWARD)
    links = _links(
        lexicon, {sense.id: number for number, sense in enumerate(used)}, _FORWARD, _BACKWARD
    )
    synset = [position[sense.synset] for sense in used]
    for name in links.keys() & of_synsets.keys():
        links[name] = {
            (start, end)
            for start, end in links[name]
            if (synset[start], synset[end]) not in of_synsets[name]
        }
    return _as_columns(links)


def _as_columns(links: _LinkSets) -> dict[str, Links]:
    return {name: _columns([*links[name]]) for name in sorted(links) if links[name]}


def _columns(links: list[tuple[int, int]]) -> Links:
    """The links as two lists: their starts and their ends."""
    return [start for start, _ in links], [end for _, end in links]


def _names(
    lexicon: Lexicon,
    senses: Senses,
    used: list[Sense],
    synsets: list[str],
    pos: list[str],
    ids: list[str],
) -> tuple[list[str], list[str]]:
    """Each synset's name, such as `dog.n.01`, and its label, which lists all its words.

    A name is the synset's first word, its part of speech, and its place among that word's senses.
    A synset with no word is named by its id. `synsets`, `pos` and `ids` have one value for each
    concept, and `used` has the file's record of each of `senses`.
    """
    members = _members_in_order(lexicon, senses, used, synsets)
    senses_of_word: dict[tuple[str, str], list[tuple[int, str, int]]] = defaultdict(list)
    for word, concept, sense in zip(senses.words, senses.concepts, used, strict=True):
        key = word.lower(), _group(pos[concept])
        senses_of_word[key].append((sense.rank, ids[concept], concept))
    names = list(ids)
    for (word, _), ranked in senses_of_word.items():
        concepts = dict.fromkeys(concept for _, _, concept in sorted(ranked))
        # A satellite adjective, `s`, is numbered among the word's satellites alone, as it is when
        # WordNet's own files are read.
        satellites = 0
        for number, concept in enumerate(concepts, 1):
            satellites += pos[concept] == "s"
            if members[concept][0].lower() == word:
                shown = satellites if pos[concept] == "s" else number
                names[concept] = f"{word.replace(' ', '_')}.{pos[concept]}.{shown:02}"
    return names, list(map(", ".join, members))


def _members_in_order(
    lexicon: Lexicon, senses: Senses, used: list[Sense], synsets: list[str]
) -> list[list[str]]:
    """Each synset's words in the order of its `members`, and then any others alphabetically."""
    members = [lexicon.synsets[name].members.split() for name in synsets]
    placed_words: list[list[tuple[int, str]]] = [[] for _ in synsets]
    for word, concept, sense in zip(senses.words, senses.concepts, used, strict=True):
        listed = members[concept][:_MEMBERS_IN_ORDER]
        # The schema says that members are senses; the Open English WordNet lists entries.
        name = sense.id if sense.id in listed else sense.entry
        place = listed.index(name) if name in listed else len(listed)
        placed_words[concept].append((place, word))
    return [list(dict.fromkeys(word for _, word in sorted(words))) for words in placed_words]
