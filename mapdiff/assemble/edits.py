"""The edits to files, declarations, their comments and their dependencies, as the report's causes and findings."""

import functools
from collections.abc import Callable, Iterator

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.breaking import Public
from mapdiff.assemble.selection import Worded, as_cause
from mapdiff.cpp.sources import Sources
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.spelling import bare, join_scopes
from mapdiff.diff.includes import CONDITION
from mapdiff.diff.model import EITHER, Altered, Edit
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.inputs.revision import some
from mapdiff.report.basics import WHEN, Noun, Ref, hedged, verb
from mapdiff.report.changes import Aspect, Cause, Finding, FoldedMember, Place
from mapdiff.report.difference import marked

_LONGEST_VALUE = 60
_LONGEST_PAIR = 200
_RELATIONS = {"function": "calls", "class": "inherits", "file": "includes"}
_KINDS = {"calls": ["call"], "inherits": ["inheritance", "declaration"], "uses": ["collaboration", "declaration"]}
_SIGNATURE = frozenset(("type", "parameters", "default", "qualifiers", "template", "constraint"))
_WHEREABOUTS = frozenset(("name", "scope", "base class", "file"))
_NOUNS = {"template": "template head", "bases": "order of bases", "parameters": "list of parameters"}
_NOUNS |= {"friends": "list of friends"}
_NOUNS_OF_GRAPHS: dict[str, Noun] = {"function": "function", "class": "class", "file": "file"}
_ADJECTIVES = {"= 0": "pure virtual", "= delete": "deleted"}


class EditWriter:
    def __init__(self, sources: Sources, public: Public) -> None:
        self._sources, self._public = sources, public

    def worded(self, edit: Edit) -> Worded:
        ends = [each for each in (edit.subject, edit.target) if each]
        if not edit.is_about_files:
            names = [name for end in ends for name in (end.full_name, end.path) if name]
            return Worded(self._placed(edit, _of_declaration(edit)), _kinds(edit), names)
        ref_of = functools.partial(self._file, edit.age)
        refs = list(map(ref_of, ends))
        change = self._alteration(edit, refs[0]) if edit.change == "altered" else _cause(edit, refs[0], ref_of)
        change = self._placed(edit, change._replace(group=refs[0].text))
        names = [*(end.name for end in ends), *(ref.text for ref in refs)]
        is_declared = change.breaking or change.members
        return Worded(change, [INCLUDE.name, "declaration"] if is_declared else [INCLUDE.name], names)

    def _placed(self, edit: Edit, change: Cause | Finding) -> Cause | Finding:
        """Adds what is the same for files and declarations: where the edit is, what it holds, and whom it affects."""
        path, line = edit.edited_line or edit.place or (edit.subject.path, edit.subject.line)
        members = (each.subject for each in edit.members if not each.relation)
        return change._replace(
            place=Place(path, path),
            location=self._sources.locate(edit.age, path, line) if path else None,
            what=edit.subject.what,
            members=tuple(FoldedMember(each.full_name, each.text) for each in members),
            breaking=self._public.is_broken_by(edit),
            is_private=edit.relation != "includes" and self._public.is_unseen(edit),
        )

    def _file(self, age: Age, file: Declaration) -> Ref:
        """Names a file, with as many folders as tell it from its namesakes. A renamed file keeps its old name."""
        if not file.path:
            return Ref(file.name, None, f"<{file.name}>")
        name, label = file.path.rpartition("/")[2], self._sources.short_name(self._sources.key(age, file.path))
        return Ref(name, None, label if label.endswith(f"/{name}") else name)

    def _alteration(self, edit: Edit, file: Ref) -> Finding:
        old, altered = self._file(OLD, edit.old or edit.subject), edit.altered[0]
        if edit.target:
            text = f"{file.text} now includes {_or_itself(edit, self._file(NEW, edit.target)).text} {_how(altered)}"
        elif old.name == file.name:
            text = f"{altered.old} moved to {altered.new}"
        else:
            text = f"{old.text} was renamed to {file.text}"
        return Finding("altered", text, aspect="other" if edit.target else "renamed", old=old, new=file, noun="file")


def _how(altered: Altered) -> str:
    """What is new about an include that was there before."""
    part, old, new = altered
    if part != CONDITION:
        return f"with {new}" if new else f"without {old}"
    if old and new:
        return f"if {new} (before: if {old})"
    return "only conditionally" if new else "unconditionally"


