package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"runtime"
	"strconv"

	"github.com/tc-hib/winres"
	"golang.org/x/image/bmp"
)

// renderIcons writes the committed icon files. Each size is drawn from the SVG, as scaling a bitmap blurs small ones.
func renderIcons() error {
	if runtime.GOOS != "linux" {
		return errOtherSystem
	}
	if err := needPackages([]systemPackage{{"librsvg2-bin", hasProgram("rsvg-convert")}}); err != nil {
		return err
	}
	const embedded = "backend/tray/desktop/icons/"
	traySizes := []int{16, 20, 24, 32, 48}
	for _, icon := range []struct {
		drawing, path string
		pack          func(pictures [][]byte) ([]byte, error)
		sizes         []int
	}{
		{"app", "build/windows/icon.ico", packICO, []int{16, 20, 24, 32, 48, 64, 256}},
		{"installer", "build/windows/installer/side.bmp", packBMP, []int{328}},
		{"app", "build/darwin/icon.icns", packICNS, []int{512}},
		{"app", embedded + "app.png", packPNG, []int{128}},
		{"app", embedded + "app.ico", packICO, traySizes},
		{"warning", embedded + "warning.png", packPNG, []int{128}},
		{"warning", embedded + "warning.ico", packICO, traySizes},
		{"waiting", embedded + "waiting.png", packPNG, []int{128}},
		{"waiting", embedded + "waiting.ico", packICO, traySizes},
	} {
		var pictures [][]byte
		for _, size := range icon.sizes {
			picture, err := program("rsvg-convert", "--width", strconv.Itoa(size), "build/icons/"+icon.drawing+".svg").
				prepare().Output()
			if err != nil {
				return err
			}
			pictures = append(pictures, picture)
		}
		file, err := icon.pack(pictures)
		if err != nil {
			return err
		}
		if err := writeFile(icon.path, file); err != nil {
			return err
		}
	}
	return nil
}

func packPNG(pictures [][]byte) ([]byte, error) { return pictures[0], nil }

func packBMP(pictures [][]byte) ([]byte, error) {
	picture, err := png.Decode(bytes.NewReader(pictures[0]))
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = bmp.Encode(&file, picture)
	return file.Bytes(), err
}

func packICO(pictures [][]byte) ([]byte, error) {
	images := make([]image.Image, len(pictures))
	for i, picture := range pictures {
		var err error
		if images[i], err = png.Decode(bytes.NewReader(picture)); err != nil {
			return nil, err
		}
	}
	icon, err := winres.NewIconFromImages(images)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = icon.SaveICO(&file)
	return file.Bytes(), err
}

// packICNS wraps one PNG of 512 pixels, which is what the chunk ic09 holds.
func packICNS(pictures [][]byte) ([]byte, error) {
	chunk := func(kind string, body []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(body))), body...)
	}
	return chunk("icns", chunk("ic09", pictures[0])), nil
}
