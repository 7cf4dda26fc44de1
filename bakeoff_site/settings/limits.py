"""How much people may send, and how often."""

from bakeoff_site import variables

UPLOAD_BYTES = variables.number("BAKEOFF_UPLOAD_MB", 32) * 2**20
DATA_UPLOAD_BYTES = variables.number("BAKEOFF_DATA_UPLOAD_MB", 256) * 2**20  # For organizers.
CHECKS_AN_HOUR = 30
UPLOADS_A_MINUTE = variables.number("BAKEOFF_UPLOAD_RATE", 60)
API_REQUESTS_A_MINUTE = variables.number("BAKEOFF_API_RATE", 600)
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
DATA_UPLOAD_MAX_NUMBER_FILES = 200  # Forty languages of five files each, without a zip.
