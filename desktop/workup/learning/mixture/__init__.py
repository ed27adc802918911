"""A mixture of patient types, fitted to agree with the classifiers that validate best.

A mixture keeps the joint distribution of the findings, which the SDP and plans need. Fitted by likelihood
alone it forecasts worse than a classifier, so it is distilled from a blend of classifiers.
"""
