package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"math/rand"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	_ "github.com/lib/pq"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const requestTimeout = 3 * time.Second

var (
	inFlight = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "http_requests_in_flight",
		Help: "Requests being served.",
	})
	requests = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "http_requests_total",
		Help: "Requests served.",
	}, []string{"handler", "code", "method"})
	durations = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "http_request_duration_seconds",
		Help: "Time taken to serve a request.",
	}, []string{"handler", "method"})
	clientDurations = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "http_client_request_duration_seconds",
		Help: "Time taken by outgoing requests.",
	}, []string{"code", "method"})

	client = &http.Client{Transport: promhttp.InstrumentRoundTripperDuration(clientDurations, http.DefaultTransport)}
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// switchedOn says whether the lab has woken a defect.
func switchedOn(name string) bool {
	_, err := os.Stat(filepath.Join(os.Getenv("SWITCHES"), name))
	return err == nil
}

// route serves /NAME/{id}, and answers 500 when the work fails.
func route(name string, work func(ctx context.Context, id int) error) {
	serve := http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		ctx, cancel := context.WithTimeout(request.Context(), requestTimeout)
		defer cancel()
		id, _ := strconv.Atoi(request.PathValue("id"))
		if err := work(ctx, id); err != nil {
			log.Print(name, ": ", err)
			http.Error(response, err.Error(), http.StatusInternalServerError)
		}
	})
	labels := prometheus.Labels{"handler": "/" + name}
	counted := promhttp.InstrumentHandlerCounter(requests.MustCurryWith(labels), serve)
	timed := promhttp.InstrumentHandlerDuration(durations.MustCurryWith(labels), counted)
	http.Handle("/"+name+"/{id}", promhttp.InstrumentHandlerInFlight(inFlight, timed))
}

// call asks any one of the replicas that a variable lists.
func call(ctx context.Context, variable string, name string, id int) error {
	replicas := strings.Split(os.Getenv(variable), ",")
	url := fmt.Sprintf("http://%s/%s/%d", replicas[rand.Intn(len(replicas))], name, id)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	return nil
}

func openPool(name string, variable string, size int) *sql.DB {
	pool, err := sql.Open("postgres", os.Getenv(variable))
	check(err)
	pool.SetMaxOpenConns(size)
	pool.SetConnMaxLifetime(15 * time.Second)
	prometheus.MustRegister(collectors.NewDBStatsCollector(pool, name))
	return pool
}
