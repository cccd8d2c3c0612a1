"""Django's own admin behind a password and a one-time code. Run as: FOLDER PASSWORD SEED."""

import base64
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application

folder, password, seed = sys.argv[1:]
contrib = ("admin", "auth", "contenttypes", "sessions", "messages")
processors = (
    "template.context_processors.request",
    "contrib.auth.context_processors.auth",
    "contrib.messages.context_processors.messages",
)
settings.configure(
    SECRET_KEY="only for a test",
    ALLOWED_HOSTS=["127.0.0.1", "localhost"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    SESSION_EXPIRE_AT_BROWSER_CLOSE=True,
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    DATABASES={
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/site.sqlite"}
    },
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in contrib),
        "django.contrib.staticfiles",
        "django_otp",
        "django_otp.plugins.otp_totp",
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django_otp.middleware.OTPMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": [f"django.{each}" for each in processors]},
        }
    ],
)
django.setup()


def routes():
    from django.contrib.auth.models import User
    from django.urls import path
    from django_otp.admin import OTPAdminSite

    site = OTPAdminSite("admin")
    site.register(User)
    call_command("migrate", verbosity=0, skip_checks=True)
    user = User.objects.create_superuser("clerk", password=password)
    user.totpdevice_set.create(name="phone", key=base64.b32decode(seed).hex())
    return [path("admin/", site.urls)]


def serve():
    from django.contrib.staticfiles.handlers import StaticFilesHandler

    application = StaticFilesHandler(get_wsgi_application())
    run("127.0.0.1", 0, application, threading=True, on_bind=lambda port: print(port, flush=True))


urlpatterns = routes()
serve()
