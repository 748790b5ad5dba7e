// The four services of the bikes stack. SERVICE says which one this process is.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	buildinfo "github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/common/version"
	"go.mongodb.org/mongo-driver/bson"
	"go.mongodb.org/mongo-driver/mongo"
	"go.mongodb.org/mongo-driver/mongo/options"
)

const mostOpenFiles = 256

// leakWhenAsked starts a goroutine that never ends, and that holds on to a buffer.
func leakWhenAsked() {
	if !switchedOn("leak-goroutines") {
		return
	}
	buffer := []byte(strings.Repeat("x", 2<<20))
	go func() { make(chan []byte) <- buffer }()
}

func riderAPI() {
	primary := openPool("members", "MEMBERS_DB", 8)
	standby := openPool("members_ro", "MEMBERS_STANDBY_DB", 8)
	route("map", func(ctx context.Context, id int) error {
		leakWhenAsked()
		return call(ctx, "STATIONS", "nearby", id)
	})
	route("unlock", func(ctx context.Context, id int) error {
		if err := call(ctx, "FARES", "quote", id); err != nil {
			return err
		}
		if _, err := primary.ExecContext(ctx, "UPDATE wallets SET cents = cents - 1 WHERE id = $1", id); err != nil {
			return err
		}
		if _, err := primary.ExecContext(ctx, "INSERT INTO trips (wallet) VALUES ($1)", id); err != nil {
			return err
		}
		return call(ctx, "STATIONS", "undock", id)
	})
	// A rider opens the receipt of a trip that began a few seconds ago.
	route("receipt", func(ctx context.Context, _ int) error {
		const latest = "SELECT max(id) FROM trips WHERE began < now() - interval '5 seconds'"
		var trip int
		if err := primary.QueryRowContext(ctx, latest).Scan(&trip); err != nil {
			return err
		}
		return standby.QueryRowContext(ctx, "SELECT id FROM trips WHERE id = $1", trip).Scan(&trip)
	})
}

func stations() {
	store, err := mongo.Connect(context.Background(), options.Client().ApplyURI(os.Getenv("FLEET_DB")))
	check(err)
	docks := store.Database("fleet").Collection("docks")
	route("nearby", func(ctx context.Context, id int) error {
		leakWhenAsked()
		if os.Getenv("DEFECT") == "unknown-zone" && id%3 == 0 {
			return errors.New("unknown zone")
		}
		_, err := docks.CountDocuments(ctx, bson.M{"zone": id})
		return err
	})
	route("undock", func(ctx context.Context, id int) error {
		if switchedOn("slow-undock") {
			time.Sleep(1200 * time.Millisecond)
		}
		_, err := docks.UpdateByID(ctx, id, bson.M{"$inc": bson.M{"departures": 1}})
		return err
	})
}

func fares() {
	tariffs := openPool("tariffs", "MEMBERS_STANDBY_DB", 3)
	route("quote", func(ctx context.Context, id int) error {
		if switchedOn("leak-files") {
			for range 5 {
				_, _ = syscall.Open(os.DevNull, syscall.O_RDONLY, 0)
			}
		}
		if switchedOn("burn-cpu") {
			var sum [32]byte
			for start := time.Now(); time.Since(start) < 300*time.Millisecond; {
				sum = sha256.Sum256(sum[:])
			}
		}
		connection, err := tariffs.Conn(ctx)
		if err != nil {
			return err
		}
		if !switchedOn("leak-connections") {
			defer connection.Close()
		}
		// The pause stands for a costly query, and gives the service a capacity of some 25 quotes a second.
		_, err = connection.ExecContext(ctx, "SELECT cents, pg_sleep(0.11) FROM tariffs WHERE id = $1", id%24)
		return err
	})
}

func cityReports() {
	insights := openPool("insights", "INSIGHTS_DB", 5)
	route("usage", func(ctx context.Context, id int) error {
		leakWhenAsked()
		_, err := insights.ExecContext(ctx, "SELECT rides FROM daily_usage WHERE id = $1", id)
		return err
	})
}

func main() {
	check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: mostOpenFiles, Max: mostOpenFiles}))
	service := os.Getenv("SERVICE")
	version.Version = os.Getenv("VERSION")
	prometheus.MustRegister(buildinfo.NewCollector(strings.ReplaceAll(service, "-", "_")))
	map[string]func(){"rider-api": riderAPI, "stations": stations, "fares": fares, "city-reports": cityReports}[service]()
	http.Handle("/metrics", promhttp.Handler())
	http.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
	check(http.ListenAndServe(os.Getenv("ADDRESS"), nil))
}
