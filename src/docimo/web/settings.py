"""Django's settings. All that an operator can change comes from `config`."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext

from docimo.web.config import read_config

django_stubs_ext.monkeypatch()  # Lets Django's classes take type arguments.

CONFIG = read_config()
APPS = (
    *("accounts", "audit", "jobs", "uploads", "catalogue", "questionnaires", "campaigns"),
    *("ballots", "gate", "mail", "moderation", "results", "evidence", "followup", "panels"),
    *("campus", "retention", "sealing"),
)

DEBUG = False
SECRET_KEY = CONFIG.secret
DATABASES = {"default": CONFIG.database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
INSTALLED_APPS = [f"docimo.web.{app}" for app in APPS]
ROOT_URLCONF = "docimo.web.urls"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "docimo.web.middleware.Guard",
    "django.middleware.csrf.CsrfViewMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [Path(__file__).parent / "jinja2"],
        "APP_DIRS": True,
        "OPTIONS": {"environment": "docimo.web.templating.environment"},
    }
]

TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("it", "Italiano"), ("de", "Deutsch")]

# Sessions and messages live in signed cookies, so that any server can answer any request.
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
SESSION_COOKIE_AGE = 12 * 3600
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "docimo-session", "docimo-csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
CSRF_FAILURE_VIEW = "docimo.web.refusals.stale_form"
CSRF_COOKIE_HTTPONLY = True
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "docimo.web.uploads.receiving.NamelessFileHandler",
]

_PUBLIC = urlsplit(CONFIG.url)
ALLOWED_HOSTS = [str(_PUBLIC.hostname), "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [CONFIG.url]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = CONFIG.https
SECURE_SSL_HOST = _PUBLIC.netloc
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if CONFIG.https else None
SECURE_HSTS_SECONDS = 365 * 24 * 3600
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "docimo.web.logs.Discreet"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR", "propagate": False},
        # It warns of every attempt to connect. The service logs an outage itself.
        "psycopg.pool": {"level": "ERROR"},
        "docimo.web": {"handlers": ["stderr"], "level": "INFO", "propagate": False},
    },
}
