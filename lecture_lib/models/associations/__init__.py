"""Mining rules from a table, and classifying with them."""
