"""Writes stored proofs and counterexamples as files that Coq checks. See docs/coq.md."""
