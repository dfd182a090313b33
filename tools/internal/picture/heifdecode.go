package picture

import (
	"encoding/binary"
	"errors"
	"image"
	"slices"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
	"github.com/glovebox-mcp/glovebox/tools/internal/picture/wasmcodec"
)

func (f *File) decodeHEIF(job *tools.Job) (image.Image, error) {
	primary, need, decode := f.heif.primary, wasmcodec.AVIFDecoder(), f.decodeAVIF
	if f.Format == HEIC {
		need, decode = wasmcodec.HEVCDecoder(), f.decodeHEIC
	}
	switch size := primary.bounds().Size(); {
	case f.Format == HEIC && !wasmcodec.HasHEVC:
		return nil, tools.Errorf(tools.UnsupportedCodec, "this build of glovebox has no HEIC decoder").WithHint("Use a build made without the noheic tag.")
	case f.unfinished:
		return nil, f.damaged("it ends early")
	case CheckSize(size.X, size.Y) != nil:
		return nil, CheckSize(size.X, size.Y)
	}
	if err := job.Require(need); err != nil {
		return nil, err
	}
	img, err := decode()
	if err != nil {
		return nil, err
	}
	crop, _ := primary.transforms()
	return Crop(img, crop), nil
}

func (f *File) decodeAVIF() (image.Image, error) {
	return wasmcodec.DecodeAVIF(f.data, f.heif.primary.bounds().Size())
}

func (f *File) decodeHEIC() (image.Image, error) {
	primary := f.heif.primary
	img, err := f.decodeItem(primary)
	if err != nil {
		return nil, err
	}
	if item := primary.alpha(); item != nil && item.bounds() == primary.bounds() {
		alpha, err := f.decodeItem(item)
		if err != nil {
			return nil, err
		}
		eachRow(rgbaPlane(img), rgbaPlane(alpha), func(dst, src []byte) {
			for i := 0; i < len(dst); i += 4 {
				dst[i+3] = src[i+1]
			}
		})
	}
	return img, nil
}

// decodeItem decodes a picture, or the tiles of a grid side by side. libheif, as
// built, has one thread and does not say how its samples stand for colours.
func (f *File) decodeItem(item *heifItem) (*image.NRGBA, error) {
	tiles, columns := []*heifItem{item}, 1
	if item.kind == "grid" {
		c := cursor(item.firstExtent())
		c.take(3)
		tiles, columns = item.tiles, 1+c.number(1)
	}
	if len(tiles) == 0 {
		return nil, f.damaged("its grid has no tiles")
	}
	whole, size, rows := item.bounds(), tiles[0].bounds().Size(), len(tiles)/columns
	if len(tiles)%columns != 0 || CheckSize(size.X, size.Y) != nil || size.X*size.Y*len(tiles) > 2*MaxPixels || size.X*columns < whole.Dx() || size.Y*rows < whole.Dy() {
		return nil, f.damaged("its tiles do not match its size")
	}
	img, failures := image.NewNRGBA(whole), make([]error, len(tiles))
	bands.Each(len(tiles), 1, func(i, _ int) {
		place := image.Rectangle{Max: size}.Add(image.Pt(i%columns*size.X, i/columns*size.Y)).Intersect(whole)
		if tiles[i].kind != "hvc1" {
			failures[i] = f.unsupported("it is not coded as HEVC")
			return
		}
		coded, err := wasmcodec.DecodeHEVC(tiles[i].alone(), size, hevcDepth(tiles[i].property("hvcC")))
		if failures[i] = err; err == nil && !place.Empty() {
			to := img.SubImage(place).(*image.NRGBA)
			eachRow(rgbaPlane(to), rgbaPlane(videoToNRGBA(coded, item.videoColours(tiles[i]))), func(dst, src []byte) { copy(dst, src) })
		}
	})
	return img, errors.Join(failures...)
}

// videoColours prefers what the container says to what the coded tile says.
func (item *heifItem) videoColours(tile *heifItem) videoColours {
	if c := item.colour("nclx"); len(c) >= 7 {
		c.take(4)
		matrix := c.number(2)
		return videoColours{matrix: matrix, identity: matrix == 0, limited: c.number(1)&0x80 == 0}
	}
	return hevcColours(tile.property("hvcC"))
}

// alone wraps a coded picture in a file of its own, with no transforms. It is marked as RGB so that libheif
// hands over the samples as they are: YCbCr would be taken to RGB and back, which costs time and colour.
func (item *heifItem) alone() []byte {
	const plain, one, itemOne = "\x00\x00\x00\x00", "\x00\x01", "\x00\x00\x00\x01"
	text := func(name, content string) []byte { return appendBox(nil, name, []byte(content)) }
	coded := slices.Concat(item.extents...)
	file := text("ftyp", "heic"+plain+"mif1heic")
	extent := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(file)+8)), uint32(len(coded)))
	properties := appendBox(appendBox(nil, "hvcC", item.property("hvcC")), "ispe", item.property("ispe"))
	channels := "\x03\x08\x08\x08"
	if hevcIsGray(item.property("hvcC")) {
		channels = "\x01\x08" // libheif fails on a grey picture unless this says that it is one
	}
	properties = append(properties, text("pixi", plain+channels)...)
	properties = append(properties, text("colr", "nclx\x00\x01\x00\x0d\x00\x00\x80")...)
	return appendBox(appendBox(file, "mdat", coded), "meta", []byte(plain),
		text("hdlr", plain+plain+"pict"+plain+plain+plain+"\x00"),
		text("pitm", plain+one),
		text("iloc", plain+"\x44\x00"+one+one+"\x00\x00"+one+string(extent)),
		appendBox(nil, "iinf", []byte(plain+one), text("infe", "\x02\x00\x00\x00"+one+"\x00\x00hvc1\x00")),
		appendBox(nil, "iprp", appendBox(nil, "ipco", properties), text("ipma", plain+itemOne+one+"\x04\x81\x02\x03\x04")),
	)
}
