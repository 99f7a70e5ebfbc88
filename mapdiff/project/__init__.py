"""What one revision says about the code: its files, classes and functions, and what each depends on.

`project.py` puts the kinds of evidence in order, and each kind has a module of its own.
"""
