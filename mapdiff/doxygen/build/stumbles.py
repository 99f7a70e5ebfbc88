"""Takes out of a source file what Doxygen is known to stumble on. Each declaration stays on its line."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

# In a macro, Doxygen takes the one in 0xFF'FF for an opening quote, and loses the rest of the file.
_DIGIT_SEPARATOR = re.compile(r"'(?<=[0-9A-Fa-f]')(?=[0-9A-Fa-f]{2})")
# Doxygen 1.18 skips what follows a second one.
_PRAGMA_ONCE = re.compile(r"#[ \t]*pragma[ \t]+once\b")
# Doxygen finds no calls in one, and many libraries name theirs after their version, which would rename all at each.
_INLINE_NAMESPACE = re.compile(r"inline[ \t]+namespace[ \t]+\w+(?=\s*\{)")
# Doxygen finds few calls into or within one.
_UNNAMED_NAMESPACE = re.compile(r"namespace(?<!\wnamespace)(?=\s*\{)")
# Doxygen garbles a parameter that points to a function, unless it has a name.
_UNNAMED_POINTER = re.compile(r"([(,][\w\s:*&]++)\(\*\)\(")
_LINKAGE = re.compile(r'extern[ \t]*" *"')
# Newer releases put a number for these, and the name that is made of one could then not be told from an author's.
_NUMBERING = re.compile(r"__(?:LINE|COUNTER)__")
_MACRO = re.compile(r"#[ \t]*define[ \t]+(\w+)(.*)")
_SCOPES = re.compile(r'(?:\s++namespace\s++[\w:]++\s*+\{|\s++extern "C\+\+"\s*+\{|\s*+\})+\s*$')
_ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*\))*\)"
_THREAD_ANNOTATION = re.compile(
    r"(?<=[ \t\n)])[A-Z_]*(?:GUARDED_BY|ACQUIRED_BEFORE|ACQUIRED_AFTER|LOCKS_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION)"
    rf" ?{_ARGUMENTS}"
)
_THREAD_WORDS = ("GUARDED_BY", "ACQUIRED_", "LOCKS_", "LOCK_FUNCTION")
_ATTRIBUTE = rf"(?:(?:[A-Z][A-Z0-9_]+|__attribute__|__declspec)(?: ?{_ARGUMENTS})?\s+)"
_CLASS_HEAD = re.compile(rf"(class|struct)[ \t]+({_ATTRIBUTE}{{1,4}})(?=(?!final\b)\w+\s*(?:final\s*)?(:|\{{))")
_EXPORT = re.compile(r"\(|(?:API|EXPORTS?|DLL|PUBLIC|VISIBLE)\s")
# Unless Doxygen knows the macro, it takes it for a function, and what follows for its parameters and its body.
_MACRO_STATEMENT = re.compile(
    rf"\n ?[A-Z_][A-Z0-9_]+ ?{_ARGUMENTS}(?=\s*\n\s*(?:template\b|(?!const\b|override\b)\w+\s+[\w*&]))"
)
# Doxygen 1.9.4 drops the line end after it, so that all later lines get a wrong number.
_MACRO_BEFORE_DIRECTIVE = re.compile(rf"\n\s?[A-Z_][A-Z0-9_]+ ?{_ARGUMENTS}(?=\s*#)")
_PYTHON_HEAD = re.compile(rf"def \w+{_ARGUMENTS}")
_PYTHON_NESTING = re.compile(r""""[^"\n]*"|'[^'\n]*'|\[[^][]*]""")
_DEEPEST_ANNOTATION = 6


def plain_c(text: str) -> str:
    text = _UNNAMED_POINTER.sub(r"\1(*_)(", text) if "(*)(" in text else text
    text = _PRAGMA_ONCE.sub("", _DIGIT_SEPARATOR.sub("", text))
    text = _NUMBERING.sub(r"\g<0>_", text)
    for pattern in _LINKAGE, _INLINE_NAMESPACE, _UNNAMED_NAMESPACE:
        text = pattern.sub('extern "C++"', text)
    text = _MACRO_BEFORE_DIRECTIVE.sub(r"\g<0> /* */", text)
    return _without_attributes(_MACRO_STATEMENT.sub(r"\g<0>;", text))


def without_macros_named(text: str, functions: Collection[str]) -> str:
    """Another branch of an `#if` often has a macro in place of a function, and Doxygen would expand it in the head."""
    return _MACRO.sub(lambda macro: "" if macro[1] in functions and not macro[1].isupper() else macro[0], text)


def namespace_expander(texts: Iterable[str], predefined: Iterable[str]) -> Callable[[str], str]:
    """Spells out the macros that open and close a namespace, where the project defines them in one way only.

    Doxygen looks for calls in the text before macros are expanded, so it would look in the wrong namespace.
    """
    bodies = defaultdict(set)
    for name, body in (each for text in texts for each in _MACRO.findall(text)):
        bodies[name].add(scopes[0].strip() if (scopes := _SCOPES.match(body)) else "")
    for definition in predefined:
        bodies[definition.partition("=")[0].rstrip(":")].add("")
    macros = {name: body for name, found in bodies.items() if len(found) == 1 for body in found if body}
    if not macros:
        return lambda text: text
    use = re.compile(rf"\n[ \t]*({'|'.join(macros)})(?=[ \t;]*(?:\n|$))")
    return lambda text: use.sub(lambda found: f"\n{macros[found[1]]}", text)


def plain_python(text: str) -> str:
    """Doxygen takes each comma in an annotation such as `dict[str, int]` for the end of a parameter."""

    def head(found: re.Match[str]) -> str:
        plain = found[0]
        for _ in range(_DEEPEST_ANNOTATION):
            plain = _PYTHON_NESTING.sub(lambda nested: "_" + line_ends(nested[0]), plain)
        return plain

    return _PYTHON_HEAD.sub(head, text)


def _without_attributes(text: str) -> str:
    """Doxygen looks for calls in the text before macros are expanded, and the project may not define these at all.

    It would lose `class DEPRECATED(2) Log {`, and take `Log log GUARDED_BY(mutex);` for a function.
    """

    def class_head(head: re.Match[str]) -> str:
        keyword, attributes, following = head.groups()
        may_be_variable = keyword == "struct" and following == "{" and not _EXPORT.search(attributes)  # struct RGB red{
        return head[0] if may_be_variable else f"{keyword} {line_ends(attributes)}"

    def annotation(found: re.Match[str]) -> str:
        line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        return found[0] if line.lstrip().startswith("#") else line_ends(found[0])

    if any(word in text for word in _THREAD_WORDS):
        text = _THREAD_ANNOTATION.sub(annotation, text)
    return _CLASS_HEAD.sub(class_head, text)


def line_ends(text: str) -> str:
    return "\n" * text.count("\n")
