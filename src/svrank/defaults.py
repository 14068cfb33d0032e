"""Defaults that the library and the command line share. Importing this loads nothing heavy."""

from svrank import EMBEDDED

BUILD = "GRCh38"
BUILDS = (BUILD, "GRCh37", "CHM13")
SEXES = ("male", "female")
TABLE_TYPES = ("DEL", "DUP", "INS", "INV")  # those that --svtype can give to a table
DEVICES = ("auto", "cpu", "cuda")
MIN_SIZE = 50
LEAST_MIN_SIZE = 2
NONCODING = "both"
ALPHA = 1.0
MOST_ALPHA = 10
SOURCE = "combined"
TERM_SOURCES = ("ontology", "embedding", SOURCE)
SOURCES = (*TERM_SOURCES, "literature")
METHOD = "svrank"
METHODS = (METHOD, "deepsvp-max", "deepsvp-average")
MAX_AF = 0.01
PRIOR = 0.1
EVIDENCE = "consequence"
EVIDENCES = (EVIDENCE, "sift", "polyphen")
INHERITANCE = "any"
INHERITANCES = (INHERITANCE, "dominant", "recessive")
PRESETS = ("small", "paper")  # the network's sizes in training/settings.py
ARRAY_BUFFER = 250_000
MIN_GENTRAIN = 0.2
ARRAY_THRESHOLD = 0.8
REVIEW_FROM = 0.5
OUTLIER_THRESHOLD = 0.022
EMBEDDED_REFERENCE = EMBEDDED / "reference"
EMBEDDED_NAME = "embedded"  # by which --reference and the variable choose it over an update
REFERENCE_VARIABLE = "SVRANK_REFERENCE"
