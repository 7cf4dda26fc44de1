"""Many runs and large corpora, both in the library and on the site."""
