"""A package's translations: `locale/LANGUAGE.po` beside its modules, in gettext's format."""

from functools import cache
from importlib import resources

from babel.messages.pofile import read_po

LANGUAGES = ("en", "fr", "de")  # The sources are in the first.


@cache
def translations(package: str, language: str) -> dict[str, str]:
    """By the English. Whatever is missing stays English."""
    if language == LANGUAGES[0]:
        return {}
    with resources.files(package).joinpath("locale", f"{language}.po").open("rb") as file:
        return {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string}
