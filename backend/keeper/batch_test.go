package keeper_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABatchWritesTheRegistryOnce(t *testing.T) {
	t.Parallel()
	var talks []talk
	var ids []string
	for n := range 60 {
		ids = append(ids, fmt.Sprint("talk-", n))
		talks = append(talks, talk{ID: ids[n]})
	}
	f := open(t, talks...)
	var writes atomic.Int32
	defer f.faults.Intercept(func(op, path string) error {
		if op == "write" && path == f.home.Registry() {
			writes.Add(1)
		}
		return nil
	})()
	for _, request := range []asked{archive(ids...), remove(ids...)} {
		f.do(request)
		assert.EqualValues(t, 1, writes.Swap(0), request.Action)
	}
}
