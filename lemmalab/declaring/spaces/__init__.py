"""Where a lemma's variables live.

A space maps coordinates in a box to a valid instance, boundary included. The search only ever
moves coordinates, so every instance that it tries meets the assumptions that the space encodes.
"""

from lemmalab.declaring.spaces.designs import design, signal
from lemmalab.declaring.spaces.families import convex_family, smooth_family
from lemmalab.declaring.spaces.functions import convex, lipschitz, smooth, strongly_convex
from lemmalab.declaring.spaces.laws import bounded_law, finite_moment, sub_exponential, sub_gaussian
from lemmalab.declaring.spaces.matrices import (
    complex_matrix,
    covariance,
    hermitian,
    matrix,
    orthogonal,
    symmetric,
    unitary,
)
from lemmalab.declaring.spaces.norms import norm
from lemmalab.declaring.spaces.scalars import (
    choice,
    complex_number,
    dimension,
    integer,
    log_integer,
    log_real,
    real,
)
from lemmalab.declaring.spaces.space import Dimension as Dimension
from lemmalab.declaring.spaces.space import Size as Size
from lemmalab.declaring.spaces.space import Space as Space
from lemmalab.declaring.spaces.stacks import sequence, stack
from lemmalab.declaring.spaces.vectors import ball, complex_vector, simplex, sparse, sphere, vector

__all__ = [
    "ball",
    "bounded_law",
    "choice",
    "complex_matrix",
    "complex_number",
    "complex_vector",
    "convex",
    "convex_family",
    "covariance",
    "design",
    "dimension",
    "finite_moment",
    "hermitian",
    "integer",
    "lipschitz",
    "log_integer",
    "log_real",
    "matrix",
    "norm",
    "orthogonal",
    "real",
    "sequence",
    "signal",
    "simplex",
    "smooth",
    "smooth_family",
    "sparse",
    "sphere",
    "stack",
    "strongly_convex",
    "sub_exponential",
    "sub_gaussian",
    "symmetric",
    "unitary",
    "vector",
]
