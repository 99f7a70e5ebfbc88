"""Comparing signatures."""

import pytest

from mapdiff.cpp.signatures import is_same_signature, parameter_types


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("(void)", ""),
        ("(const Log &log, unsigned int, long long n = f(1, 2))", "constLog& unsignedint longlong"),
        ("(const Log, struct node, std::map<int, Id> ids, a::B)", "Log node map<int,Id> B"),
        ("(void (*done)(int), char *names[], ...)", "void(*)(int) char*[] ..."),
        ("(self, size)", "self size"),
    ],
)
def test_parameter_types(text, types):
    assert parameter_types(text) == tuple(types.split())


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("virtual void f(int a) const", "void f(int b) const override", True),
        ("LIB_API int f(void)", "[[nodiscard]] static inline int f()", True),
        ("def run(self, n)", "run(self, n)", True),
        ("bool operator()(string s)", "bool operator()(std::string text)", True),
        ("void f(boost::any a)", "void f(std::any a)", False),
        ("void f(int a)", "void f(int a) const", False),
        ("void f(int a = 0)", "void f(int a = 1)", False),
        ("ERROR_CODE f()", "STATUS_CODE f()", False),
        ("void f(char *a)", "void f(const char *a)", False),
    ],
)
def test_what_makes_another_signature(old, new, is_same):
    assert is_same_signature(old, new) == is_same
