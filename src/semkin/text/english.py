"""The lists of words by which English is read."""

from semkin.text.numerals import DIGITS, ORDINALS


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Negations and words such as `down` and `off` are not here, since they change what a text says.
STOP_WORDS = _words("""
a an the this that these those some any each such
i me my myself we us our ours ourselves you your yours yourself yourselves
he him his himself she her hers herself it its itself they them their theirs themselves
who whom whose which what when where why how there here
am is are was were be been being has have had having do does did doing
can could may might must shall should will would
and or but if so as than then because while whether though although also just very too
of to in on at by for from with into onto upon about during through between among via per
all more most other only own same both few many much again once now even still yet
really quite rather however thus therefore get got
""")
BORROWED_STOP_WORDS = _words("""
el la los las del de en un una que le les des du et une il di der das und ein eine ist uma
""")
"""The commonest of other languages, which English texts quote and WordNet takes for rare nouns."""
ALSO_NOUNS = _words("a i am can it may might us who will")
"""The stop words that may be nouns: `the can`, `vitamin A`."""
ALSO_ACRONYMS = _words("it us who")
"""The stop words that are other words in capitals."""
DETERMINERS = _words("the a an my your his our their")
QUESTION_WORDS = _words("how what when where which who whose why")
NEGATIONS = _words("not no never neither nor none nothing nobody")
HONORIFICS = _words("mr mrs ms dr prof")
TAKE_NUMERALS = _words("""
type stage class factor grade phase part chapter level war complex volume act book title tier mark
section article series group category nerve collagen
""")
"""After these, `I`, `V` and `X` are numbers."""

PREFIXES = _words("e co non pre post re un anti multi semi")
"""A hyphen after one of these is a matter of taste."""
PARTICLES = _words("up down out off over back away")
NO_PARTS = _words("""
able age ally ant ary ate ent ern ess est ide ine ing ion ism ist ite ive led less let ling ness ode
ole one ose red ship sis ted tin ting every
""")
"""WordNet has some of these as words, yet they make no compound: `unless`, `statically`."""
NAME_ENDINGS = _words("berg burg ham ley son ton")
"""An unknown word that ends in one of these is a name: `Pearson` has no pear and no son."""
BRANDS = (
    "air pods", "audiovox", "barclays", "birkenstock", "bit coin", "blue tooth", "bridgestone",
    "cargill", "chrome book", "cloudflare", "coinbase", "cool pix", "door dash", "dropbox",
    "face book", "fire fox", "fire wire", "fit bit", "foxconn", "game stop", "gatorade",
    "grub hub", "honeywell", "java script", "lockheed", "mail chimp", "master card", "micro soft",
    "mine craft", "motorola", "net gear", "people soft", "photo shop", "play station",
    "power shot", "seagate", "share point", "skull candy", "snap chat", "softbank", "star bucks",
    "star tech", "think pad", "trend net", "wayfair", "word press",
)  # fmt: skip
"""Well-known names that WordNet lacks, and whose parts would mislead: `Facebook` is no book.

No rule tells them from `Smartwatch`. A space stands where people may write one.
"""

# British letters, and the American ones for them. A swap is made only if the wordnet lists both
# words under one concept.
BRITISH_SPELLINGS = {
    "our": "or", "ise": "ize", "isi": "izi", "isa": "iza", "yse": "yze", "tre": "ter",
    "bre": "ber", "ogue": "og", "ence": "ense", "ae": "e", "oe": "e", "lle": "le", "lli": "li",
    "llo": "lo", "mme": "m", "oul": "ol", "grey": "gray", "tyre": "tire", "gement": "gment",
    "geing": "ging", "inium": "inum", "sulph": "sulf", "scept": "skept", "plough": "plow",
    "pyj": "paj", "ellery": "elry", "practise": "practice", "enrol": "enroll", "fulfil": "fulfill",
    "enquir": "inquir", "aeroplane": "airplane", "cosy": "cozy", "moustache": "mustache",
}  # fmt: skip

CLITICS = {"re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am", "s": "is"}
"""What follows an apostrophe, and the word that it stands for."""

_SIGNS = {
    "%": "percent", "&": "and", "$": "dollar", "€": "euro", "£": "pound", "°": "degree",
    "+": "plus", "≤": "<=", "≥": ">=", "°c": "degree c", "°f": "degree f",
    "-$": "minus dollar", "-€": "minus euro", "-£": "minus pound",
}  # fmt: skip
_AUXILIARIES = "do does did is are was were has have had could should would must need"
CONTRACTIONS = {
    **{f"{verb}n't": f"{verb} not" for verb in _AUXILIARIES.split()},
    "can't": "can not", "won't": "will not", "shan't": "shall not", "ain't": "is not",
    "i'm": "i am", "i've": "i have", "you're": "you are", "they're": "they are",
    "what's": "what is", "that's": "that is", "there's": "there is",
}  # fmt: skip
"""The contractions that people also type without the apostrophe."""
RESPELLINGS = {
    **{form.replace("'", ""): words for form, words in CONTRACTIONS.items()},
    **{plural + "s": plural for plural in ("men", "women", "children")},
    **_SIGNS,
    **DIGITS,
    **ORDINALS,
    "cannot": "can not",
}
"""The usual spelling of each word and sign for which the wordnet gives none."""
