"""Reading annotations: which concepts each item has, such as a disease, a gene or a patient."""
