//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
)

// recorded is a workspace with Keeper's store and a shadow git repository, which is what other agents keep.
type recorded struct {
	*bench
	root, home, shadow string
}

// workspace copies Go's own sources. Each copy has other bytes, or it would cost next to nothing.
func (b *bench) workspace(name string, copies int) recorded {
	dir := filepath.Join(b.scratch, name)
	r := recorded{b, filepath.Join(dir, "workspace"), filepath.Join(dir, "home"), filepath.Join(dir, "shadow")}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()))), "src"))
	for number := range copies {
		seen := 0
		check(fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
			target := filepath.Join(r.root, strconv.Itoa(number), path)
			if err != nil || entry.IsDir() {
				check(err)
				return os.MkdirAll(target, 0o700)
			}
			if seen++; seen%b.shrink != 0 || !entry.Type().IsRegular() {
				return nil
			}
			return os.WriteFile(target, append(must(fs.ReadFile(source, path)), strings.Repeat("\n", number)...), 0o600)
		}))
	}
	// Without one, Keeper would leave out the folders named build and dist, and have less to do than git.
	check(os.WriteFile(filepath.Join(r.root, ".gitignore"), nil, 0o600))
	syscall.Sync()
	return r
}

func (r recorded) byKeeper(proof string) job {
	return job{args: []string{r.program("dsh-keeper"), "--home", r.home, "checkpoint", "--json", r.root}}.prints(proof, 1)
}

func (r recorded) byGit() job {
	const script = `export GIT_DIR="$0" GIT_WORK_TREE="$1"; cd "$1" && git add -A && git write-tree`
	return job{args: []string{"sh", "-c", script, r.shadow, r.root}}.prints("\n", 1)
}

func (r recorded) first() job {
	return r.byKeeper(`"checkpoint"`).after(func() {
		check(os.RemoveAll(r.home))
		check(os.Mkdir(r.home, 0o700))
		syscall.Sync()
	})
}

func (r recorded) editOne() {
	check(os.WriteFile(filepath.Join(r.root, "0", "fmt", "print.go"), []byte(time.Now().String()), 0o600))
}

func spaceOf(dir string) (bytes uint64) {
	check(filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += uint64(info.Sys().(*syscall.Stat_t).Blocks) * 512
		}
		return err
	}))
	return bytes
}

func (b *bench) checkpoint() {
	r := b.workspace("checkpoint", 1)
	defer func() { check(os.RemoveAll(filepath.Dir(r.root))) }()
	first := b.race(b.rounds, r.first(), r.byGit().after(func() {
		check(os.RemoveAll(r.shadow))
		check(exec.Command("git", "init", "--quiet", "--bare", r.shadow).Run())
		syscall.Sync()
	}))
	b.atMost(0.5, "First `checkpoint`, beside a shadow git repository", first[0], first[1])
	own, gits := spaceOf(r.home), spaceOf(r.shadow)
	b.report("Its space", humanize.Bytes(own), humanize.Bytes(gits), fmt.Sprintf("%.1f× as much", float64(own)/float64(gits)), "≤ 1×", own <= gits)
	syscall.Sync()
	same := b.race(quickRounds*b.rounds, r.byKeeper(`"changed":0,`), r.byGit())
	b.atMost(1, "`checkpoint`, nothing changed", same[0], same[1])
	one := b.race(quickRounds*b.rounds, r.byKeeper(`"changed":1,`).after(r.editOne), r.byGit())
	b.atMost(1, "`checkpoint`, one file changed", one[0], one[1])

	ten := b.workspace("checkpoint-tenfold", 10)
	defer func() { check(os.RemoveAll(filepath.Dir(ten.root))) }()
	peak := filepath.Join(b.scratch, "peak")
	most := 0
	for _, c := range []struct {
		name      string
		job, once job
		rounds    int
	}{
		{"First", ten.first(), r.first(), b.rounds},
		{"Unchanged", ten.byKeeper(`"changed":0,`), r.byKeeper(`"changed":0,`), quickRounds * b.rounds},
		{"One-file", ten.byKeeper(`"changed":1,`).after(ten.editOne), r.byKeeper(`"changed":1,`).after(r.editOne), quickRounds * b.rounds},
	} {
		c.job.args = append([]string{"time", "--format=%M", "--output=" + peak}, c.job.args...)
		took := b.race(c.rounds, c.job, c.once)
		b.atMost(12, c.name+" `checkpoint` of ten times the files", took[0], took[1])
		most = max(most, must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(peak))))))<<10)
	}
	b.report("Its memory", humanize.IBytes(uint64(most)), "", "", "< 200 MiB", most < memoryLimit)
}
