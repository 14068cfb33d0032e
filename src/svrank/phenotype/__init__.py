"""The Human Phenotype Ontology, patients' terms, and how well genes match them."""
