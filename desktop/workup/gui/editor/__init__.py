"""The setup editor. Each page fills in its part of a `SetupSpec`."""
