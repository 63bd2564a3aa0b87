//go:build race

package keeper_test

func init() { raceDetectorIsOn = true }
