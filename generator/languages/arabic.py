"""Arabic's gender, article and attached particles, as far as unvowelled spelling shows them."""

import re
from collections.abc import Iterable
from itertools import takewhile

from generator.languages.morphology import Morphology

# Writers differ over hamza, final yeh and teh marbuta, and some type on Persian keyboards.
_SPELLING = str.maketrans("أإآىةیک", "ااايهيك")
_ARTICLE = "ال"
_PREPOSITIONS = {"في", "من", "على", "عن", "إلى", "مع", "ذات", "ذو", "بين", "حسب", "أو", "غير"}
# The sound feminine plural, then أفعال, فواعل, مفاعل and مفاعيل.
_PLURAL_SHAPE = re.compile(r"..+ات|....+ون|أ..ا.|.وا.[^ةي]|[مب].ا[^ي][^ةي]|[متأ].ا.ي[^ة]")
_SINGULARS_OF_PLURAL_SHAPE = {
    "نبات",
    "تلفزيون",
    "كانتون",
    "مفاعل",
    "محارب",
    "مقاتل",
    "مصارع",
    "ملاكم",
    "محاسب",
    "مراسل",
    "مغامر",
}
_BROKEN_PLURALS = {
    "يهود",
    "عرب",
    "قوم",
    "دول",
    "مدن",
    "قرى",
    "شعوب",
    "حقول",
    "جبال",
    "جزر",
    "علوم",
    "فنون",
    "كتب",
    "حروب",
    "نظم",
}
_FEMININE_WITHOUT_ENDING = {"حرب", "دار", "أرض", "بئر", "كأس", "صحراء", "أوبرا", "موسيقى", "ذكرى", "ريح", "عين"}
_FEMININE_WITHOUT_ENDING |= {"دراما", "مانغا", "غمينا", "شبه", "عصا", "حمى", "فتوى"}
# After an occupation these are its object ("writer of songs"), though they end like adjectives.
_NOUNS_IN_YEH = {"أغاني", "هوكي", "رغبي", "رجبي", "كاراتي", "رالي", "أنمي", "مباني", "أراضي", "دي", "جي", "طهي"}
_ADJECTIVES = {"محترف", "مستقل", "مؤلف", "منفذ", "ساخر", "متحرك", "عام", "مساعد", "حر", "أول", "مقيم", "مسلم"}
_NO_FEMININE = {"رجل", "ابن", "أب", "أخ", "بابا", "قس", "قسيس", "إمام", "خليفة", "فرعون", "حاخام", "أسقف"}
# Nouns whose final yeh drops when they are indefinite: محامٍ, but محامي دفاع and محامية.
_DEFECTIVE = {"محامي": "محامٍ", "مغني": "مغنٍّ", "قاضي": "قاضٍ", "راوي": "راوٍ", "مؤدي": "مؤدٍّ", "نادي": "نادٍ"}


class Arabic(Morphology):
    agrees = True

    def fold(self, word: str) -> str:
        return word.casefold().translate(_SPELLING)

    def stem(self, folded: str) -> str:
        bare = folded.removeprefix(_ARTICLE) if len(folded) > 4 else folded
        return _with_yeh(bare[:-1] if len(bare) > 3 and bare[-1] in "ها" else bare)

    def head(self, noun: str) -> str:
        return noun.split()[0]

    def is_singular(self, noun: str) -> bool:
        head, *rest = noun.split()
        # With the article on it or on its complement, a noun would claim that the item is the only one.
        is_definite = any(
            word.startswith(_ARTICLE) for word in takewhile(lambda w: w not in _PREPOSITIONS, (head, *rest))
        )
        if is_definite or head in _BROKEN_PLURALS or head in ("قائمة", "تصنيف"):
            return False
        return head in _SINGULARS_OF_PLURAL_SHAPE or not _PLURAL_SHAPE.fullmatch(head)

    def is_feminine(self, noun: str) -> bool:
        head = self.head(noun)
        is_plural = head.removeprefix(_ARTICLE) in _BROKEN_PLURALS or head.endswith("ات")
        return (
            head.endswith(("ة", "يا"))
            or head.removeprefix(_ARTICLE) in _FEMININE_WITHOUT_ENDING
            or (is_plural and head != "نبات")
        )

    def is_feminine_place(self, name: str) -> bool:
        # Names of towns and countries are feminine whatever they end in, but "the site" or "the Reich" is not.
        return self.is_feminine(name) or not name.startswith(_ARTICLE)

    def takes_adjective(self, noun: str) -> bool:
        # After a definite or prepositional complement, an indefinite adjective no longer reaches the head.
        return not any(word in _PREPOSITIONS or word.startswith((_ARTICLE, "لل", "بال")) for word in noun.split())

    def feminine_noun(self, noun: str) -> str | None:
        head, *rest = noun.split()
        if head in _NO_FEMININE or head.endswith(("ا", "ى", "و")):
            return None
        if head.endswith("ة"):
            return noun
        words = [f"{_with_yeh(head)}ة"]
        while rest and self.is_adjective(rest[0]):
            words.append(f"{rest.pop(0)}ة")
        return " ".join(words + rest)

    def feminine_adjective(self, adjective: str) -> str:
        return " ".join(f"{word}ة" if word.endswith(("ي", "سابق")) else word for word in adjective.split())

    def demonym(self, candidates: Iterable[str]) -> str | None:
        return next((word for word in candidates if word.endswith("ي") and not word.startswith(_ARTICLE)), None)

    def as_name(self, common_noun: str) -> str | None:
        head, *rest = common_noun.split()
        if any(word.startswith(_ARTICLE) for word in (head, *rest)):
            return common_noun
        # Each of a noun's adjectives takes the article, but only the last word of a genitive does.
        if all(_is_relative_adjective(word.removesuffix("ة")) for word in rest):
            return " ".join(_ARTICLE + word for word in (head, *rest))
        return None

    def indefinite(self, noun: str) -> str:
        head, *rest = noun.split()
        return " ".join([_DEFECTIVE.get(_with_yeh(head), head), *rest]) if all(map(self.is_adjective, rest)) else noun

    def is_adjective(self, word: str) -> bool:
        return word in _ADJECTIVES or _is_relative_adjective(word.removesuffix("ة"))

    def in_language(self, language_name: str) -> str | None:
        return f"ب{language_name}" if language_name.startswith(_ARTICLE) else None

    def attach(self, prefix: str, word: str) -> str:
        return prefix + (word[1:] if prefix == "ل" and word.startswith(_ARTICLE) else word)


def _with_yeh(word: str) -> str:
    return f"{word}ي" if f"{word}ي" in _DEFECTIVE else word


def _is_relative_adjective(word: str) -> bool:
    return word.endswith("ي") and word not in _NOUNS_IN_YEH | _PREPOSITIONS and not word.startswith(_ARTICLE)
