"""What the tests that install Bakeoff share."""

# pip would compile every module of every dependency, and the site imports few of them.
COMPILE_ON_IMPORT = {"PIP_COMPILE": "0", "PYTHONDONTWRITEBYTECODE": ""}
