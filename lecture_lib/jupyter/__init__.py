"""The student's folder, and the Jupyter server that opens it."""
