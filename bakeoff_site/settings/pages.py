"""Django's apps, middleware, templates, languages and static files."""

from pathlib import Path

import scoring
from bakeoff_site.settings.folders import ASSETS, PACKAGE

INSTALLED_APPS = [
    "submissions",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.github",
    "allauth.socialaccount.providers.google",
    "allauth.socialaccount.providers.openid_connect",
    "allauth.socialaccount.providers.orcid",
    "django_countries",
    "django_htmx",
    "django_tables2",
    "ninja",  # As an app, it serves the scripts of the API's reference page without a CDN.
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "bakeoff_site.logs.log_requests",
    "submissions.web.public.unchanged.middleware",
    "csp.middleware.CSPMiddleware",
    "submissions.api.errors.in_one_shape",
    "submissions.web.forms.once.OnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "submissions.web.languages.LanguageMiddleware",
    "submissions.web.middleware.limit_request_size",
    "django.contrib.messages.middleware.MessageMiddleware",
    "submissions.web.forms.unsent.UnsentMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
CSRF_FAILURE_VIEW = "submissions.web.forms.unsent.csrf_failure"
WEB_HANDLER = "submissions.web.large_requests.handler.Handler"  # What the web server gives each request to.
ROOT_URLCONF = "bakeoff_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "submissions.templatetags.markdown",
                "submissions.templatetags.navigation",
                "submissions.templatetags.text",
                "submissions.templatetags.words",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "submissions.web.accounts.site_context",
            ],
        },
    }
]

TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "Simplified Chinese"), ("zh-hant", "Traditional Chinese")]
LANGUAGE_COOKIE_AGE = 365 * 86400
LANGUAGE_COOKIE_SAMESITE = "Lax"
# The site's own catalogue is listed too, so that it wins over the library's and makemessages writes there.
LOCALE_PATHS = [PACKAGE.parent / "submissions" / "locale", Path(scoring.__file__).parent / "locale"]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # Served from where they are installed, with no collectstatic step.
