"""The checker. It imports no prover, no solver and no floats, and a proof counts only if it agrees.

Read statement.py, certificates.py, and then the checker of each method.
"""
