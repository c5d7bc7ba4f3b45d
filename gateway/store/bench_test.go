package store

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func Benchmark(b *testing.B) {
	value := strings.Repeat("x", 400)
	calls := []struct {
		name string
		call func(s Store, key string) error
	}{
		{"Get", func(s Store, key string) error { _, err := s.Get(ctx, key); return err }},
		{"Take", func(s Store, key string) error { _, err := s.Take(ctx, key, 1e9, time.Minute); return err }},
		{"Put", func(s Store, key string) error { return s.Put(ctx, put(key, value+time.Now().String())) }},
		{"Lock", func(s Store, _ string) error {
			release, err := s.Lock(ctx, "doc", time.Minute)
			if err == nil {
				release()
			}
			return err
		}},
	}
	for _, backEnd := range []string{"bolt", "redis"} {
		b.Run(backEnd, func(b *testing.B) {
			nodes := backEnds[backEnd](b)
			records := make([]Record, 10_000)
			for i := range records {
				records[i] = put("token/"+strconv.Itoa(i), value)
			}
			must(b, nodes[0].Put(ctx, records...))
			for _, c := range calls {
				b.Run(c.name, func(b *testing.B) {
					b.ReportAllocs()
					for i := 0; b.Loop(); i++ {
						if err := c.call(nodes[0], records[i%len(records)].Key); err != nil {
							b.Fatal(err)
						}
					}
				})
				b.Run(c.name+"Parallel", func(b *testing.B) {
					var next atomic.Int64
					b.SetParallelism(32)
					b.RunParallel(func(pb *testing.PB) {
						for pb.Next() {
							i := int(next.Add(1))
							if err := c.call(nodes[i%2], records[i%len(records)].Key); err != nil {
								b.Error(err)
							}
						}
					})
				})
			}
		})
	}
}
