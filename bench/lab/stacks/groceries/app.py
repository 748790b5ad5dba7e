"""The stack's Flask services and its worker. SERVICE chooses one. None of them measures the calls that it makes."""
import os
import threading
import time
from contextlib import closing, contextmanager
from urllib.request import urlopen

import pika
import psycopg2
import pymysql
import redis
from flask import Flask, g, request
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Histogram, generate_latest

QUEUE = "picking-lists"
REQUESTS = Counter("http_requests", "Requests served.", ["method", "endpoint", "http_status"])
LATENCY = Histogram("http_request_duration_seconds", "Request latency.", ["method", "endpoint"])

app = Flask(__name__)


@app.before_request
def start_clock():
    g.started = time.monotonic()


@app.after_request
def measure(response):
    if request.endpoint != "metrics":
        REQUESTS.labels(request.method, request.endpoint, response.status_code).inc()
        LATENCY.labels(request.method, request.endpoint).observe(time.monotonic() - g.started)
    return response


@app.get("/metrics")
def metrics():
    return generate_latest(), {"Content-Type": CONTENT_TYPE_LATEST}


def awake(defect):
    return os.path.exists(f"{os.environ['SWITCHES']}/{defect}")


@contextmanager
def shop_transaction():
    connection = pymysql.connect(host=os.environ["SHOP_DB"], user="app", database="shop", read_timeout=4)
    with closing(connection):
        yield connection.cursor()
        connection.commit()


def open_channel():
    broker = pika.ConnectionParameters(os.environ["BROKER"], heartbeat=0, blocked_connection_timeout=2)
    channel = pika.BlockingConnection(broker).channel()
    channel.queue_declare(QUEUE, durable=True)
    return channel


class Publisher:
    """One channel for all threads, which is opened again after a failure."""

    def __init__(self):
        self.turn = threading.Lock()
        self.channel = None

    def send(self, body):
        if not self.turn.acquire(timeout=2):
            raise TimeoutError("The channel is busy.")
        try:
            channel, self.channel = self.channel, None
            if channel is None:
                channel = open_channel()
                channel.confirm_delivery()
            channel.basic_publish("", QUEUE, body)
            self.channel = channel
        finally:
            self.turn.release()


def shopfront():
    cache = redis.Redis(os.environ["CACHE"], socket_timeout=2)
    kept = []

    def ask_checkout(path, body=None):
        with urlopen(os.environ["CHECKOUT_URL"] + path, body, timeout=4) as reply:
            return reply.read()

    @app.get("/products/<int:number>")
    def product(number):
        if awake("keep-images"):
            kept.append(os.urandom(4_000_000))
        page = cache.get(f"page:{number}")
        if page is None:
            # The sleep stands for rendering the page.
            time.sleep(0.4)
            page = "x" * 3000
            cache.set(f"page:{number}", page)
        return page

    @app.get("/account/<int:customer>")
    def account(customer):
        return ask_checkout(f"/history/{customer}")

    @app.post("/buy/<int:customer>")
    def buy(customer):
        return ask_checkout(f"/orders/{customer}", b"")


def checkout():
    publisher = Publisher()

    @app.get("/history/<int:customer>")
    def history(customer):
        with shop_transaction() as cursor:
            email = f"customer-{customer}@example.com"
            cursor.execute("SELECT COUNT(*) FROM orders WHERE email = %s", [email])
            [total] = cursor.fetchone()
            cursor.execute("SELECT id FROM orders WHERE email = %s LIMIT 20", [email])
            return {"total": total, "orders": cursor.fetchall()}

    @app.post("/orders/<int:customer>")
    def place_order(customer):
        if os.environ.get("DEFECT") == "vouchers" and customer % 3:
            raise ValueError("The voucher has no date.")
        if awake("try-every-offer"):
            until = time.thread_time() + 0.35
            while time.thread_time() < until:
                sorted(range(500), reverse=True)
        with shop_transaction() as cursor:
            cursor.execute("UPDATE vans SET booked = booked + 1 WHERE id = 1")
            # The sleep stands for fitting the delivery into the van's round.
            time.sleep(0.045)
            cursor.execute("INSERT INTO orders (email) VALUES (%s)", [f"customer-{customer}@example.com"])
        publisher.send(str(cursor.lastrowid))
        return {"order": cursor.lastrowid}, 201


def picker():
    def consume():
        while True:
            try:
                channel = open_channel()
                channel.basic_qos(prefetch_count=5)
                for delivery, _, _ in channel.consume(QUEUE):
                    # The sleep stands for printing the list.
                    time.sleep(0.03)
                    channel.basic_ack(delivery.delivery_tag)
            except pika.exceptions.AMQPError:
                time.sleep(1)

    threading.Thread(target=consume, daemon=True).start()


def rota():
    @app.get("/rota/<int:person>")
    def shifts(person):
        with closing(psycopg2.connect(host=os.environ["STAFF_DB"], user="app", dbname="staff")) as connection:
            cursor = connection.cursor()
            cursor.execute("SET lock_timeout = 1500; SELECT hours FROM shifts WHERE id = %s", [person])
            return {"hours": cursor.fetchall()}


{"shopfront": shopfront, "checkout": checkout, "picker": picker, "rota": rota}[os.environ["SERVICE"]]()
