"""The proved tier: witnesses, and proofs that there is none."""
