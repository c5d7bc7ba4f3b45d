package bench

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

const (
	memoryCase    = "memory"
	memoryClients = 256
	memoryUsers   = 10_000
)

// procValue returns the value of a "name: value" line in a file of /proc.
func procValue(t testing.TB, file, name string) string {
	for line := range strings.Lines(string(must(os.ReadFile("/proc/" + file))(t))) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// megabytes returns a size from a file of /proc, in millions of bytes.
func megabytes(t testing.TB, file, name string) float64 {
	return must(strconv.ParseFloat(strings.TrimSuffix(procValue(t, file, name), " kB"), 64))(t) * 1024 / 1e6
}

func (s server) memory(t testing.TB, name string) float64 {
	return megabytes(t, fmt.Sprint(s.pid, "/status"), name)
}

// visit has so many users each read a 20 KB resume once, over so many connections.
func (l *lab) visit(at server, clients, users int) error {
	data, crowd := l.resume(scenario{}), load{server: at}
	for i := range clients {
		c := newClient(at.url, handshakeEra, "", data)
		l.t.Cleanup(c.transport.CloseIdleConnections)
		crowd.clients = append(crowd.clients, func(ctx context.Context) error {
			for user := i; user < users; user += clients {
				c.id = l.mock.addUser(data)
				c.header.Set("X-Api-Key", keyPrefix+c.id)
				if err := c.ask(ctx, readWhole(c)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	_, err := crowd.burst(l.t.Context(), 2*patience, 1)
	return err
}

// footprint is resident memory in megabytes. files is the part of it at the end
// that is mapped from files, which is mostly the program itself.
type footprint struct{ idle, peak, files float64 }

func (l *lab) measureMemory() *footprint {
	at := l.gateway(scenario{})
	idle := at.memory(l.t, "VmRSS")
	check(l.t, l.visit(at, memoryClients, memoryUsers))
	used := &footprint{idle: idle, peak: at.memory(l.t, "VmHWM"), files: at.memory(l.t, "RssFile")}
	if *profiles != "" {
		check(l.t, at.save(l.t, memoryCase+".heap", "heap?gc=1"))
	}
	return used
}
