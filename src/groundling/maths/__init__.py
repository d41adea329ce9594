"""One reader of mathematics, for answer syntax, LaTeX and what people type. Nothing is ever executed.

SymPy would pass text to `eval`, and slow a cold start. Here a grammar reads, and sample points compare.
"""
