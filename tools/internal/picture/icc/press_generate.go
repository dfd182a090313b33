//go:build ignore

// This program writes press.rgb: the sRGB colours that libvips gives to a grid
// of CMYK values under its built-in press profile, which is in the public domain.
package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	dir, err := os.MkdirTemp("", "press")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var inks []byte
	for i := range 9 * 9 * 9 * 9 {
		for _, step := range []int{729, 81, 9, 1} {
			inks = append(inks, byte((i/step%9*255+4)/8))
		}
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := os.WriteFile(in("inks.raw"), inks, 0o600); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"rawload", in("inks.raw"), in("inks.v"), "81", "81", "4", "--interpretation", "cmyk"},
		{"icc_transform", in("inks.v"), in("colours.v"), "srgb", "--input-profile", "cmyk"},
		{"rawsave", in("colours.v"), "press.rgb"},
	} {
		if err := exec.Command("vips", args...).Run(); err != nil {
			return err
		}
	}
	return nil
}
