"""The networks, behind one protocol, and the folder in which a model is stored."""
