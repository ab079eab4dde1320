"""New models: jobs that build corpora and train, the record of models, and which of them serve."""
