"""How much people may send, and how often."""

from bakeoff_site import variables

UPLOAD_BYTES = variables.number("BAKEOFF_UPLOAD_MB", 32) * 2**20
DATA_UPLOAD_BYTES = variables.number("BAKEOFF_DATA_UPLOAD_MB", 256) * 2**20  # For organizers.
CHECKS_AN_HOUR = 30
UPLOADS_A_MINUTE = variables.number("BAKEOFF_UPLOAD_RATE", 60)
API_REQUESTS_A_MINUTE = variables.number("BAKEOFF_API_RATE", 600)
# Well above what any form takes, so that a form's own limit is the one that people meet.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
IDLE_SECONDS = 60  # How long an upload or a download may stand still.
FORM_OVERHEAD_BYTES = 2**17  # The form around an upload's files. It is enough for 200 with long names.

# Keys of `request.META` that the web server sets, and no header can.
RECEIVED_AT_KEY = "bakeoff.received_at"
# The request comes without its body. The value is a status that says why, or CONTINUE to ask how large it may be.
NOT_RECEIVED_KEY = "bakeoff.not_received"
FAILURE_KEY = "bakeoff.failure"  # What was raised when the request was given to a child process.

# An organizer's own scorer, in its sandbox.
SCORER_SECONDS = variables.number("BAKEOFF_SCORER_SECONDS", 600)  # The most that an organizer may allow.
SCORER_MEMORY_BYTES = variables.number("BAKEOFF_SCORER_MB", 2048, least=256) * 2**20
SCORER_PROCESSES = variables.number("BAKEOFF_SCORER_PROCESSES", 64, least=8)
SCORER_DISK_BYTES = variables.number("BAKEOFF_SCORER_DISK_MB", 256) * 2**20
SCORER_OUTPUT_BYTES = variables.number("BAKEOFF_SCORER_OUTPUT_MB", 16) * 2**20
PACKAGES_SECONDS = variables.number("BAKEOFF_PACKAGES_SECONDS", 600)
PACKAGES_BYTES = variables.number("BAKEOFF_PACKAGES_MB", 2048) * 2**20
