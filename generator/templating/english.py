"""Reading English labels, which are often the only ones that an entity has."""

import re

# The head of "county of Iowa" or "ship canal". But a unitary state is no state's part, nor a fictional city a city.
_HEAD = re.compile(
    r"(?!fiction|myth|legend|propos|hypothe|former|defunct|histor|ghost|electoral|school|wine|model)"
    r"(?:[\w-]+ (?!state)){0,2}?(\w+)(?: (?:of|in) (?:the )?[A-Z]|$)"
)
_PARTICLES = frozenset(
    """
    de da di do dos das du del della dei degli des der den van von vom zu im am an auf bei ob la le les el al en sur
    sous y e i af av ter ten bin ibn d l dell sul nad pod na u ad
    """.split()
)
# Capitalised in a label, yet common words all the same.
_COMMON_WORDS = frozenset(
    """
    academy airport alps area army association autonomous bank basin battle bay beach borough bridge canal canton cape
    castle cathedral cemetery center central centre church city club coast college commune company council county
    creek cup department district division duchy east eastern empire federal forest games governorate government great
    greater group hall highway hill hospital house institute international island islands king kingdom lagoon lake
    league library lower metropolitan mount mountain mountains municipality museum national north northern oblast of
    palace parish park party peninsula point prefecture prince princess province queen railway region republic river
    road royal rural school sea society south southern square stadium state station street temple territory the
    theatre tower town township union united university upper valley village voivodeship war west western
    """.split()
)


def head_noun(class_label: str) -> str | None:
    head = _HEAD.match(class_label)
    return head[1] if head else None


def is_capitalised(label: str) -> bool:
    words = re.findall(r"[^\W\d]+", label)
    return label[0].isupper() and all(word in _PARTICLES for word in words if word.islower())


def has_common_word(name: str, *, is_person: bool) -> bool:
    # Martin Luther King is no king.
    common = {"of", "the"} if is_person else _COMMON_WORDS
    return " " in name and not common.isdisjoint(name.lower().split())
