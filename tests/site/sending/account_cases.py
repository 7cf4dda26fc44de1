"""The forms of accounts and of the site's administrator. A role with "elsewhere" is in a second browser."""

import re
import time

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User

from submissions.domain.accounts import bootstrap
from submissions.models import Mail
from tests.site.accounts.steps import SECOND_FACTOR
from tests.site.leaks.building import PASSWORD
from tests.site.sending.cases import GONE, NEW_PASSWORDS, OLD_PASSWORD, SIGNED_OUT, Case, Step

ME = "stranger"
ELSEWHERE = "stranger elsewhere"
ADDRESS = "stranger@of.example.org"
EMAIL = "/accounts/email/"
TOKENS = "/account/tokens/"


def code_for(secret):
    return totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))


def code_on_page(tab):
    return code_for(tab.page.select_one("#authenticator_secret")["value"])


def mailed_code(tab):
    return re.search(r"^[A-Z0-9-]{6,}$", Mail.objects.last().body, re.MULTILINE)[0]


def second_factor(walk):
    user = walk.world.users[ME]
    totp.TOTP.activate(user, SECOND_FACTOR)
    walk.ids["code"] = RecoveryCodes.activate(user).get_unused_codes()[0]


def reset_link(walk):
    walk.ids["link"] = re.search(r"/accounts/password/reset/key/\S+", Mail.objects.last().body)[0]


def unconfirmed_address(walk):
    walk.turn_mail_on()
    address = EmailAddress.objects.create(user=walk.world.users[ME], email="new@example.org")
    walk.ids["link"] = f"/accounts/confirm-email/{EmailConfirmationHMAC(address).key}/"


def no_password(walk):
    user = User.objects.get(email=ADDRESS)
    user.set_unusable_password()
    user.save()


def connection(walk):
    SocialAccount.objects.create(user=walk.world.users[ME], provider="orcid", uid="0000-0002-1825-0097")


def no_administrator(walk):
    User.objects.update(is_superuser=False)
    walk.ids["link"] = f"/setup/{bootstrap.setup_token()}/"


sign_in = Step("visitor", "/accounts/login/", login=ADDRESS, **OLD_PASSWORD)
confirm_password = Step(ME, "/accounts/reauthenticate/", **OLD_PASSWORD)
ask_for_code = Step(ME, "/accounts/reauthenticate/code/")
give_code = Step(ME, "/accounts/reauthenticate/code/confirm/", code=mailed_code)
disconnect = Step(ME, "/accounts/providers/", "disconnect")
change_password = Step(ME, "/accounts/password/change/", oldpassword=PASSWORD, **NEW_PASSWORDS)
ask_for_reset = Step("visitor", "/accounts/password/reset/", email=ADDRESS)
set_up = Step("visitor", "{link}", email="root@example.org", **OLD_PASSWORD)
make_token = Step(ME, TOKENS, name="Server")
revoke = Step(ME, TOKENS, "revoke")
allow = Step("administrator", "/people/", "allow", "{stranger}")
unrelated = make_token.by("team")

CASES = [
    Case(Step("visitor", "/accounts/signup/", email="new@example.org", password1=PASSWORD), unrelated),
    Case(sign_in, change_password, "are not correct"),
    Case(Step(ME, "/accounts/logout/"), unrelated),
    Case(confirm_password, change_password.by(ELSEWHERE), SIGNED_OUT),
    Case(ask_for_code, unrelated),
    Case(give_code, unrelated, before=[ask_for_code]),
    Case(disconnect, disconnect, GONE, before=[confirm_password, connection]),
    Case(change_password, change_password.by(ELSEWHERE), SIGNED_OUT),
    Case(
        Step(ME, "/accounts/password/set/", "action", **NEW_PASSWORDS),
        unrelated,
        before=[no_password, ask_for_code, give_code],
    ),
    Case(ask_for_reset, unrelated),
    Case(Step("visitor", "{link}", "action", **NEW_PASSWORDS), unrelated, before=[ask_for_reset, reset_link]),
    Case(Step(ME, EMAIL, "action_add", email="new@example.org"), unrelated, before=[confirm_password]),
    Case(Step(ME, EMAIL, "action_send"), unrelated, before=[confirm_password, unconfirmed_address]),
    Case(Step(ME, EMAIL, "action_remove"), unrelated, before=[confirm_password, unconfirmed_address]),
    Case(Step(ME, "{link}"), unrelated, before=[unconfirmed_address]),
    Case(Step(ME, "/accounts/2fa/totp/activate/", code=code_on_page), unrelated, before=[confirm_password]),
    Case(Step(ME, "/accounts/2fa/totp/deactivate/"), unrelated, before=[confirm_password, second_factor]),
    Case(
        Step(ME, "/accounts/2fa/recovery-codes/generate/"),
        unrelated,
        before=[confirm_password, second_factor],
    ),
    Case(Step(ME, "/accounts/2fa/reauthenticate/", code="{code}"), unrelated, before=[second_factor]),
    Case(
        Step("visitor", "/accounts/2fa/authenticate/", code="{code}"),
        unrelated,
        before=[second_factor, sign_in],
    ),
    Case(
        Step(ME, "/account/delete/", "delete"),
        change_password.by(ELSEWHERE),
        SIGNED_OUT,
        before=[confirm_password],
    ),
    Case(make_token, make_token.by(ELSEWHERE)),
    Case(revoke, revoke.by(ELSEWHERE), GONE),
    Case(set_up, set_up.by("visitor elsewhere", email="first@example.org"), "", before=[no_administrator]),
    Case(allow, unrelated),
    Case(Step("administrator", "/people/", "forbid", "{stranger}"), unrelated, before=[allow]),
    Case(Step("administrator", "/people/", "unlock", "{stranger}"), unrelated, before=[second_factor]),
]
