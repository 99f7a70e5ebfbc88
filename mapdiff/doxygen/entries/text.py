"""The words that a reader sees in a piece of a page, less all that Doxygen adds by itself."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from mapdiff.doxygen.parse.markup import classes_of, text_of, with_class

_ADDED_CLASS = re.compile(
    r"definition|reference|dynheader|dyncontent|ttc|lineno|toc|reflist|obfuscator|compoundTemplParams"
    r"|memberdecls|fieldtable|mlabels|ingroups|permalink"
)
_NO_TEXT = ("script", "style", "map", "nav", "head")
_INLINE = {"a", "b", "code", "em", "i", "span", "strong", "sub", "sup", "tt", "u", "s", "del", "ins", "small", "kbd"}
_OWN_SENTENCE = r"(?:Reimplemented (?:from|in)|Implements|Implemented in|References|Referenced by) $"
_NUMBERED_PICTURE = r"(?:^|/)(?:form|dot_inline_dotgraph|msc_inline_mscgraph|inline_\w+graph)_\d"
_COLON = "\ue000"
"""Stands in for the colon after a label, such as a parameter's name, which the page shows by its layout."""


def _is_own_sentence(paragraph: etree._Element) -> bool:
    """Tells whether it is one such as "Reimplemented from Base.", in any language.

    Doxygen starts those and a brief description on a line of their own, but ends only the latter with a space.
    """
    if not len(paragraph) or any(each.get("class") not in ("el", "elRef") for each in paragraph):
        return False
    if any(re.search(r"#l\d{5,9}$", each.get("href", "")) for each in paragraph):
        return True  # Only Doxygen links to a line of a listing.
    before, parent = paragraph.getprevious(), paragraph.getparent()
    gap = before.tail if before is not None else parent.text if parent is not None else ""
    if (gap or "").replace("\r", "").endswith(("\n\n", " \n")) and not (paragraph[-1].tail or "").endswith(" "):
        return True
    # A minifier takes out the line breaks, and then only the English words are known.
    is_only_a_list = all(len((each.tail or "").split()) <= 2 for each in paragraph)
    return is_only_a_list and not gap and bool(re.match(_OWN_SENTENCE, paragraph.text or ""))


def _is_added(element: etree._Element) -> bool:
    tag, classes = element.tag, classes_of(element)
    if tag in _NO_TEXT or (classes and _ADDED_CLASS.fullmatch(classes[0])) or "examples" in classes:
        return True
    if tag == "span":  # Before 1.9.3, what hides a mail address has no class.
        return element.text == ".nosp@m."
    if tag == "a":  # "More..." is the one link to an anchor in these docs that has no class.
        return not classes and bool(re.fullmatch(r"[^:#]*#(?:_?details|g?a?[0-9a-f]{32})", element.get("href", "")))
    if tag == "h3":  # Before 1.9.2, a class's template head.
        return (element.text or "").startswith("template<")
    if tag == "dl" and not classes:  # The examples, before 1.8.14.
        return "-example." in "".join(each.get("href", "") for each in element.iterfind("dd/a[1]"))
    return tag == "p" and _is_own_sentence(element)


def _added(root: etree._Element) -> list[etree._Element]:
    """Finds all that Doxygen adds. That includes a member's own code, which INLINE_SOURCES puts after its text."""
    found = list(filter(_is_added, root.iter(etree.Element)))
    if "memdoc" in classes_of(root):
        last = next((each for each in root.iterchildren(etree.Element, reversed=True) if not _is_added(each)), None)
        if last is not None and "fragment" in classes_of(last) and with_class(last, "span", "lineno"):
            found.append(last)
    return found


def _target(element: etree._Element) -> str:
    """Tells what the author gave as a picture, or as the address of a link that leaves the docs."""
    if element.tag != "a":
        source = element.get("src") or element.get("data", "")
        is_numbered = re.search(_NUMBERED_PICTURE, source)
        return f" {element.get('alt', '')} " if is_numbered else f" [{source.rpartition('../')[2]}] "
    href = element.get("href", "")
    is_authors = "://" in href and not element.get("class") and href != text_of(element)
    return f" ({href})" if is_authors else ""


def _pieces(root: etree._Element) -> Iterator[str]:
    added = set(_added(root))
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, each in walk:
        gap = "" if not isinstance(each.tag, str) or each.tag in _INLINE else " "
        if event != "start":
            is_label = each.tag == "dt" or each.get("class") == "paramname"
            ending = _target(each) if each.tag in ("a", "img", "object") else _COLON * is_label
            yield f"{'' if each in added else ending}{gap}{each.tail or ''}"
        elif each in added:
            walk.skip_subtree()
        else:
            yield gap + (each.text or "")


def seen_words(elements: Iterable[etree._Element]) -> str:
    """Gives the words on one line."""
    text = "".join(piece for root in elements for piece in _pieces(root))
    return re.sub(f":? ?{_COLON}", ":", " ".join(text.split()))


def joined(brief: str, details: str) -> str:
    """The details mostly repeat the brief description, with a full stop that it may lack."""
    return details if details.startswith(brief.rstrip(".")) else f"{brief} {details}".strip()
