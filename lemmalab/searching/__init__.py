"""The hunt for a counterexample to an inequality or an identity.

A small finite domain is tried whole. Any other is searched in stages: random draws, half of them on
boundaries, at zero or with equal entries; climbs from the best of them; an attempt at a proof,
whose failure says where to look next; further climbs, also among structured arrays; and, if the
lemma can be traced, exact decisions of the closest calls. Newton's method then looks round each
summit, at the ends of ranges, and wherever a denominator, a radicand or a test is zero.
"""
