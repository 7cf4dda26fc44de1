"""Mail, the accounts whose addresses it verifies, and the providers that sign people in."""

from bakeoff_site import providers
from bakeoff_site.services import addresses
from bakeoff_site.settings.security import SITE_URL

# Mail goes to an outbox table, and from there to SMTP if the site has a mail server.
EMAIL_BACKEND = "submissions.domain.mail.outbox.OutboxBackend"
SMTP = addresses.mail_server()
DEFAULT_FROM_EMAIL = addresses.mail_sender()

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_REDIRECT_URL = "home"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if SMTP else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Bakeoff] "
ACCOUNT_REAUTHENTICATION_REQUIRED = True  # Before a new address, a first password or a provider is added.
# A classroom or a conference shares one address. Wrong passwords keep allauth's own, far lower limits.
ACCOUNT_RATE_LIMITS = {"login": "120/m/ip", "signup": "60/m/ip"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_USER_DISPLAY = "submissions.web.accounts.display_name"
ACCOUNT_ADAPTER = "submissions.web.accounts.Adapter"
ACCOUNT_CHANGE_EMAIL = True  # One address an account.
ACCOUNT_FORMS = {"add_email": "submissions.web.accounts.AddressForm"}
MFA_ALLOW_UNVERIFIED_EMAIL = not SMTP
MFA_TOTP_ISSUER = "Bakeoff"
MFA_TOTP_TOLERANCE = 1  # A code that was typed just as it changed still works.

SOCIALACCOUNT_PROVIDERS = providers.from_environment(SITE_URL)
SOCIALACCOUNT_ADAPTER = "submissions.web.providers.adapter.Adapter"
SOCIALACCOUNT_EMAIL_AUTHENTICATION = False  # An address never links a provider to an account.
SOCIALACCOUNT_STORE_TOKENS = False
