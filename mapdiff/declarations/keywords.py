"""The classes of words and signs that shape a declaration in C and C++."""

from mapdiff.grouping import word_set

POINTERS = word_set("* & && ^")
BUILT_IN = word_set("void bool _Bool char wchar_t short int long float double signed unsigned auto _Complex __int128")
CV = word_set("const volatile")
CLASS_KEYS = word_set("class struct union")
SPECIFIERS = word_set(
    "static extern inline constexpr consteval constinit virtual explicit friend mutable thread_local _Thread_local "
    "register typedef export restrict _Noreturn"
)
KEYWORDS = BUILT_IN | CV | CLASS_KEYS | SPECIFIERS
KEYWORDS |= word_set("enum typename namespace using concept requires noexcept throw try return new else case delete")
ACCESS = word_set("public protected private")
TYPE_OPERATORS = word_set("decltype typeof __typeof__ __typeof _Atomic")


def looks_like_macro(word: str) -> bool:
    """Tells whether a word is spelled as macros and the keywords of one compiler are."""
    return (word.isupper() and len(word) > 1) or word.startswith("__") or (word[0] == word[-1] == "_")
