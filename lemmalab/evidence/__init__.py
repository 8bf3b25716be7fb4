"""The records that the searches, the provers and the samplers hand on."""
