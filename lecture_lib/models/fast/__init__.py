"""Quicker ways to the same results, for ensembles and large tables. No chapter needs them read.

neighbors.py is a shortcut for k-NN. The rest is the batch tree grower. It grows the tree that
trees/grower.py defines, and tests hold the two equal. Python is slow and NumPy is quick, so it
handles all the nodes of one depth, in one tree or many, with each call.

rows.py keeps which rows are in which node, counting.py makes the contingency tables, scoring.py
finds each table's best split, and grower.py is the loop. batch.py holds the grown trees, and
ensembles.py offers them to bagging, the forest and boosting.
"""
