"""The three Django services of the stack. SERVICE chooses one, and DEFECT is what a bad release brings."""
import os
import random
import time
from urllib.request import urlopen

import django
from django.conf import settings

SERVICE = os.environ["SERVICE"]
DEFECT = os.environ.get("DEFECT")

databases = {}
if "DB_HOST" in os.environ:
    databases["default"] = {
        "ENGINE": "django_prometheus.db.backends.mysql",
        "HOST": os.environ["DB_HOST"],
        "NAME": os.environ["DB_NAME"],
        "USER": "app",
        "OPTIONS": {"connect_timeout": 2, "read_timeout": 5},
    }
caches = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
if "CACHE_URL" in os.environ:
    caches["default"] = {
        "BACKEND": "django_prometheus.cache.backends.redis.RedisCache",
        "LOCATION": os.environ["CACHE_URL"],
        "OPTIONS": {"SOCKET_TIMEOUT": 2, "SOCKET_CONNECT_TIMEOUT": 2},
    }
settings.configure(
    ALLOWED_HOSTS=["*"],
    SECRET_KEY="lab",
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["django_prometheus"],
    MIDDLEWARE=[
        "django_prometheus.middleware.PrometheusBeforeMiddleware",
        "django_prometheus.middleware.PrometheusAfterMiddleware",
    ],
    PROMETHEUS_EXPORT_MIGRATIONS=False,
    DATABASES=databases,
    CACHES=caches,
)
django.setup()

from django.core.cache import cache
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from django.http import JsonResponse
from django.urls import include, path
from prometheus_client import Info

Info("app_build", "The running release.").info({"version": os.environ["VERSION"]})
leaked = []


def query(sql, *values):
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()


def switched_on(name):
    """Whether a defect that was always in the code has met the input that wakes it."""
    return os.path.exists(os.path.join(os.environ["SWITCHES"], name))


def health(request):
    return JsonResponse({"ok": True})


def event(request, number):
    if switched_on("leak-memory"):
        leaked.append(os.urandom(3_000_000))
    if switched_on("leak-files"):
        leaked.extend(open(os.devnull) for _ in range(2))
    seats = cache.get(f"seat-map:{number}")
    if seats is None:
        # The sleep stands for the work of drawing a seat map, which is why it is cached.
        time.sleep(0.35)
        seats = query("SELECT COUNT(*) FROM tickets WHERE id BETWEEN %s AND %s", number, number + 500)[0][0]
        cache.set(f"seat-map:{number}", seats, None)
    return JsonResponse({"event": query("SELECT title FROM events WHERE id = %s", number), "seats": seats})


def my_tickets(request, customer):
    return JsonResponse({"tickets": query("SELECT id, event FROM tickets WHERE customer = %s", customer)})


def order(request, number):
    with urlopen(f"{os.environ['PRICING_URL']}/quotes/{number}", timeout=3) as reply:
        reply.read()
    customer = random.randrange(200_000)
    cache.set(f"basket:{customer}", "x" * 500, 60)
    with transaction.atomic():
        query("UPDATE invoice_numbers SET latest = latest + 1 WHERE id = 1")
        # The sleep stands for signing the invoice, which is done in order.
        time.sleep(0.035)
        query("INSERT INTO tickets (event, customer) VALUES (%s, %s)", number, customer)
    return JsonResponse({"ordered": number}, status=201)


def quote(request, number):
    if DEFECT == "missing-currency" and number % 2:
        raise KeyError("currency")
    deadline = time.thread_time() + (0.2 if switched_on("burn-cpu") else 0.001)
    while time.thread_time() < deadline:
        sum(range(1000))
    return JsonResponse({"cents": 1500 + number})


def subscription(request, number):
    query("UPDATE subscribers SET opened = opened + 1 WHERE id = %s", number)
    return JsonResponse({"subscriber": number})


routes = {
    "boxoffice": [
        path("events/<int:number>", event, name="event"),
        path("customers/<int:customer>/tickets", my_tickets, name="my-tickets"),
        path("events/<int:number>/orders", order, name="order"),
    ],
    "pricing": [path("quotes/<int:number>", quote, name="quote")],
    "newsletter": [path("newsletter/<int:number>", subscription, name="subscription")],
}
urlpatterns = [*routes[SERVICE], path("healthz", health, name="health"), path("", include("django_prometheus.urls"))]
application = get_wsgi_application()