def _kinds(edit: Edit) -> list[str]:
    """Gives the values of `--kind` that select an edit. Those of the graphs have what a graph could show."""
    if edit.relation:
        return _KINDS[edit.relation]
    if edit.is_about_text or edit.subject.what in ("page", "group"):
        deprecations = {"deprecated" in text.lower() for each in edit.altered for text in (each.old, each.new)}
        return ["text", "declaration"] if len(deprecations) > 1 else ["text"]  # A comment can deprecate a thing.
    parts = {each.part for each in edit.altered}
    is_drawn = not parts or not parts.isdisjoint(("name", "scope", "type", "parameters", "qualifiers", "kind"))
    graphs = {"function": ["call"], "class": ["inheritance", "collaboration"]}.get(edit.subject.what, [])
    return ["declaration", *(graphs if is_drawn else [])]


def _of_declaration(edit: Edit) -> Cause | Finding:
    """Makes a cause of what a graph could show come or go, and a finding of all else."""
    is_cause = edit.change != "altered" and (bool(edit.relation) or edit.subject.what in ("class", "function"))
    subject = _ref(edit.subject, with_parameters=edit.is_overloaded)
    change = _cause(edit, subject, _target) if is_cause else _finding(edit)
    return change._replace(
        group=_group(edit.subject),
        pages=((edit.old and edit.old.page) or None, (edit.new and edit.new.page) or None),
        details=(f"also in {some({each.subject.path for each in edit.copies})}",) if edit.copies else (),
    )


def _group(found: Declaration) -> str:
    """Names the heading that it goes under: its class, or else its file."""
    if found.what == "class":
        return found.full_name
    return found.scope if found.access or not found.path else found.path.rpartition("/")[2]


def _ref(found: Declaration, *, with_parameters: bool = False) -> Ref:
    name = text = found.full_name
    if found.what == "file":
        name = text = found.name.rpartition("/")[2]
    elif found.what in ("page", "group"):
        text = found.text or name
    elif (found.what == "function" and not found.name.endswith(")")) or found.name == "operator()":
        listed = ", ".join(each.type or each.name for each in found.parameters or ()) if with_parameters else ""
        text += f"({listed})" + (" const" if with_parameters and "const" in found.parts.get("qualifiers", "") else "")
    return Ref(name, found.page.rpartition("/")[2] or None, text)


def _target(found: Declaration) -> Ref:
    return _ref(found)._replace(name=join_scopes(found.scope, bare(found.name)))


def _cause(edit: Edit, subject: Ref, ref_of: Callable[[Declaration], Ref]) -> Cause:
    """A thing or a dependency that came or went. `ref_of` names what the subject depends on."""
    own = [(each.relation, ref_of(each.target)) for each in edit.members if each.target]
    if not edit.target:
        cause = as_cause(edit, _RELATIONS[edit.subject.what], (None, subject), _came_or_went(edit, subject.text), own)
        return cause._replace(signature="" if edit.subject.parameters is None else edit.subject.text)
    target = _or_itself(edit, ref_of(edit.target))
    text = f"{subject.text} {WHEN[edit.change]} {verb(edit.relation)} {target.text}"
    if fields := [each for each in edit.members if each.altered or each.change != "altered"]:
        text = f"{_sentence(fields[0])}, so {text}"
    cause = as_cause(edit, edit.relation, (subject, target), text, own)
    is_conditional = CONDITION in edit.target.parts
    return cause._replace(text=f"{cause.text} (conditional)", conditional=True) if is_conditional else cause


def _or_itself(edit: Edit, target: Ref) -> Ref:
    includes_itself = edit.relation == "includes" and edit.target and edit.target.path == edit.subject.path
    return target._replace(text="itself") if includes_itself else target


def _finding(edit: Edit) -> Finding:
    aspect, values = _aspect(edit)
    with_parameters = edit.is_overloaded and aspect != "signature"
    old, new = (side and _ref(side, with_parameters=with_parameters) for side in (edit.old, edit.new))
    text, noun = hedged(_sentence(edit), edit.proved), _NOUNS_OF_GRAPHS.get(edit.subject.what, "node")
    return Finding(edit.change, text, aspect=aspect, old=old, new=new, noun=noun, proved=edit.proved, values=values)


def _aspect(edit: Edit) -> tuple[Aspect | None, tuple[str, str] | None]:
    """Tells what was altered, with the old and the new value."""
    if not edit.old or not edit.new:
        whole = (edit.subject.comment or "") if edit.subject.what in ("page", "group") else edit.subject.text
        return None, ("", whole) if edit.new else (whole, "")
    parts = {each.part for each in edit.altered}
    values = edit.altered[0][1:] if len(edit.altered) == 1 else (edit.old.text, edit.new.text)
    if edit.is_about_text:
        return "description", values
    if not parts.isdisjoint(("name", "scope")):
        return "renamed", None
    if _has_new_signature(edit) and parts.isdisjoint((*_WHEREABOUTS, "access", "linkage")):
        return "signature", (edit.old.text, edit.new.text)
    return "access" if not parts.isdisjoint(("access", "base")) else "other", values


