"""A model as one offline web page. Every step is worked out beforehand, and the page only follows them."""
