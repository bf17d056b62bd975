"""The checked program: every name resolved, every type known, every override settled.

Entities (kinds, things, fields, phrases) are compared by identity. Expressions and steps keep
the shape in which they were written, so that they can be worded as well as lowered.
"""
