"""Three bakeoffs on generated corpora, for a first look at the site."""
