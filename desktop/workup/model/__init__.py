"""Networks, decision rules, setups and findings: immutable values and their checks."""
