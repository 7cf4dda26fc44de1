"""Two bakeoffs on a generated corpus, for a first look at the site."""
