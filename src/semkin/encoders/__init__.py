"""Neural sentence models: finding and running them, and mixing their cosines with other scores."""
