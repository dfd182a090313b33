package icc

import "math"

// A curve maps 0..1 to about 0..1.
type curve func(float64) float64

// parseCurve reads a curveType or parametricCurveType, and returns its size. The curve is nil if it is neither.
func parseCurve(f field) (curve, int) {
	const start = 12
	switch count, kind := f.number(8, 4), f.number(8, 2); {
	case f.name() == "curv" && count == 0:
		return unit, start
	case f.name() == "curv" && count == 1:
		gamma := float64(f.number(start, 2)) / 256
		return func(v float64) float64 { return math.Pow(v, gamma) }, start + 2
	case f.name() == "curv" && count <= len(f)/2:
		return sampled(f.from(start), count, 2), start + 2*count
	case f.name() == "para" && kind <= 4:
		p, given := [7]float64{1: 1}, [...]int{1, 3, 4, 5, 7}[kind]
		for i := range given {
			p[i] = f.fixed(start + 4*i)
		}
		g, a, b, c, d, e, offset := p[0], p[1], p[2], p[3], p[4], p[5], p[6]
		if kind == 2 {
			c, e = 0, c
		}
		return func(v float64) float64 {
			if v < d {
				return c*v + offset
			}
			return math.Pow(max(a*v+b, 0), g) + e
		}, start + 4*given
	}
	return nil, 0
}

// sampled joins count evenly spaced samples, each of size bytes, with straight lines.
func sampled(f field, count, size int) curve {
	return func(v float64) float64 {
		whole, part := math.Modf(unit(v) * float64(count-1))
		return (1-part)*f.sample(int(whole), size) + part*f.sample(int(whole)+1, size)
	}
}

func (f field) sample(i, size int) float64 {
	return float64(f.number(i*size, size)) / float64(int(1)<<(8*size)-1)
}
