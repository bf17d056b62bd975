"""The public API of Rulewright."""
