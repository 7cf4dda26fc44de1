"""What is logged. `bakeoff_site.logs` gives the lines their form."""

from bakeoff_site import logs

site_level = "INFO" if logs.is_structured() else "WARNING"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"masking": {"()": logs.Formatter}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "masking"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "bs4": {"level": "ERROR"},
        "bakeoff": {"level": site_level},
        "submissions": {"level": site_level},
    },
}
