"""Runs many checks at once, on local workers or a cluster, and keeps what is finished."""
