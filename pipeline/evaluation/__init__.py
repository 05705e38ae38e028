"""Whether draftgate helps: the same cases through a plain prompt and through the pipeline."""
