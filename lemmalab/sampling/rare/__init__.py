"""Events too rare to count: the author's draws are steered towards them.

Splitting follows the event's margin. It is also run towards a comparison that never came out the
other way, and towards a single extreme draw that brings the event about, since the margin would
miss those ways in. Repeated runs give independent unbiased estimates however badly the chains mix,
so a refutation keeps its error level. An event is out of reach if it is impossible, if its margin
does not vary, or if the function's source is not available.
"""
