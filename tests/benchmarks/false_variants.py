"""For each check of the catalogue that is written in LaTeX, an edit that makes it false."""

import importlib

from lemmalab import from_latex


def shrunk(bound, share):
    return rf"\bound{{{bound}}}", rf"{share} \cdot \bound{{{bound}}}"


EDITS = {
    "pareto.prop4.linear": shrunk("excess", 0.1),
    "pareto.prop4.chebyshev": shrunk("excess", 0.1),
    "pareto.example2.conflict": ("^2 / 2", "^2"),
    "pareto.eq13.closed_form": ("+ w ", "+ 2 w "),
    "pareto.appendix_a.fact_5_expansion": (r"+ 2 \langle", r"+ 3 \langle"),
    "pareto.examples_proof.finite_laws": (r"+ \sum", r"+ 2 \sum"),
    "pareto.fact5_proof.residual": ("- b)", "- 2 b)"),
    "pareto.fact5_proof.solves": ("M x - b", "x - b"),
    "pareto.fact5_proof.no_others": ("M (x - z)", "x - z"),
    "pareto.lemma_d2_proof.lower": (r"$0 \le", r"$t^2 + t^3 \le"),
    "pareto.lemma_d2_proof.upper": shrunk("gap", 0.01),
    "pareto.lemma_d2_proof.defined": (r"1/2 \le", r"1 \le"),
    "pareto.lemma_b1.finite_couplings": (r"\frac{1}{2}", r"\frac{1}{3}"),
    "multitask.lemma4_1_proof.uniqueness": (r"\frac{5}{7}", r"\frac{8}{7}"),
    "multitask.cor4_1.interpolation_in_general": (r"p \ge 1", r"p \ge 1/2"),
    "multitask.kkt_proof.short_scores": (r"D \le 0", r"0 \le D"),
    "multitask.kkt_proof.aligned_scores": (r"D \le 0", r"D \le -t"),
    "multitask.remark_eigenvalue.least_eigenvalue_in_general": (r"{\min}", r"{\max}"),
    "multitask.kkt.sufficient_in_general": (r"\sum_{j=1}^M \|\beta_j\|_2", r"\|\beta_M\|_2"),
    "multitask.lemma3_1_proof.basic": shrunk("oracle", 0.6),
    "multitask.lemma3_1_proof.scores": shrunk("scores", 0.99),
    "multitask.lemma3_1_proof.counting": (r"\le 4", r"\le 1"),
    "multitask.lemma3_1_proof.support": shrunk("support", 0.08),
    "multitask.thm3_1_proof.cone": (r"\le 3 \sum", r"\le -\sum"),
    "multitask.thm3_1_proof.few_rows": (r"\le s c", r"\le s c / 4"),
    "multitask.thm3_1_proof.on_the_support": (r"\le 16", r"\le 0.1"),
    "multitask.thm3_1_proof.prediction": shrunk("prediction", 0.1),
    "multitask.thm3_1_proof.mixed_norm": shrunk("mixed_norm", 0.07),
    "multitask.thm3_1_proof.sparsity": shrunk("sparsity", 0.009),
    "multitask.thm3_1_proof.leading_rows": (r"\le 10", r"\le 0.1"),
    "multitask.thm3_1_proof.euclidean_of_lengths": shrunk("euclidean", 0.09),
    "multitask.thm3_1_proof.euclidean": shrunk("euclidean", 0.09),
    "multitask.lemma4_1_proof.each_block": (r"- \mu", r"- 0.5 \mu"),
    "multitask.lemma4_1_proof.cross_terms": (r"\le \mu (", r"\le 0.1 \mu ("),
    "multitask.lemma4_1_proof.in_the_cone": (r"H - H / \alpha", "H"),
    "multitask.lemma4_1_proof.restricted_eigenvalue": shrunk("kappa_squared", 2.1),
    "multitask.thm4_1_proof.longest_row": (r"\le L + \mu", r"\le L / 4 + \mu"),
    "multitask.thm4_1_proof.constant": shrunk("sup_norm", 0.5),
    "multitask.thm4_1_proof.sup_norm": shrunk("sup_norm", 0.39),
    "multitask.thm4_1_proof.selection": (r"> \tau$", r"> 1.3 \tau$"),
    "multitask.thm4_2.means_in_general": (r"a| \le \tau", r"a| \le 0.99 \tau"),
    "multitask.thm4_2.sign_of_a_mean": shrunk("signal", 0.5),
    "multitask.thm4_2.signs_in_general": (r"> \tau |a|", r"> 1.3 \tau |a|"),
}


def original(name):
    module, _, check = name.rpartition(".")
    return getattr(importlib.import_module(f"theory.{module}"), check)


def variant(name):
    """The edit is made at its last place. The variant keeps the steps and the example."""
    true, (old, new) = original(name), EDITS[name]
    before, found, after = true.description.rpartition(old)
    assert found, f"{name} does not say {old}"
    kept = {"steps": true.method.steps, "example": true.method.example, "claim": true.claim}
    return from_latex(before + new + after, name="false", effort=0.1, **kept)
