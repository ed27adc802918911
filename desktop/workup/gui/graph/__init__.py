"""The network as a picture: what is drawn, where, how, and the view that shows it."""
