"""IF-THEN rules, and classifiers that are lists of them."""
