"""Every number that was chosen for questions. Scores are counted in standard deviations over the document's units."""

REACH = 70
"""The content words over which a passage fades to 1/e. A new section is as far again."""
OWN = 0.4
"""The weight of a unit's own words, and of its own meaning. Those of its passage weigh 1."""
RESCORED = 16
"""The units that the cross-encoder reads."""
HOP = 0.25
"""The weight of the network's ties to the best match."""
NARROW = 1.25
"""How many times over a question's words must single out one unit, for it to be narrow however it is put."""
MATCHED = 0.65
"""The least that the signs of a match add up to in a document that has something on the question."""
USUAL_COSINE = 0.43
"""Where the best cosine turns from a sign against a match to a sign for one."""
