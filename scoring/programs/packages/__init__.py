"""Installs the packages of a scorer's requirements.txt, without running any of their code."""

from scoring.programs.packages.index import IndexUnavailable
from scoring.programs.packages.installing import install
from scoring.programs.packages.requirements import parse

__all__ = ["IndexUnavailable", "install", "parse"]
