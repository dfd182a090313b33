package image

import (
	"image"
	"math"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/picture"
)

// A search looks for the best encoding within a number of bytes. It gives up
// quality down to floor, and then pixels or, if the size is fixed, the rest of the quality.
type search struct {
	*edit
	target tools.Size
	// A level is a lossy format's quality, or an index into paletteLevels.
	best, floor int
	fixedSize   bool
}

// paletteLevels are the steps of a PNG from worst to best: a number of colours, or 0 for all.
func paletteLevels() []int { return []int{1: 2, 4, 8, 16, 32, 64, 128, 256, 0} }

func (e *edit) search(target tools.Size, bestQuality, floorQuality int) search {
	if e.format == picture.PNG {
		return search{edit: e, target: target, best: len(paletteLevels()) - 1, floor: 5}
	}
	return search{edit: e, target: target, best: bestQuality, floor: min(floorQuality, bestQuality)}
}

func (s search) at(img image.Image, level int) (draft, error) {
	if s.format == picture.PNG {
		return s.encode(img, picture.Encoding{Colours: paletteLevels()[level]})
	}
	return s.encode(img, picture.Encoding{Quality: level})
}

// run returns the best draft that fits, or else the smallest, with a warning.
func (s search) run(img image.Image) (draft, error) {
	d, err := s.withinLevels(img, s.floor, s.best)
	switch {
	case err != nil || d.bytes() <= s.target:
	case s.fixedSize:
		d, err = s.withinLevels(img, 1, s.floor-1)
	default:
		d, err = s.shrink(img, d)
	}
	if err != nil {
		return d, err
	}
	size := d.dimensions()
	switch {
	case d.bytes() > s.target && s.fixedSize:
		s.job.Warn("The target of %s was not met: at %d x %d the smallest result is %s. Ask for smaller dimensions, or leave them out.", s.target, size.Width, size.Height, d.bytes())
	case d.bytes() > s.target:
		s.job.Warn("The target of %s was not met: the smallest result is %s.", s.target, d.bytes())
	case d.pixels.Bounds().Size() != img.Bounds().Size():
		s.job.Warn("The image was scaled down to %d x %d to fit in %s.", size.Width, size.Height, s.target)
	}
	return d, nil
}

// withinLevels returns the highest level that fits, or else the lowest.
func (s search) withinLevels(img image.Image, low, high int) (draft, error) {
	over, err := s.at(img, high)
	if err != nil || over.bytes() <= s.target || low >= high {
		return over, err
	}
	fits, err := s.at(img, low)
	if err != nil || fits.bytes() > s.target {
		return fits, err
	}
	// Within a few hundredths of the target, a further encode would gain nothing visible.
	for high-low > 1 && fits.bytes() < s.target-s.target/30 {
		middle := (low + high) / 2
		d, err := s.at(img, middle)
		if err != nil {
			return d, err
		}
		if d.bytes() <= s.target {
			low, fits = middle, d
		} else {
			high = middle
		}
	}
	return fits, nil
}

// shrink scales img down until it fits at the floor, and spends any room that is left on quality. d is img at the floor.
func (s search) shrink(img image.Image, d draft) (_ draft, err error) {
	const smallestSide = 8
	size, scale := img.Bounds().Size(), 1.0
	smallest := smallestSide / float64(max(size.X, size.Y))
	for d.bytes() > s.target {
		if scale <= smallest {
			return s.withinLevels(d.pixels, 1, s.floor)
		}
		scale = max(smallest, scale*min(0.9, 0.95*math.Sqrt(float64(s.target)/float64(d.bytes()))))
		width, height := picture.Scaled(size.X, size.Y, scale)
		if d, err = s.at(picture.Resize(img, width, height), s.floor); err != nil {
			return d, err
		}
	}
	return s.withinLevels(d.pixels, s.floor, s.best)
}

// targetMeta says how a size target went. It is empty when there was none.
type targetMeta struct {
	Fits   *bool      `json:"fits,omitempty"`
	Target tools.Size `json:"target,omitempty"`
}

func (d draft) against(target tools.Size) targetMeta {
	if target == 0 {
		return targetMeta{}
	}
	return targetMeta{new(d.bytes() <= target), target}
}

// toTarget brings img within target, and does not let a file that was already within it grow.
func (e *edit) toTarget(img image.Image, target tools.Size, fixedSize bool) (draft, error) {
	const bestQuality, floorQuality = 92, 40
	s, before := e.search(target, bestQuality, floorQuality), tools.Size(len(e.source.Bytes()))
	s.fixedSize = fixedSize
	if before > target {
		return s.run(img)
	}
	if e.format == e.source.Format && img.Bounds().Size() == e.size() {
		e.job.Warn("The image is %s, already within the target of %s, so it was copied unchanged.", before, target)
		return e.unchanged(img), nil
	}
	noLarger := e.search(before, bestQuality, floorQuality)
	if d, err := noLarger.withinLevels(img, noLarger.floor, noLarger.best); err != nil || d.bytes() <= before {
		return d, err
	}
	return s.run(img)
}
