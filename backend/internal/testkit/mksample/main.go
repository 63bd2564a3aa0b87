// Mksample writes the sample home, or a heavy user's, into DIR/home and its projects into DIR/workspaces.
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/heavy"
)

func main() {
	var spec heavy.Spec
	extra := flag.Int("extra", 0, "how many plain conversations to add")
	flag.IntVar(&spec.Conversations, "heavy", 0, "write a heavy user's home of this many conversations instead")
	flag.Int64Var(&spec.MeanBytes, "mean", heavy.UsualBytes, "the mean size of their logs, decoded")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: mksample [-extra N | -heavy N [-mean BYTES]] DIR")
	}
	if spec.Conversations > 0 {
		written, err := heavy.Write(flag.Arg(0), spec)
		if err != nil {
			log.Fatal(err)
		}
		log.Printf("%+v", written.Tally)
		fmt.Println(written.Path)
		return
	}
	demo := sample.Demo()
	for i := range *extra {
		demo.Conversations = append(demo.Conversations, sample.Conversation{
			Title: fmt.Sprint("Generated conversation ", i+1), Folder: demo.Workspaces[i%3], Idle: 15*24*time.Hour + time.Duration(i)*25*time.Minute,
		})
	}
	home, err := sample.Build(flag.Arg(0), demo)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(home)
}
