"""The Guided view of a case: one instruction, and no method names."""
