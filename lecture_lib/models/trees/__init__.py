"""The parts of `DecisionTree`. Read criteria.py, then grower.py: the rest use a finished tree."""
