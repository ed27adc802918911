"""The lower tabs. Each wires its panels to the controller, and to work of its own."""
