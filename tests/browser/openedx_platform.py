"""Open edX's own LTI views, serving one unit. The rest of that LMS is played by `Unit`.

Run by `.venv-openedx/bin/python`, with a port, the tool's address and a file for the database.
"""

import sys
from types import SimpleNamespace

import django
from django.conf import settings
from django.core.management import call_command
from django.http import JsonResponse
from django.shortcuts import redirect
from django.urls import include, path
from opaque_keys.edx.keys import UsageKey

LOCATION = UsageKey.from_string("block-v1:School+Tiny+1+type@lti_consumer+block@homework")
urlpatterns = []


class Unit:
    """What the LTI code asks of the course unit that holds the link."""

    display_name = "Homework"
    has_score = True
    weight = 50  # not the tool's maximum, so that a score has to be scaled
    scope_ids = SimpleNamespace(usage_id=LOCATION)

    def __init__(self):
        self.gradebook = {}

    def max_score(self):
        return self.weight

    def is_past_due(self):
        return False

    def set_user_module_score(self, user, share, maximum, comment):
        self.gradebook[user] = {"score": share * maximum, "comment": comment}


def start_django(url, database):
    apps = ["django.contrib.auth", "django.contrib.contenttypes", "lti_consumer"]
    settings.configure(
        ALLOWED_HOSTS=["127.0.0.1"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        INSTALLED_APPS=apps,
        LMS_ROOT_URL=url,
        LOGGING_CONFIG=None,  # so that errors reach stderr
        # Its migrations need the whole LMS. Tables are made from the models instead.
        MIGRATION_MODULES={app.rpartition(".")[2]: None for app in apps},
        OPENEDX_TELEMETRY=[],
        PLATFORM_NAME="Open edX on loopback",
        ROOT_URLCONF=__name__,
        SECRET_KEY="only for tests",
        TEMPLATES=[
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
        ],
        USAGE_ID_PATTERN="(?P<usage_id>[^/]+)",
    )
    django.setup()
    call_command("migrate", run_syncdb=True, skip_checks=True, verbosity=0)


def add_unit(tool):
    # These can be imported only once Django is set up.
    from lti_consumer.data import Lti1p3LaunchData
    from lti_consumer.models import Lti1p3Passport, LtiConfiguration
    from lti_consumer.plugin import compat
    from lti_consumer.utils import get_lms_lti_access_token_link, get_lms_lti_keyset_link

    unit = Unit()
    compat.load_block_as_user = compat.load_enough_xblock = lambda _: unit
    compat.get_user_from_external_user_id = str
    passport = Lti1p3Passport.objects.create(lti_1p3_tool_keyset_url=f"{tool}/jwks")
    link = LtiConfiguration.objects.create(
        config_store=LtiConfiguration.CONFIG_ON_DB,
        location=LOCATION,
        lti_1p3_launch_url=f"{tool}/launch",
        lti_1p3_oidc_url=f"{tool}/login",
        lti_1p3_passport=passport,
        version=LtiConfiguration.LTI_1P3,
    )
    consumer = link.get_lti_consumer()
    registration = {
        "issuer": consumer.iss,
        "client_id": consumer.client_id,
        "deployment_ids": [consumer.deployment_id],
        "auth_url": f"{settings.LMS_ROOT_URL}/api/lti_consumer/v1/launch/",
        "token_url": get_lms_lti_access_token_link(passport.passport_id),
        "jwks_url": get_lms_lti_keyset_link(passport.passport_id),
    }

    def open_unit(_, role, user):
        launch = Lti1p3LaunchData(
            config_id=link.config_id,
            context_id=str(LOCATION.course_key),
            name=user,
            resource_link_id=str(LOCATION),
            user_id=user,
            user_role=role,
        )
        return redirect(link.get_lti_consumer().prepare_preflight_url(launch))

    return [
        path("api/", include("lti_consumer.plugin.urls")),
        path("registration", lambda _: JsonResponse(registration)),
        path("open/<role>/<user>", open_unit),
        path("gradebook", lambda _: JsonResponse(unit.gradebook)),
    ]


if __name__ == "__main__":
    port, tool, database = sys.argv[1:]
    start_django(f"http://127.0.0.1:{port}", database)
    urlpatterns += add_unit(tool)
    call_command("runserver", f"127.0.0.1:{port}", skip_checks=True, use_reloader=False)
