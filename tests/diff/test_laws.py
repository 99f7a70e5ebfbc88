"""Laws of the reader and the subtraction, on seeded random headers. FUZZ_ROUNDS=70000 runs the last for minutes."""

import os
import random
import re

import pytest

from tests.diff.sources import compare
from tests.support import said

TYPES = ["int", "unsigned long", "const char *", "Base &", "std::vector<int>", "std::map<int, Base *>", "double"]
PRELUDE = "struct Base { void run(); };\nBase *find(int);\n#define MAKE(name) int name##_made();\n"
FORMS = [
    "TYPE NAME ( TYPE a , TYPE b ) ;",
    "extern TYPE NAME ;",
    "using NAME = TYPE ;",
    "typedef TYPE ( * NAME ) ( TYPE ) ;",
    "enum class NAME { NAME_a , NAME_b = 7 } ;",
    "template < class T > struct NAME : Base { T NAME_get ( ) const ; private : TYPE NAME_field ; } ;",
    "/** About NAME . */ inline void NAME ( Base & b ) { b . run ( ) ; auto c = find ( 1 ) ; c -> run ( ) ; }",
    "namespace NAME_space { constexpr int NAME = 3 ; }",
    "MAKE ( NAME )",
]
SIGNS = r"""{ } ( ) < > [ ] ; : :: , = ~ * & -> . \ " ' /* */ /** // ... ## <<< >>> R"( MAKE( TEST(a,b) TEST() @file"""
WORDS = "operator template class enum namespace typedef using auto try catch requires extern friend public: @page"
DIRECTIVES = ["#if A\n", "#else\n", "#endif\n", "#define Base ", "#define MAKE(", "#undef MAKE\n"]
DAMAGE = [*SIGNS.split(), *WORDS.split(), *(f"\n{each}" for each in DIRECTIVES)]


def statement(rng, number):
    form = rng.choice(FORMS).replace("NAME", f"n{number}{''.join(rng.sample('abcdefghijklm', 6))}")
    return re.sub("TYPE", lambda _: rng.choice(TYPES), form)


def statements(rng, count=12):
    return [statement(rng, number) for number in range(count)]


def header(lines):
    return PRELUDE + "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(10))
def test_reformatting_and_reordering_give_no_line(seed):
    rng = random.Random(seed)
    old = statements(rng)
    new = [re.sub(" ", lambda _: rng.choice([" ", "\n", "\t  "]), each) for each in rng.sample(old, len(old))]
    report = compare({"a.h": (header(old), header(new))})
    assert (said(report), report.warnings) == ([], ())


@pytest.mark.parametrize("seed", range(10))
def test_swapping_the_sides_swaps_new_and_deleted(seed):
    rng = random.Random(seed)
    every = statements(rng, 20)
    old, new = (header(each for each in every if rng.random() < 0.7) for _ in range(2))
    forth, back = (compare({"a.h": sides}).changes for sides in ((old, new), (new, old)))

    def whole(changes, change):
        return sorted(each.text.split(" ", 1)[1] for each in changes if each.change == change)

    assert forth and len(forth) == len(back)
    assert whole(forth, "added") == whole(back, "removed") and whole(forth, "removed") == whole(back, "added")


def test_damaged_text_always_gives_a_report_and_equals_itself():
    for seed in range(int(os.environ.get("FUZZ_ROUNDS", 250))):
        rng = random.Random(seed)
        old = header(statements(rng, 5))
        words = old.split(" ")
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(words))
            words[at : at + rng.choice([0, 1, 1, 3])] = rng.choice([[], [rng.choice(DAMAGE)], [rng.choice(words)]])
        new = " ".join(words)
        compare({"a.h": rng.choice([(old, new), (new, old)]), "a.cpp": '#include "a.h"'})
        assert said(compare({"a.h": (new, "\n" + new)})) == [], seed