def _has_new_signature(edit: Edit) -> bool:
    return edit.subject.what == "function" and any(each.part in _SIGNATURE for each in edit.altered)


def _sentence(edit: Edit) -> str:
    found = edit.subject
    has_new_signature = _has_new_signature(edit)
    name = _ref(edit.old or found, with_parameters=edit.is_overloaded and not has_new_signature).text
    if not edit.old or not edit.new:
        return _came_or_went(edit, name)
    if edit.is_about_text:
        return _about_text(name, *edit.altered[0][1:])
    if edit.members and found.what == "namespace":
        name = f"{len(edit.members):,} declarations"
    phrases = list(_whereabouts(edit))
    others = [each for each in edit.altered if each.part not in _WHEREABOUTS]
    if has_new_signature:  # The two signatures show all else but these.
        others = [each for each in others if each.part in ("access", "linkage", "exported")]
        phrases.append(f"has a new signature: {_old_and_new(edit.old.text, edit.new.text)}")
    return f"{name} {', and '.join([*phrases, *(_phrase(edit, each) for each in others)])}"


def _came_or_went(edit: Edit, name: str) -> str:
    """Follows the name of a new or deleted thing with its type or its value, if that is short and telling."""
    found = edit.subject
    text, value = f"{'new' if edit.new else 'deleted'} {found.what} {name}", found.parts.get("value", "")
    if found.what in ("field", "variable") and 0 < len(found.type) <= _LONGEST_VALUE and "auto" not in found.type:
        return f"{text} ({found.type})"
    value = found.type if found.what == "alias" and "using" not in found.parts and found.type != found.name else value
    is_telling = found.parameters is None and 0 < len(value) <= _LONGEST_VALUE and "counted" not in found.parts
    return f"{text} = {value}" if is_telling else text


def _about_text(name: str, old: str, new: str) -> str:
    if old and new:
        return f"{name}: {marked(old, new)}"
    return f"{name}: description {marked(old, '') or 'none'} → {marked('', new) or 'none'}"


def _whereabouts(edit: Edit) -> Iterator[str]:
    parts = {each.part: each for each in edit.altered}
    if edit.subject.what == "namespace" and "scope" in parts:
        old, new = (f"namespace {each}" if each else "the global namespace" for each in parts["scope"][1:])
        yield f"moved from {old} to {new}"
    elif "name" in parts or "scope" in parts:
        yield f"was renamed to {_ref(edit.subject).text}"
    elif "base class" in parts:
        yield f"moved to the base class {edit.subject.scope}"
    if "file" in parts:
        old, new = parts["file"][1:]
        short = [each.rpartition("/")[2] for each in (old, new)]
        yield "moved from {} to {}".format(*(short if short[0] != short[1] else (old, new)))


def _phrase(edit: Edit, altered: Altered) -> str:
    part, old, new = altered
    if part == "base" and edit.target:
        return f"now has {_ref(edit.target).text} as a {new} base, no longer a {old} one"
    if part == "kind":
        return f"is now {'an' if new[0] == 'e' else 'a'} {new}, no longer {'an' if old[0] == 'e' else 'a'} {old}"
    if part == "access":
        return f"is now {new}, no longer {old}"
    are_many = edit.subject.what == "namespace"
    if part == "linkage":
        return f"now {'have' if are_many else 'has'} {new or 'external'} linkage, no longer {old or 'external'}"
    if (word := old or new) in (part, *_ADJECTIVES) and not (old and new):
        return f"{'are' if are_many else 'is'} {'now' if new else 'no longer'} {_ADJECTIVES.get(word, word)}"
    noun, before, after = _NOUNS.get(part, part), old.split(EITHER), new.split(EITHER)
    if set(before) < set(after) or set(after) < set(before):
        lone = EITHER.join(each for each in before + after if (each in before) != (each in after))
        return f"{'now' if len(after) > len(before) else 'no longer'} has another {noun} under an #if: {lone}"
    return f"has a new {noun}: {_old_and_new(old, new)}"


def _old_and_new(old: str, new: str) -> str:
    """Gives both, or only the words that differ where those would be hard to spot."""
    return f"{old or 'none'} → {new or 'none'}" if len(old + new) <= _LONGEST_PAIR else marked(old, new)
