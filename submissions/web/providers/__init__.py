"""Signing in with ORCID, GitHub, Google or an OpenID Connect provider, through django-allauth."""
