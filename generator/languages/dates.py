"""Dates and numbers as a language writes them, never more precisely than they are known."""

from decimal import Decimal

from babel.numbers import format_decimal

from generator.languages.language import Language
from generator.wikidata.values import Precision, Time


def write_number(amount: Decimal | int, language: Language) -> str:
    # Wikis group digits with the no-break space where CLDR has the narrow one.
    written = format_decimal(amount, locale=language.locale, decimal_quantization=False)
    return written.replace("\u202f", "\u00a0")


def write_date(time: Time, language: Language, *, adverbial: bool = False, circa: bool = False) -> str:
    """`adverbial` gives "on 3 May 1900" for "3 May 1900"; `circa` gives "about 1900" either way."""
    dates, year = language.dates, abs(time.year)
    patterns = dates.adverbial if adverbial and not circa else dates.plain
    match time.precision:
        case Precision.DAY | Precision.MONTH:
            month = language.months[time.month]
            written = (patterns.day if time.day else patterns.month).format(day=time.day, month=month, year=year)
        case Precision.YEAR:
            written = patterns.year.format(year=year)
        case Precision.DECADE:
            written = patterns.decade.format(number=year // 10 * 10)
        # As in Wikibase, 1900 closes the 19th century and 1901 opens the 20th.
        case Precision.CENTURY:
            written = patterns.century.format(number=(year + 99) // 100)
        case Precision.MILLENNIUM:
            written = patterns.millennium.format(number=(year + 999) // 1000)
        case _ if time.year < 0:
            return dates.years_ago.format(write_number(year, language))
        case _:
            written = patterns.year.format(year=write_number(year, language))
    if time.year < 0:
        written = dates.before_common_era.format(written)
    return dates.circa.format(written) if circa else written
