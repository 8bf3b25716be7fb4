"""The classical inequalities that a proof by intervals may cite."""

import math
from fractions import Fraction

from flint import fmpq

from lemmalab.kernel.boxes.reading import require
from lemmalab.kernel.boxes.terms import Terms

MAX_TERMS = 12


def inequality(t: Terms, name: str, g: int, count: int, shift: int) -> int:
    """Return a term that is defined only where g > 0, and is not negative there.

    For "log" it is log g - 1 + 1/g. Otherwise it is (-1)^count times what is left of a function
    after `count` terms of its Taylor or asymptotic series, since that has the sign of the first
    term left out. With `shift`, the gamma function at g is written through its value at g + 1.
    """
    require(0 <= count <= MAX_TERMS and shift in (0, 1), "a series is not allowed")
    log, half, at = t.make("log", g), Fraction(1, 2), t.add(g, t.const(shift))
    bernoulli = [(k, Fraction(str(fmpq.bernoulli(k)))) for k in range(2, 2 * count + 1, 2)]
    if name == "log":
        return t.add(log, t.const(-1), t.pow(g, -1))
    if name == "log1p":
        taylor = (t.times(Fraction((-1) ** k, k), t.pow(g, k)) for k in range(1, count + 1))
        rest = t.add(t.make("log", t.add(g, t.const(1))), *taylor)
        return t.add(t.times((-1) ** count, rest), t.times(0, log))
    if name == "lgamma":
        value = t.sub(t.make(name, at), t.times(shift, log))
        start = t.mul(t.sub(g, t.const(half)), log), t.times(-1, g)
        constant = t.times(half, t.make("log", t.times(2, t.make("pi"))))
        terms = (t.times(b / (k * (k - 1)), t.pow(g, 1 - k)) for k, b in bernoulli)
        return t.times((-1) ** count, t.sub(value, t.add(*start, constant, *terms)))
    if name == "digamma":
        value = t.sub(t.make(name, at), t.times(shift, t.pow(g, -1)))
        terms = (t.times(-b / k, t.pow(g, -k)) for k, b in bernoulli)
        series = t.add(log, t.times(-half, t.pow(g, -1)), *terms)
        return t.times((-1) ** count, t.sub(series, value))
    require(name == "erfc", "no such inequality is known")
    bell = t.mul(t.make("exp", t.times(-1, t.pow(g, 2))), t.pow(t.make("pi"), -half))
    odd = ((k, (-half) ** k * math.prod(range(1, 2 * k, 2))) for k in range(count))
    series = t.mul(bell, t.add(*(t.times(c, t.pow(g, -2 * k - 1)) for k, c in odd)))
    return t.add(t.times((-1) ** count, t.sub(t.make(name, g), series)), t.times(0, log))
